"""Running a command over many files, so that no output replaces an input or another output."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ...score.errors import Refusal
from .report import report

# Names like these are surely meant as files, not as folders.
FILE_SUFFIXES = {".mid", ".midi", ".wav", ".csv", ".mp3", ".flac", ".ogg", ".aiff", ".m4a"}
FILE_SUFFIXES |= {".xml", ".musicxml", ".mxl", ".txt", ".tsv", ".xlsx", ".json", ".kar", ".rmi"}
MOST_THREADS = 4  # each holds a piece in memory


def for_each_input(
    inputs: Sequence[str | Path],
    out: str | Path,
    suffixes: Sequence[str],
    job: Callable[[Path, Path], str | None],
    *,
    beside: Sequence[str] = (),
    also_read: Iterable[Path] = (),
) -> int:
    """Call `job(input, output)` for each input, print what it returns or refuses; give the status.

    `out` is a file with one of `suffixes`, or a folder for files with the first of them. A job may
    also write its output's name with the suffixes `beside`.
    """
    sources = [Path(name) for name in inputs]
    targets = _targets(sources, str(out), suffixes)
    taken = {_identity(path): f"the input {path}" for path in (*also_read, *sources)}
    clashes = [_claim(s, t, beside, taken) for s, t in zip(sources, targets, strict=True)]

    def attempt(source: Path, target: Path, clash: str | None) -> tuple[bool, str]:
        try:
            return (False, clash) if clash else (True, job(source, target) or "")
        except Refusal as refusal:
            return False, str(refusal)

    status, said = 0, set()
    pool = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
    try:
        each = pool.map if len(sources) > 1 else map  # alone, a long job can be interrupted
        for done, line in each(attempt, sources, targets, clashes):
            status |= not done
            if line not in said:
                said.add(line)
                report(line)
    finally:
        pool.shutdown(cancel_futures=True)
    return status


def check_output(output: str | Path, inputs: Iterable[str | Path]) -> None:
    """For a command with a single output."""
    if _identity(Path(output)) in {_identity(Path(name)) for name in inputs}:
        raise Refusal(f"{output}: the output would replace an input; give it another name")


def _targets(sources: Sequence[Path], out: str, suffixes: Sequence[str]) -> list[Path]:
    path = Path(out)
    if not (path.is_dir() or out.endswith(("/", os.sep))):
        if path.suffix.lower() in suffixes:
            if len(sources) > 1:
                raise Refusal(f"{out}: one file cannot hold {len(sources)} pieces; name a folder")
            return [path]
        if path.exists() or path.suffix.lower() in FILE_SUFFIXES:
            raise Refusal(f"{out}: the output must be a folder or end in {' or '.join(suffixes)}")
    return [path / (source.stem + suffixes[0]) for source in sources]


def _claim(
    source: Path, target: Path, beside: Sequence[str], taken: dict[Hashable, str]
) -> str | None:
    """Reserve a job's outputs, or say what is in the way."""
    outputs = {_identity(path): path for path in (target, *map(target.with_suffix, beside))}
    for identity, path in outputs.items():
        if identity in taken:
            return f"{source}: its output {path} would replace {taken[identity]}"
    taken.update(dict.fromkeys(outputs, f"that of {source}"))
    return None


def _identity(path: Path) -> Hashable:
    """The same for every name of one file. Many disks ignore letter case."""
    try:
        found = path.stat()
    except OSError:
        return os.path.realpath(path).casefold()
    return found.st_dev, found.st_ino
