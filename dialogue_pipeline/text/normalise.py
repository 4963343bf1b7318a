"""One spelling for transcripts, recogniser output and typed text."""

import re
import unicodedata

_APOSTROPHES = re.compile("['`\u2018\u2019\u02bc]")
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Lower-case words without punctuation: "I'd like Thai!" gives id, like, thai."""
    return _WORD.findall(_APOSTROPHES.sub("", unicodedata.normalize("NFKC", text).casefold()))


def normalise(text: str) -> str:
    return " ".join(words(text))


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
