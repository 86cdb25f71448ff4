"""The largest input that is accepted."""

from .errors import Refusal

MAX_FILE_BYTES = 64 * 2**20
MAX_NOTES = 1_000_000
MAX_LENGTH_S = 24 * 3600


def check_size(notes: int, length_s: float = 0.0) -> None:
    if notes > MAX_NOTES:
        raise Refusal(f"more than the limit of {MAX_NOTES:,} notes")
    if length_s > MAX_LENGTH_S:
        raise Refusal(f"longer than the limit of {MAX_LENGTH_S // 3600} hours")
