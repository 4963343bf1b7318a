"""Which columns an assistant's users are not meant to see. The words are model-written."""

import re

from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.tables.grids import Grid

_CREDENTIAL = (
    r"pass ?(word|wd|code|phrase)s?(?! protected| required)|pwd|(api|secret|private|access|ssh) ?keys?"
    r"|(api|access|auth) token|client secret|(door|access|alarm|gate|safe|lock ?box|security) (code|pin)"
    r"|ssn|social security|iban|bank account|card (number|no)|cvv"
)
_TRADE = (
    r"(cost|purchase|purchasing|buying|buy|wholesale|supplier) ?prices?|price (cost|wholesale)"
    r"|(our|supplier|wholesale|purchase|landed) costs?|cost to us|(profit|gross|net) margin|mark ?up"
)
_MARKED = r"confidential|(staff|admin|office)( use)? only|(do not|dont) (publish|share|show)|not for (guest|customer)s"
# "Internal" marks a column unless it is about the inside of the thing, and "private" only where it is about a record.
_INSIDE = "storage|memory|drive|battery|capacity|volume|size|area|dimensions?|length|width|height|depth|diameter"
_RECORD = "notes?|comments?|remarks?|memo|info|information|data|details|id|ref|phone|mobile|e ?mail|address|contact"
_PRIVATE = re.compile(
    rf"\b({_CREDENTIAL}|{_TRADE}|{_MARKED}|internal(?! ({_INSIDE})\b)|(private|personal|secret|hidden) ({_RECORD})"
    rf"|({_RECORD}) private|(staff|admin) (notes?|comments?|remarks?))\b|^(private|secret|margin|profit)$"
)
_CAMEL_CASE = re.compile("(?<=[a-z])(?=[A-Z])")
_BRACKETED = re.compile(r"[(\[]\s*(private|secret|hidden)\s*[)\]]", re.IGNORECASE)


def why_withheld(heading: str, table: Grid) -> str | None:
    """Why the column is left out unless a domain.yaml gives it a role; None for an ordinary column."""
    if heading in table.hidden_columns:
        return "hidden"
    said = " ".join(filter(str.isalpha, words(_CAMEL_CASE.sub(" ", heading))))
    return "private" if _PRIVATE.search(said) or _BRACKETED.search(heading) else None
