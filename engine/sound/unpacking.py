"""Keeping a decoded copy of a compressed SoundFont, which FluidSynth takes seconds to open."""

import struct
from pathlib import Path
from typing import BinaryIO

import miniaudio
import numpy as np
from platformdirs import user_cache_path

from ...score.errors import Refusal
from ...score.output import replacing

SAMPLE_HEADER = np.dtype(
    [("name", "V20"), ("span", "<u4", 2), ("loop", "<u4", 2), ("tuning", "V8"), ("kind", "<u2")]
)
VORBIS = 0x10  # such a sample's span counts bytes, and its loop counts from its own start
GUARD = bytes(2 * 46)  # the format asks for this silence after each sample

Chunks = dict[bytes, bytes | memoryview]


def quick_to_load(font: Path) -> Path:
    """The font as an .sf2 in the user's cache; or itself, if it is one or none can be made."""
    if font.suffix.lower() != ".sf3":
        return font
    found, folder = font.stat(), user_cache_path("agogic", appauthor=False) / "soundfont"
    copy = folder / f"{found.st_size}-{found.st_mtime_ns}.sf2"
    try:
        if not copy.exists():
            for older in folder.glob("[0-9]*.sf2"):  # each is hundreds of megabytes
                older.unlink()
            with replacing(copy) as draft, draft.open("wb") as file:
                unpack(font.read_bytes(), file)
    except (Refusal, OSError, KeyError, ValueError, struct.error, miniaudio.DecodeError):
        return font  # FluidSynth will say whether it is any good
    return copy


def unpack(font: bytes, file: BinaryIO) -> None:
    lists = _chunks(memoryview(font)[12:])
    about, packed, presets = (_chunks(lists[name][4:]) for name in (b"INFO", b"sdta", b"pdta"))
    about[b"ifil"] = struct.pack("<HH", 2, 1)
    samples = np.frombuffer(presets[b"shdr"], SAMPLE_HEADER).copy()

    file.write(b"RIFF....sfbk" + _list(b"INFO", about) + b"LIST....sdtasmpl....")
    first = file.tell()
    for sample in samples[:-1]:  # the last only ends the list
        start, end = sample["span"]
        at = (file.tell() - first) // 2
        if sample["kind"] & VORBIS:
            file.write(miniaudio.vorbis_read(bytes(packed[b"smpl"][start:end])).samples)
        else:
            file.write(packed[b"smpl"][2 * start : 2 * end])
            sample["loop"] -= start
        sample["span"] = at, (file.tell() - first) // 2
        sample["loop"] += at
        sample["kind"] = int(sample["kind"]) & ~VORBIS
        file.write(GUARD)
    last = file.tell()
    file.write(_list(b"pdta", presets | {b"shdr": samples.tobytes()}))

    for size_at, end in ((4, file.tell()), (first - 16, last), (first - 4, last)):
        file.seek(size_at)
        file.write(struct.pack("<I", end - size_at - 4))


def _chunks(data: bytes | memoryview) -> Chunks:
    """By name, and a list by its kind. Compressed fonts do not pad chunks to an even length."""
    chunks: Chunks = {}
    while len(data) >= 8:
        name, size = struct.unpack_from("<4sI", data)
        body, data = data[8 : 8 + size], data[8 + size :]
        chunks[bytes(body[:4]) if name == b"LIST" else name] = body
    return chunks


def _list(kind: bytes, chunks: Chunks) -> bytes:
    body = kind + b"".join(name + struct.pack("<I", len(c)) + c for name, c in chunks.items())
    return b"LIST" + struct.pack("<I", len(body)) + body
