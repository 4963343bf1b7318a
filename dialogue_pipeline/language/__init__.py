"""All the English: words, numbers, cues, the values in a sentence, and the wording of replies."""
