"""Zipped formats such as Word and EPUB: the limit on their size, and their parts."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from taiyaku.indexer.errors import InputError, Unreadable

if TYPE_CHECKING:
    from lxml import etree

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


class Package(zipfile.ZipFile):
    def xml(self, name: str) -> etree._Element:
        from lxml import etree

        return etree.fromstring(
            self.read(name), etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
        )

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of this kind that an Office file's `part` refers to, by id. The file itself is the part ""."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = self.xml(listing) if listing in self.namelist() else ()
        return {
            link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in links
            if link.get("Type", "").endswith(f"/{kind}")
        }


@contextmanager
def opened_package(path: Path, kind: str) -> Iterator[Package]:
    from lxml import etree

    check_expansion(path)
    try:
        with Package(path) as package:
            yield package
    except KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, etree.LxmlError:
        raise Unreadable(f"{path}: the {kind} file is damaged, or locked with a password") from None
