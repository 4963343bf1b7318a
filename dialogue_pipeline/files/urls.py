"""Database URLs. A password is taken out of one where it enters, and put back only to connect."""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

PASSWORD_VARIABLE = "DIALOGUE_PIPELINE_DB_PASSWORD"
HIDDEN = "***"

_SCHEME = r"[A-Za-z][\w+]+://"
_WHOLE = re.compile(rf"(--[\w.]+=)?({_SCHEME}.*)", re.DOTALL)
_IN_TEXT = re.compile(rf"{_SCHEME}[^\s\"']+")
# Up to the last @, since people do not escape the @ or the / in a password.
_AFTER_USER = re.compile(rf"^({_SCHEME}[^:/?]*:)(?!\d+/[^@]*\?)(.+)(?=@)", re.DOTALL)
_IN_OPTIONS = re.compile(
    r"((?:password|passwd|pwd|token|secret|(?<!ssl)key)(?:=|%3D))((?:(?!%3B)[^&;])+)", re.IGNORECASE
)


def is_url(source: object) -> bool:
    return isinstance(source, str) and re.match(_SCHEME, source) is not None


def location(source: str | Path, folder: Path = Path()) -> str | Path:
    """A URL without its password, or a path from that folder."""
    return hide_passwords(str(source)) if is_url(source) else folder / Path(source).expanduser()


def hide_passwords(text: str) -> str:
    """A URL, an option that is one, or any text, with *** for each password."""
    if whole := _WHOLE.fullmatch(text):
        return (whole[1] or "") + _hidden(whole[2])
    return hide_passwords_in(text)


def hide_passwords_in(text: str) -> str:
    """For text in which a URL ends at a space or a quotation mark."""
    return _IN_TEXT.sub(lambda url: _hidden(url[0]), text)


def with_password(url: str) -> str:
    """The URL to connect to. For one that was stored by an earlier process, the password is in the environment."""
    if known := os.environ.get(_variable_for(url)):
        return known
    password = os.environ.get(PASSWORD_VARIABLE)
    return url.replace(HIDDEN, quote(password, safe="")) if password else url.replace(f":{HIDDEN}@", "@")


def without_secrets_of(url: str, text: str) -> str:
    """A driver's message without what `with_password` has put into the URL."""
    full = with_password(url)
    for match in *_AFTER_USER.finditer(full), *_IN_OPTIONS.finditer(full):
        text = text.replace(match[2], HIDDEN).replace(unquote(match[2]), HIDDEN)
    return text


def _hidden(url: str) -> str:
    """The password stays in the environment, so that workers and the other processes of DDP have it too."""
    hidden = _IN_OPTIONS.sub(rf"\1{HIDDEN}", _AFTER_USER.sub(rf"\1{HIDDEN}", url))
    if hidden != url:
        escaped = _AFTER_USER.sub(lambda match: match[1] + quote(unquote(match[2]), safe=""), url)
        os.environ[_variable_for(hidden)] = escaped
    return hidden


def _variable_for(hidden: str) -> str:
    return f"DIALOGUE_PIPELINE_URL_{hashlib.sha256(hidden.encode(errors='replace')).hexdigest()[:16].upper()}"
