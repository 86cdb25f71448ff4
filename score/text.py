"""Text in MIDI files, which do not state their encoding."""

from charset_normalizer import from_bytes

LIKELY_ENCODINGS = ["utf_8", "cp1252", "cp932"]
LONGEST_NAME_BYTES = 1000


def decode_text(data: bytes) -> str:
    """One printable line, for display. Files are written with the original bytes."""
    guess = from_bytes(
        data[:LONGEST_NAME_BYTES], cp_isolation=LIKELY_ENCODINGS, threshold=10
    ).best()
    return " ".join("".join(c if c.isprintable() else " " for c in str(guess or "")).split())
