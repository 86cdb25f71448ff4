"""From a MIDI file's messages to a score."""

import numpy as np

from ..arrays import Floats, Ints, kernel, take_rows
from ..events import END_OF_TRACK, META, NOTE_OFF, NOTE_ON, SYSEX, TEMPO, TRACK_NAME, Events
from ..limits import MAX_LENGTH_Q, MAX_LENGTH_S, check_size
from ..notes import Notes
from ..score import Score
from ..tempo import TempoMap
from ..text import decode_text
from .chunks import Messages, split_messages

SMPTE_TICKS_PER_QUARTER = 960  # for saving a file that came with no such figure


def read_midi(data: bytes) -> Score:
    messages = split_messages(data)
    kind = messages.status & 0xF0
    is_note = (kind == NOTE_ON) | (kind == NOTE_OFF)
    strikes = np.flatnonzero((kind == NOTE_ON) & (messages.data2 > 0))
    check_size(len(strikes))

    is_meta = messages.status == META
    is_tempo = is_meta & (messages.data1 == TEMPO)
    at_q, tempo = _place_in_time(messages, np.flatnonzero(is_tempo), data)
    is_end = is_meta & (messages.data1 == END_OF_TRACK)
    last_q = float(at_q[~is_end].max(initial=0.0))
    check_size(len(strikes), float(tempo.seconds(last_q)), last_q)
    # Some programs end a track at the greatest time that they can write.
    at_q[is_end & (at_q > min(MAX_LENGTH_Q, float(tempo.quarters(MAX_LENGTH_S))))] = last_q

    events = _other_events(messages, np.flatnonzero(~is_note & ~is_tempo), at_q, data)
    names = events.payload[events.is_meta(TRACK_NAME) & (events.track == 0)]
    return Score(
        _pair_notes(messages, strikes, at_q),
        tempo,
        events,
        title=decode_text(names[0]) if len(names) else "",
        ticks_per_quarter=messages.division if messages.division > 0 else SMPTE_TICKS_PER_QUARTER,
    )


def _place_in_time(messages: Messages, tempi: Ints, data: bytes) -> tuple[Floats, TempoMap]:
    """Each message's position in quarters, and the tempo map."""
    tick = messages.tick
    if messages.file_format == 2 and len(tick):  # independent patterns, one after another
        lengths = tick[_last_of_track(messages, np.arange(messages.track[-1] + 1))]
        lengths = lengths * (np.bincount(messages.track) > 0)
        tick = tick + (np.cumsum(lengths) - lengths)[messages.track]

    tempi = tempi[messages.payload_stop[tempi] - messages.payload_start[tempi] >= 3]
    digits = np.frombuffer(data, np.uint8)[messages.payload_start[tempi, None] + np.arange(3)]
    quarter_s = digits @ np.array([2**16, 2**8, 1]) / 1e6
    tempi, quarter_s = tempi[quarter_s > 0], quarter_s[quarter_s > 0]
    if messages.division > 0:
        at_q = tick / messages.division
        return at_q, TempoMap.from_changes(at_q[tempi], quarter_s)

    # Ticks are clock time here. The tempo events only say where the beats fall in it.
    frames = -(messages.division >> 8)
    at_s = tick / ((29.97 if frames == 29 else frames) * (messages.division & 0xFF))
    changes = TempoMap.from_changes(at_s[tempi], quarter_s)
    changes_q = np.r_[0.0, np.cumsum(np.diff(changes.at_q) / changes.quarter_s[:-1])]
    tempo = TempoMap(changes_q, changes.quarter_s)
    return tempo.quarters(at_s), tempo


def _last_of_track(messages: Messages, track: Ints) -> Ints:
    return np.searchsorted(messages.track, track, side="right") - 1


def _pair_notes(messages: Messages, strikes: Ints, at_q: Floats) -> Notes:
    ends = _releases(messages, messages.status)[strikes]
    if (ends < 0).any():
        # A strike that has lost its release must not take the next note's, and so on to the end.
        orphans, shared = _orphans(messages)
        status = messages.status.copy()
        status[orphans] = 0
        release = _releases(messages, status)
        release[orphans] = shared
        ends = release[strikes]
    released = ends >= 0
    # A note that is never released lasts to the end of its track.
    ends = np.where(released, ends, _last_of_track(messages, messages.track[strikes]))
    has_own_release = released & (messages.status[ends] & 0xF0 == NOTE_OFF)
    notes = Notes(
        onset_q=at_q[strikes],
        duration_q=np.maximum(at_q[ends] - at_q[strikes], 0.0),
        pitch=messages.data1[strikes].astype(np.int64),
        velocity=messages.data2[strikes].astype(np.int64),
        channel=messages.status[strikes].astype(np.int64) & 0x0F,
        track=messages.track[strikes].astype(np.int64),
        release_velocity=np.where(has_own_release, messages.data2[ends], -1).astype(np.int64),
        on_order=strikes,
        off_order=ends,
    )
    return take_rows(notes, np.lexsort((notes.pitch, notes.onset_q)))


def _releases(messages: Messages, status: Ints) -> Ints:
    """For each message that is a strike, its release or -1."""
    release, keys = np.full(len(status), -1), np.full((3, 16 * 128), -1)
    columns = np.stack((messages.track, status, messages.data1, messages.data2))
    _find_releases(columns, keys, release.copy(), release)
    return release


def _orphans(messages: Messages) -> tuple[Ints, Ints]:
    """The strikes that have no release of their own, and the next release of their key or -1."""
    rows = np.flatnonzero(np.isin(messages.status & 0xF0, (NOTE_ON, NOTE_OFF)))
    key = ((16 * messages.track + (messages.status & 0x0F)) * 128 + messages.data1)[rows]
    rows, key = rows[np.argsort(key, kind="stable")], np.sort(key).astype(np.int64)
    is_strike = (messages.status[rows] & 0xF0 == NOTE_ON) & (messages.data2[rows] > 0)
    # After such a strike, the number of notes held on its key never falls back.
    held = np.cumsum(2 * is_strike - 1) + 2 * len(rows) * key
    orphans = np.flatnonzero(is_strike & (np.minimum.accumulate(held[::-1])[::-1] == held))
    releases = np.flatnonzero(~is_strike)
    following = np.append(releases, -1)[np.searchsorted(releases, orphans)]
    return rows[orphans], np.where(
        (following >= 0) & (key[following] == key[orphans]), rows[following], -1
    )


@kernel
def _find_releases(columns: Ints, keys: Ints, next_held: Ints, release: Ints) -> None:
    """A release ends the oldest held note of its track, channel and pitch: a queue for each key."""
    owner, oldest, newest = keys[0], keys[1], keys[2]
    for i in range(len(release)):
        track, status = columns[0, i], columns[1, i]
        if status & 0xF0 != NOTE_ON and status & 0xF0 != NOTE_OFF:
            continue
        key = (status & 0x0F) * 128 + columns[2, i]
        if owner[key] != track:
            owner[key], oldest[key] = track, -1
        if status & 0xF0 == NOTE_ON and columns[3, i] > 0:
            if oldest[key] < 0:
                oldest[key] = i
            else:
                next_held[newest[key]] = i
            newest[key] = i
        elif oldest[key] >= 0:
            release[oldest[key]] = i
            oldest[key] = next_held[oldest[key]]


def _other_events(messages: Messages, rows: Ints, at_q: Floats, data: bytes) -> Events:
    rows = rows[np.argsort(at_q[rows], kind="stable")]
    columns = messages.track, messages.status, messages.data1, messages.data2
    track, status, data1, data2 = (column[rows].astype(np.int64) for column in columns)
    long = rows[status >= SYSEX]
    spans = zip(
        messages.payload_start[long].tolist(), messages.payload_stop[long].tolist(), strict=True
    )
    payload = np.empty(len(rows), object)
    payload[status >= SYSEX] = np.fromiter((data[a:b] for a, b in spans), object, len(long))
    return Events(at_q[rows], track, rows, status, data1, data2, payload)
