"""A performance as one stream of messages: what is played, synthesized and saved."""

from dataclasses import dataclass

import numpy as np

from .arrays import Ints, take_rows
from .events import NOTE_OFF, NOTE_ON, Events
from .performance import Performance


@dataclass(frozen=True, eq=False)
class Timeline(Events):
    """Notes and other events in playing order. `performance.tempo.seconds(at_q)` times them."""

    note: Ints  # the note that a row strikes or releases, or -1

    def for_ports(self) -> "Timeline":
        """Without the meta events, which only files hold."""
        return take_rows(self, self.status != 0xFF)


def timeline(performance: Performance) -> Timeline:
    notes, others = performance.score.notes, performance.score.events
    if len(performance.added):
        others = others.merged(performance.added)
    heard = np.flatnonzero(performance.audible)
    notes = take_rows(notes, heard)
    onset_q, release_q = performance.onset_q[heard], performance.release_q[heard]

    # A release keeps its place in the file unless it has moved; then it yields to all else there.
    moved = release_q != notes.end_q
    off_order = np.where(moved, -2, notes.off_order)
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
    return take_rows(rows, np.lexsort((rows.order, rows.at_q)))
