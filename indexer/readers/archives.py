"""The limit on zipped formats such as Excel and Word."""

import zipfile
from pathlib import Path

from taiyaku.indexer.errors import InputError

MAX_EXPANDED = 2 << 30  # Bytes.
MAX_RATIO = 200
RATIO_FROM = 50 << 20


def check_expansion(path: Path) -> None:
    if zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
        except zipfile.BadZipFile as error:
            raise InputError(f"{path}: the file is damaged ({error})") from None
        if size > min(MAX_EXPANDED, max(RATIO_FROM, MAX_RATIO * path.stat().st_size)):
            raise InputError(
                f"{path}: it would expand to {size >> 20:,} MB; the limit is {MAX_RATIO} times its size, and 2 GB"
            )
