"""Feed damaged files to our own readers: each must give a result or a refusal, and soon.

    python benchmarks/fuzz.py midi|style|setup [--minutes 10] [--seed 0]

Runs under a memory cap (Linux). A file that fails is kept, and its path printed.
"""

import argparse
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from agogic.assets import DEMO_PIECES, STYLES
from agogic.engine import Controls, Curve, Style, load_style, mix, prepare
from agogic.engine.controls import PartControls
from agogic.engine.pipeline import prepare_setup
from agogic.engine.setups import Setup, open_setup, save_setup
from agogic.score import Refusal, load, save
from agogic.score.corrections import Corrections

FORMS = Path(__file__).parents[1] / "tests" / "data" / "midi-forms"
MEMORY_CAP_BYTES = 3 * 2**30
HANG_CPU_S = 30
BYTES = [
    b"\0",
    b"\x7f",
    b"\x80",
    b"\xff",
    b"\xff\xff\xff\x7f",
    b"\xff\x51\3",
    b"\xff\x58\4",
    b"MTrk",
]
WORDS = b"nan inf -1 0 5 1e308 99999999999999999999 true 2001-01-01".split()
WORDS += b'"" "\\u0000" [] [[]] [[1,2]] {}'.split()


def damage(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 4, 16])):
        at = chance.randrange(len(data) + 1)
        match chance.randrange(8):
            case 0:
                del data[at : at + chance.randrange(12)]
            case 1:
                data[at:at] = data[chance.randrange(len(data) + 1) :][: chance.randrange(40)]
            case 2 | 3:
                token = chance.choice(BYTES)
                data[at : at + len(token)] = token
            case 4 | 5 if (equals := data.find(b"= ", at)) > 0:  # a TOML value of another kind
                data[equals + 2 : data.find(b"\n", equals)] = chance.choice(WORDS)
            case _:
                data[at : at + 1] = chance.randbytes(1)
    return bytes(data)


def setups(folder):
    controls = Controls(
        k=Curve(((0, 1), (8, 9))), activity=0.5, weights={"swing": 1}, parts={0: PartControls(0.5)}
    )
    corrections = Corrections(2, ((4.0, 3),), ((2.0, 5),), (6.0,))
    style = Style("own", rules={"high_loud": 1.0})
    piece = FORMS / "format1.mid"
    for setup in Setup(piece), Setup(piece, style, 1, "profile", corrections, {0: True}, controls):
        save_setup(setup, folder / "seed.agogic")
        yield (folder / "seed.agogic").read_bytes()


def use(reader, path):
    """Whatever a reader accepts must also be playable."""
    if reader == "setup":
        setup = open_setup(path)
        performance = mix(prepare_setup(setup), setup.controls)
    else:
        score = load(path if reader == "midi" else FORMS / "format1.mid")
        style = load_style(path if reader == "style" else "pianist")
        performance = mix(prepare(score, style, only_for=Controls()), Controls())
    save(performance, path.with_name("played.mid"))


def hang(*_):
    raise TimeoutError(f"no answer in {HANG_CPU_S} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reader", choices=["midi", "style", "setup"])
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    signal.signal(signal.SIGPROF, hang)
    warnings.simplefilter("error", RuntimeWarning)

    folder = Path(tempfile.mkdtemp(prefix="agogic-fuzz-"))
    suffix, seeds = {
        "midi": (
            ".mid",
            [p.read_bytes() for p in [*sorted(FORMS.glob("*.mid")), *DEMO_PIECES.values()]],
        ),
        "style": (".toml", [path.read_bytes() for path in sorted(STYLES.glob("*.toml"))]),
        "setup": (".agogic", list(setups(folder))),
    }[args.reader]
    chance, counts, seen = random.Random(args.seed), {"played": 0, "refused": 0, "failed": 0}, set()
    stop = time.monotonic() + 60 * args.minutes
    while time.monotonic() < stop:
        path = folder / f"case{suffix}"
        path.write_bytes(damage(chance.choice(seeds), chance))
        signal.setitimer(signal.ITIMER_PROF, HANG_CPU_S)
        try:
            use(args.reader, path)
            counts["played"] += 1
        except Refusal:
            counts["refused"] += 1
        except Exception as error:
            counts["failed"] += 1
            if (place := traceback.extract_tb(error.__traceback__)[-1][:2]) not in seen:
                seen.add(place)
                print(
                    path.rename(folder / f"failed-{len(seen)}{suffix}"),
                    place,
                    repr(error),
                    flush=True,
                )
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(args.reader, ", ".join(f"{count} {what}" for what, count in counts.items()))
    return counts["failed"] > 0


if __name__ == "__main__":
    sys.exit(main())
