"""One spelling for transcripts, recogniser output and typed text."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from dialogue_pipeline.language.numbers import DIGITS

LEAD_IN = "OK, "
LONGEST_WORD = 20  # characters, on average: a limit in words can then be applied before a text is split
LETTER = re.compile(r"[^\W\d]")

# Apostrophes and accents, but not the feet of 5'10.
_IGNORED = re.compile(r"[`\u2018\u02bc\u0300-\u036f]|['\u2019](?!(?<=\d.)\d\d?(?!\d))")
WORD = re.compile(
    rf"(?:(?<![^\s(])-)?{DIGITS}"  # a number with its sign
    r"|[^\W\d_]{1,2}[-*](?![\w*-])"  # a grade such as "B-"
    r"|(?:[^\W\d_]|[\u0900-\u0eff\u3099\u309a])+|[$£€¥₹%+#]"
)
_BEFORE_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_VOWEL_SOUND = re.compile(r"(?!eu|uni|us[aeu]|uk|one\b)[aeiou8]|hour|1[18]\b", re.IGNORECASE)


def words(text: str) -> list[str]:
    """Lower-case words and numbers, without punctuation or accents: "I'd pay £9.50!" gives id, pay, £, 9.50."""
    return WORD.findall(folded(text))


def folded(text: str) -> str:
    """In lower case, without accents or apostrophes."""
    plain = text if text.isascii() else unicodedata.normalize("NFKD", with_plain_signs(text))
    return _IGNORED.sub("", plain.casefold())


def with_plain_signs(text: str) -> str:
    """With a hyphen for a minus sign, and with "1½" spaced so that it does not become eleven halves."""
    return _BEFORE_FRACTION.sub(" ", text.replace("\u2212", "-"))


def normalise(text: str) -> str:
    return " ".join(words(text))


def mean_length(texts: Collection[str]) -> float:
    """In words."""
    return sum(text.count(" ") + 1 for text in texts) / len(texts)


def share_with(pattern: re.Pattern[str], texts: Collection[str]) -> float:
    return sum(map(bool, map(pattern.search, texts))) / len(texts)


def squeeze(text: str) -> str:
    """The form in which two sentences are equal when they differ only in case and spacing."""
    return "".join(text.casefold().split())


def printable(text: str) -> str:
    """The text on one line, without the control characters that a terminal would obey."""
    return "".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)


def finish(text: str) -> str:
    """A sentence as people write it: no space before punctuation, and a capital after a full stop only."""
    text = re.sub(r"\s+([.,;:?!])", r"\1", " ".join(text.split()))
    text = re.sub(r"(?<=, )(?!I\b)[A-Z](?=[a-z])", lambda match: match[0].lower(), text)
    return re.sub(r"(?:^|(?<=[.?!] ))\w", lambda match: match[0].upper(), text)


def with_articles(text: str, values: Iterable[str]) -> str:
    """The sentence with "a" or "an" before each of these values, as its first letters are usually said."""
    for value in values:
        if any(f"{last} {value}" in text for last in "aAn"):  # most values follow no article, and need no pattern
            ending = "n" if _VOWEL_SOUND.match(value) else ""
            text = re.sub(rf"\b([Aa])n?(?= {re.escape(value)}(?!\w))", rf"\1{ending}", text)
    return text


def presentable(reply: str) -> str:
    """A reply that opens with a capital and closes with a stop, with its values still spelt as in the database."""
    return LEAD_IN * reply[:1].islower() + reply + "." * (not reply.endswith((".", "?", "!")))
