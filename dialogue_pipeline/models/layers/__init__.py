"""Plain torch modules and the tokenizer, which know nothing of dialogue."""
