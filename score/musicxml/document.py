"""The XML of a score, plain or compressed, a measure at a time."""

import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lxml import etree

from ..errors import Refusal
from ..limits import MAX_FILE_BYTES

Element = etree._Element

CONTAINER = "META-INF/container.xml"
LARGEST_NUMBER, LONGEST_TEXT = 1e12, 200
# A file can reach nothing outside itself, and libxml2 stops entities that multiply.
PARSING: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


def measures(path: Path) -> Iterator[tuple[Element, str, Element]]:
    """(root, part id, one part's music in one measure). Each is freed in its turn."""
    try:
        with _opened(path) as file:
            reading = etree.iterparse(file, tag=("part", "measure"), **PARSING)
            for _, inner in reading:
                outer = inner.getparent()
                if outer is not None and outer.tag in ("part", "measure"):
                    part = outer if outer.tag == "part" else inner  # partwise, or timewise
                    yield outer.getroottree().getroot(), part.get("id", ""), inner
                    inner.clear()
            if reading.root.tag not in ("score-partwise", "score-timewise"):
                raise Refusal(f"not a MusicXML score: it holds <{reading.root.tag:.60}>")
    except etree.XMLSyntaxError as error:
        raise Refusal(f"not well-formed XML: {one_line(error.msg)}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise Refusal(f"a damaged archive: {error}") from error
    except OSError as error:  # such as a seek to where a damaged directory points
        raise Refusal(f"cannot be read: {error.strerror or error}") from error


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        is_archive = file.read(2) == b"PK"
        file.seek(0)
        if not is_archive:
            yield file
            return
        with zipfile.ZipFile(file) as archive, _member(archive, _score_name(archive)) as score:
            yield score


def _score_name(archive: zipfile.ZipFile) -> str:
    names = archive.namelist()
    if CONTAINER in names:
        with _member(archive, CONTAINER) as container:
            for _, rootfile in etree.iterparse(container, tag="{*}rootfile", **PARSING):
                if rootfile.get("full-path") in names:
                    return str(rootfile.get("full-path"))
    for name in names:
        if name.lower().endswith((".xml", ".musicxml")) and not name.startswith(("META", "__MAC")):
            return name
    raise Refusal("an archive with no MusicXML score in it")


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """`zipfile` inflates no more than the stated size, but has no such bound on other methods."""
    member = archive.getinfo(name)
    if member.file_size > MAX_FILE_BYTES:
        raise Refusal(f"unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MB")
    if member.flag_bits & 1:
        raise Refusal("the archive is locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("the archive is not compressed with deflate, as MusicXML requires")
    return archive.open(member)


def number(text: str | None, where: Element, default: float = 0.0) -> float:
    """The number in an element's text or attribute, or `default` if there is none."""
    if not text or text.isspace():
        return default
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not abs(value) < LARGEST_NUMBER:
        raise mistake(where, f"has {text.strip()[:20]!r} where a number belongs")
    return value


def child_number(parent: Element, tag: str, default: float = 0.0) -> float:
    child = parent.find(tag)
    return default if child is None else number(child.text, child, default)


def mistake(where: Element, what: str) -> Refusal:
    return Refusal(f"line {where.sourceline}: <{where.tag}> {what}")


def one_line(text: str | None) -> str:
    return " ".join(
        "".join(c if c.isprintable() else " " for c in (text or "")[:LONGEST_TEXT]).split()
    )
