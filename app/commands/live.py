"""Play through, conduct or be echoed from a MIDI keyboard, until Ctrl-C."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.realtime import commands as c
from ...score.errors import Refusal
from .batch import check_output
from .engine_options import Notices, add_input, add_output, open_output
from .options import add_performing, setup_for
from .report import printable, report
from .terminal_keys import on_any_key

if TYPE_CHECKING:
    from ...engine.realtime.client import Engine
    from ...engine.realtime.snapshot import Snapshot


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser, "any part of a MIDI input's name")
    group = parser.add_argument_group("mode (default: play through)")
    add = group.add_mutually_exclusive_group().add_argument
    add("--conduct", metavar="FILE", help="play this piece by tapping any key, a pedal or space")
    add("--echo", action="store_true", help="hear each phrase back in the full style")
    add("--delay", type=float, default=0.0, metavar="S", help="seconds of look-ahead, up to 4")
    add("--add-voice", metavar="VOICE", help="add soprano, alto, tenor or bass to three voices")
    add = group.add_argument
    add("--tap", choices=("beat", "chord"), default="beat", help="what a conductor's tap plays")
    add("--record", type=Path, metavar="OUT.mid", help="save what is heard here too")
    add(
        "--learn",
        nargs="+",
        default=[],
        metavar="TARGET",
        help="give these to the next knobs that move: k, tempo, weight:RULE, play, panic...",
    )
    add("--forget", nargs="+", default=[], metavar="TARGET", help="take these off their knobs")
    add_output(parser)
    add_performing(parser)


def run(args: Namespace) -> int:
    from ...engine.live.recording import tidy_copy
    from ...engine.realtime.client import Engine

    if not args.input and not args.conduct:
        raise Refusal("choose a keyboard with --in PORT or --virtual-in; `agogic ports` lists them")
    if args.record and args.record.suffix.lower() not in (".mid", ".midi"):
        raise Refusal(f"{args.record}: a recording is a MIDI file, so its name must end in .mid")
    recording = None
    with Engine() as engine:
        notices = Notices(engine)
        _set_up(engine, notices, args)
        with suppress(KeyboardInterrupt):
            if args.record:
                recording = _start_recording(engine, notices, args.record)
            engine.send(c.SetInput(args.input))
            with on_any_key(lambda: engine.send(c.Tap())) if args.conduct else nullcontext():
                _follow(engine, notices, args)
    if recording:
        tidy_copy(recording, recording)
    if engine.snapshot.recording:
        report(f"what was played and heard is kept in {engine.snapshot.recording}")
    return 0


def _set_up(engine: Engine, notices: Notices, args: Namespace) -> None:
    """The input is opened last, so that its first note is treated like any other."""
    from ...engine.documents import check_names
    from ...engine.live.knobs import WEIGHT, check_target
    from ...engine.realtime.ports import choose_port
    from ...engine.styles import NETS, load_style
    from ...rules.catalogue import RULES

    inputs = notices.settled().inputs
    if args.input and args.input != c.VIRTUAL:
        choose_port(args.input.name, inputs, "input")
    open_output(engine, args)
    setup = setup_for(args.conduct or "", args)
    if args.record:
        read = [args.conduct, setup.file, args.style]
        check_output(args.record, [path for path in read if path and Path(path).is_file()])
    for target in args.learn + args.forget:
        check_target(target)
        if target.startswith(WEIGHT):
            check_names("rule", [target.removeprefix(WEIGHT)], [*RULES, *NETS])
    if args.conduct:
        from ...engine.pipeline import prepare_setup

        engine.send(c.Load(prepare_setup(setup, steerable=True), setup.controls))
        engine.send(c.SetMode(c.Mode(args.tap)))
    else:
        style = load_style(setup.style)
        blind = [name for name, weight in style.rules.items() if weight and not RULES[name].live]
        if blind and not (args.echo or args.delay):
            report(f"unavailable without --delay or --echo, as they look ahead: {', '.join(blind)}")
        engine.send(c.SetControls(setup.controls))
        engine.send(c.SetLive(style, setup.listener, None, args.delay, args.add_voice, setup.seed))
        engine.send(c.SetMode(c.Mode.ECHO if args.echo else c.Mode.THROUGH))
    for target in args.forget:
        engine.send(c.Forget(target))
    notices.settled()


def _start_recording(engine: Engine, notices: Notices, path: Path) -> Path:
    from ...score.output import replacing

    with replacing(path) as draft:
        draft.touch()
    engine.send(c.RecordTo(path.resolve()))
    notices.settled()
    return path


def _follow(engine: Engine, notices: Notices, args: Namespace) -> None:
    from ...engine.realtime.snapshot import LOCAL_OFF

    snapshot = notices.settled()
    report(f"{snapshot.input or 'the space bar'} -> {snapshot.output}; Ctrl-C ends")
    to_learn, shown, explained = list(args.learn), "", False
    for snapshot in notices.snapshots(refusing=False):
        if snapshot.same_device and not explained:
            explained = True
            report(LOCAL_OFF)
        if to_learn and snapshot.ready and not snapshot.learning:
            report(f"move the knob, wheel or pedal for {to_learn[0]}")
            engine.send(c.Learn(to_learn.pop(0)))
        if sys.stdout.isatty() and (line := _heard(snapshot)) != shown:
            shown = line
            print(f"{printable(line):60}", end="\r", flush=True)


def _heard(snapshot: Snapshot) -> str:
    from ...models.listening.names import chord_name, degree_name, key_name

    if not snapshot.hearing or not snapshot.live_notes:
        return ""
    heard, pitch = snapshot.hearing.heard, snapshot.live_notes[-1].pitch
    chord = chord_name(heard.chord_root, heard.chord_quality, heard.key)
    return f"{key_name(heard.key)}   chord {chord}   degree {degree_name(pitch, heard.key)}"
