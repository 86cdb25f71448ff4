"""The largest input that is accepted."""

from pathlib import Path

from .errors import Refusal

MAX_FILE_BYTES = 64 * 2**20
MAX_NOTES = 1_000_000
MAX_MESSAGES = 6_000_000
MAX_LENGTH_S = 24 * 3600
MAX_LENGTH_Q = 1_000_000  # a whole day at nearly 700 a minute


def check_size(notes: int, length_s: float = 0.0, length_q: float = 0.0) -> None:
    if notes > MAX_NOTES:
        raise Refusal(f"more than the limit of {MAX_NOTES:,} notes")
    if length_s > MAX_LENGTH_S:
        raise Refusal(f"longer than the limit of {MAX_LENGTH_S // 3600} hours")
    if length_q > MAX_LENGTH_Q:
        raise Refusal(f"longer than the limit of {MAX_LENGTH_Q:,} quarter notes")


def read_limited(path: Path, limit_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot be read: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > limit_bytes:
        raise Refusal(f"larger than the limit of {limit_bytes // 2**20} MB")
    return data
