"""The one currency of rules and nets: how a performance departs from its score."""

from dataclasses import dataclass

from .arrays import Bools, Floats, Ints

VELOCITY_PER_DB = 3.4084  # a Disklavier's, as measured at KTH


@dataclass(frozen=True, eq=False)
class Deviations:
    """What one source asks for at its nominal weight. None leaves a quantity alone."""

    # For each of `Score.onsets`
    stretch: Floats | None = (
        None  # the time to the next onset (or the end) over the written, less 1
    )
    pedal: Floats | None = None  # 0 to 1: the wish for the sustain pedal until the next onset
    pedal_change: Floats | None = None  # 0 to 1: the wish to clear the pedal at this onset
    # For each note
    level_db: Floats | None = None
    length: Floats | None = None  # log of the key's time down over the note's length
    dry_length: Floats | None = None  # stands in for `length` where we send no pedal
    offset_s: Floats | None = None  # late is positive
    cents: Floats | None = None
    glide_cents: Floats | None = None  # how far the pitch has moved from `cents` by the note's end
    swell_db: Floats | None = None  # how far a held note fades from its peak, on controller 11


@dataclass(frozen=True, eq=False)
class Restraints:
    """For each note, what the mix may not do to it whatever the controls say."""

    max_early_s: Floats
    max_late_s: Floats
    ends_by: Ints  # a note that must not start before this one is released, or -1
    may_pedal: Bools  # its channel is a piano with no pedalling of its own
    may_bend: Bools  # its channel has one voice, no bends of its own, and is no keyboard
    may_swell: Bools  # its channel sustains at times, and has no expression curves of its own
    instrument: Ints  # tracks that share a channel share its keys only where this is the same


@dataclass(frozen=True, eq=False)
class Decision:
    """A decision rule that fired."""

    name: str
    effect: str  # one line for the user
    notes: Bools  # where it applies
