"""Which instrument plays each note."""

import re
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, take_rows
from .events import BANK, PROGRAM, SYSEX, TRACK_NAME, Events
from .notes import Notes
from .text import decode_text

DRUM_CHANNEL = 9
XG_DRUM_BANKS = (126, 127)
GM2_DRUM_BANK = 120
# The whole name, as "The Little Drum" may be a title.
DRUMS = re.compile(
    rb"[\W\d]*(drums?( ?(kit|set|rack))?|perc(ussion)?|kick|snare|hi[- ]?hats?)[\W\d]*", re.I
)


@dataclass(frozen=True)
class Part:
    """The notes of one channel in one track."""

    name: str  # the track's; may be empty
    track: int
    channel: int
    program: int  # at its first note
    is_drum: bool


def find_parts(
    notes: Notes, events: Events, part: Ints, program: Ints, is_drum: Bools
) -> tuple[Part, ...]:
    names = _track_names(events)
    return tuple(
        Part(
            decode_text(names.get(int(notes.track[i]), b"")),
            int(notes.track[i]),
            int(notes.channel[i]),
            int(program[i]),
            bool(is_drum[i]),
        )
        for i in np.unique(part, return_index=True)[1]
    )


def _track_names(events: Events) -> dict[int, bytes]:
    named = np.flatnonzero(events.is_meta(TRACK_NAME))[::-1]  # a track's first name holds
    return {int(events.track[i]): events.payload[i] for i in named}


def find_programs(notes: Notes, events: Events) -> Ints:
    """A track's own program comes first: tracks for other ports or plug-ins share channels."""
    changes = take_rows(events, events.kind == PROGRAM)
    at_q, program = changes.at_q, changes.data1
    own = _in_force(
        notes, 16 * notes.track + notes.channel, at_q, 16 * changes.track + changes.channel, program
    )
    any_tracks = _in_force(notes, notes.channel, at_q, changes.channel, program)
    return np.where(own >= 0, own, np.maximum(any_tracks, 0))


def find_drums(notes: Notes, events: Events) -> Bools:
    """Channel 10, unless a GS or XG message says otherwise, and channels with a drum bank."""
    sysex = np.flatnonzero(events.status == SYSEX)
    switches = [(events.at_q[i], *s) for i in sysex if (s := rhythm_switch(events.payload[i]))]
    at_q, channel, is_on = np.array(switches, np.float64).reshape(-1, 3).T
    switched = _in_force(notes, notes.channel, at_q, channel, is_on.astype(np.int64))

    banks = take_rows(events, events.is_control(BANK))
    bank = _in_force(notes, notes.channel, banks.at_q, banks.channel, banks.data2)
    # On a GS synthesizer banks 126 and 127 hold MT-32 sounds, which are not drums.
    makers = {events.payload[i][:1] for i in sysex}
    is_gs = b"\x41" in makers and b"\x43" not in makers
    drum_bank = np.isin(bank, (GM2_DRUM_BANK, *(() if is_gs else XG_DRUM_BANKS)))
    usual = (notes.channel == DRUM_CHANNEL) | drum_bank | _named_as_drums(notes, events)
    return np.where(switched >= 0, switched > 0, usual)


def _named_as_drums(notes: Notes, events: Events) -> Bools:
    """A sequencer that drives plug-ins puts drums on any channel, and writes no programs."""
    tracks = [track for track, name in _track_names(events).items() if DRUMS.fullmatch(name)]
    stated = events.channel[events.kind == PROGRAM]
    found: Bools = np.isin(notes.track, tracks) & ~np.isin(notes.channel, stated)
    return found


def rhythm_switch(sysex: bytes) -> tuple[int, bool] | None:
    """The channel that a GS "use for rhythm part" or XG "part mode" message sets, and how."""
    match tuple(sysex[:8]):
        case (0x41, _, 0x42, 0x12, 0x40, block, 0x15, kit) if block >> 4 == 1:
            part = block & 0x0F  # GS counts channel 10 first, then 1 to 9, then 11 to 16
            return DRUM_CHANNEL if part == 0 else part - (part < 10), kit > 0
        case (0x43, _, 0x4C, 0x08, part, 0x07, mode, _) if part < 16:
            return part, mode > 0
    return None


def _in_force(notes: Notes, lane: Ints, at_q: Floats, set_in: Ints | Floats, value: Ints) -> Ints:
    """For each note, the last value set in its lane (such as its channel), or -1."""
    if not len(value):
        return np.full(len(notes), -1)
    # Complex numbers sort by their real part and then by their imaginary one.
    changes = set_in + 1j * at_q
    order = np.argsort(changes, kind="stable")
    latest = np.searchsorted(changes[order], lane + 1j * notes.onset_q, side="right") - 1
    return np.where((latest >= 0) & (set_in[order][latest] == lane), value[order][latest], -1)
