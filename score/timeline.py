"""A performance as one stream of messages: what is played, synthesized and saved."""

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Ints, take_rows
from .events import BEFORE_ALL, META, NOTE_OFF, NOTE_ON, Events
from .performance import Performance

POSITION_GRAIN_Q = 2.0**-28


@dataclass(frozen=True, eq=False)
class Timeline(Events):
    """Notes and other events in playing order. `performance.tempo.seconds(at_q)` times them."""

    note: Ints  # the note that a row strikes or releases, or -1

    def for_ports(self) -> "Timeline":
        """Without the meta events, which only files hold."""
        return take_rows(self, self.status != META)


def timeline(performance: Performance) -> Timeline:
    others = performance.score.events
    if len(performance.added):
        others = others.merged(performance.added)
    heard = np.flatnonzero(performance.audible)
    notes = take_rows(performance.score.notes, heard)
    onset_q, release_q = performance.onset_q[heard], performance.release_q[heard]

    # A release keeps its place in the file, unless it would then cut off its key's next strike.
    following = performance.score.strikes.following[heard]
    restruck = (following >= 0) & (
        np.abs(performance.onset_q[following] - release_q) < POSITION_GRAIN_Q
    )
    off_order = np.where(restruck, BEFORE_ALL, notes.off_order)
    off_order = np.where(release_q <= onset_q, np.maximum(off_order, notes.on_order), off_order)
    as_note_on = notes.release_velocity < 0
    rows = Timeline(
        at_q=np.concatenate((others.at_q, onset_q, release_q)),
        track=np.concatenate((others.track, notes.track, notes.track)),
        order=np.concatenate((others.order, notes.on_order, off_order)),
        status=np.concatenate(
            (
                others.status,
                NOTE_ON | notes.channel,
                np.where(as_note_on, NOTE_ON, NOTE_OFF) | notes.channel,
            )
        ),
        data1=np.concatenate((others.data1, notes.pitch, notes.pitch)),
        data2=np.concatenate(
            (others.data2, performance.velocity[heard], np.maximum(notes.release_velocity, 0))
        ),
        payload=np.concatenate((others.payload, np.empty(2 * len(heard), object))),
        note=np.concatenate((np.full(len(others), -1), heard, heard)),
    )
    # Onset plus length may miss a position by a rounding error, which must not decide the order.
    at_q = np.maximum(np.rint(rows.at_q / POSITION_GRAIN_Q) * POSITION_GRAIN_Q, 0.0)
    return take_rows(replace(rows, at_q=at_q), np.lexsort((rows.order, at_q)))
