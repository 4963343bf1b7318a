"""Fetching the corpora that users name."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pooch

from dialogue_pipeline.corpora.cache import cache_folder
from dialogue_pipeline.domain import InputError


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
        try:
            pooch.retrieve(download.url, download.sha256, download.name, folder, progressbar=True)
        except (OSError, ValueError) as error:
            raise InputError(
                f"{download.name} could not be downloaded from {download.url} ({error}). "
                f"Try again, or get the file another way and put it in {folder}."
            ) from None
