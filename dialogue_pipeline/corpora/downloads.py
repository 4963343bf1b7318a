"""Fetching the corpora that users name."""

import logging
import os
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

lazy import pooch  # takes a tenth of a second, which a table should not wait for

from dialogue_pipeline.core import InputError
from dialogue_pipeline.corpora.cache import cache_folder

log = logging.getLogger(__name__)


class Download(NamedTuple):
    url: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


def data_folder() -> Path:
    """Where each named corpus has its folder."""
    return Path(os.environ.get("DIALOGUE_PIPELINE_DATA") or cache_folder() / "data").expanduser()


def download_missing(downloads: Iterable[Download], folder: Path) -> None:
    """Fetch the files that the folder lacks. A file gets its name only once it has arrived whole."""
    for download in downloads:
        if (folder / download.name).exists():
            continue
        pooch.get_logger().setLevel(logging.WARNING)  # its advice about hashes is for programmers
        log.info("Downloading %s", download.url)
        try:
            pooch.retrieve(download.url, download.sha256, download.name, folder, downloader=_fetch)
        except (OSError, EOFError, ValueError) as error:
            raise InputError(
                f"{download.name} could not be downloaded from {download.url} ({error}). "
                f"Try again, put the file in {folder} yourself, or set DIALOGUE_PIPELINE_DATA to another folder."
            ) from None


def _fetch(url: str, draft: str, _: object) -> None:
    """An archive has no hash to tell it from a proxy's login page."""
    Path(draft).unlink()  # pooch made it for its owner alone, but a data folder may be shared
    pooch.HTTPDownloader(progressbar=True)(url, draft, None)
    if url.endswith(".tar.gz") and not tarfile.is_tarfile(draft):
        raise ValueError("what arrived is no archive")
