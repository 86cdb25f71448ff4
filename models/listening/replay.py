"""A file played to the live listeners, one message at a time, as a keyboard would."""

from collections.abc import Callable, Iterator

import numpy as np

from ...score.analysis import Harmony, Repeats, Voices
from ...score.arrays import Bools, Floats, Ints
from ...score.events import PEDAL_DOWN, SUSTAIN
from ...score.score import Score
from .default import DefaultListener
from .listener import KEYS, Listener, make_listener
from .live_frames import PEDAL, RELEASE, STRIKE
from .live_voices import VoiceTracker
from .pitched import Pitched
from .repeats import RepeatFinder
from .voices import next_in_voice


def message_columns(score: Score) -> tuple[Floats, Ints, Ints]:
    """Time, kind and note, in order and without drums. A pedal's note is 1 for down, else 0."""
    notes = np.flatnonzero(~score.is_drum)
    pedals = score.events.is_control(SUSTAIN)
    strike_s = score.onset_s[notes].round(6)
    release_s = (score.onset_s + score.duration_s)[notes].round(6)
    pedal_s = score.tempo.seconds(score.events.at_q[pedals]).round(6)

    time_s = np.r_[release_s, pedal_s, strike_s]
    kind = np.repeat([RELEASE, PEDAL, STRIKE], [len(notes), len(pedal_s), len(notes)])
    subject = np.r_[notes, score.events.data2[pedals] >= PEDAL_DOWN, notes]
    turn = kind.copy()
    turn[: len(notes)][release_s <= strike_s] = STRIKE + 1  # a note of no length starts first
    order = np.lexsort((turn, time_s))
    return time_s[order], kind[order], subject[order]


def messages(score: Score) -> Iterator[tuple[float, int, int]]:
    time_s, kind, subject = message_columns(score)
    return zip(time_s.tolist(), kind.tolist(), subject.tolist(), strict=True)


def hear_live(score: Score, listener: str) -> tuple[Harmony, Voices, Repeats, Bools]:
    """All that is known of each note as it is struck; last, whether it seems to end a phrase."""
    default, endings = DefaultListener(), []
    harmony = listen_through(default, score, lambda: endings.append(default.ends_phrase))
    if listener != "default":
        harmony = listen_through(make_listener(listener), score)
    ends_phrase = np.zeros(len(score.notes), np.bool_)
    ends_phrase[~score.is_drum] = endings

    voices, finder = track_voices(score), RepeatFinder()
    melody = zip(
        score.onset_s[voices.is_melody].tolist(),
        score.notes.pitch[voices.is_melody].tolist(),
        strict=True,
    )
    times_heard = np.array([0] + [finder.note_on(*note).times_heard for note in melody])
    repeats = Repeats(np.full(len(score.notes), -1), times_heard[np.cumsum(voices.is_melody)])
    return harmony, voices, repeats, ends_phrase


def listen_through(
    listener: Listener, score: Score, after_note: Callable[[], None] = lambda: None
) -> Harmony:
    """Each note's answer, from what came before it alone."""
    count = int(np.count_nonzero(~score.is_drum))
    key, root, quality = np.zeros((3, count), np.int64)
    confidence, probabilities = np.zeros(count), np.zeros((count, KEYS), np.float32)
    pitch, velocity = score.notes.pitch.tolist(), score.notes.velocity.tolist()
    i = 0
    for time_s, kind, subject in messages(score):
        if kind == STRIKE:
            heard = listener.note_on(time_s, pitch[subject], velocity[subject])
            key[i], confidence[i], probabilities[i], root[i], quality[i] = heard
            i += 1
            after_note()
        elif kind == RELEASE:
            listener.note_off(time_s, pitch[subject])
        else:
            listener.pedal(time_s, bool(subject))
    harmony = Harmony(key, confidence, probabilities, root, quality)
    return Pitched(score, ~score.is_drum).harmony(harmony)


def track_voices(score: Score) -> Voices:
    """Voices as they are heard live, where several notes of a rising chord may seem the melody."""
    tracker = VoiceTracker()
    voice = np.full(len(score.notes), -1)
    is_melody, is_bass = np.zeros((2, len(voice)), np.bool_)
    pitch, channel = score.notes.pitch.tolist(), score.notes.channel.tolist()
    for time_s, kind, i in messages(score):
        if kind == STRIKE:
            voice[i], is_melody[i], is_bass[i] = tracker.note_on(time_s, pitch[i], channel[i])
        elif kind == RELEASE:
            tracker.note_off(time_s, pitch[i], channel[i])
    return Voices(voice, next_in_voice(voice), is_melody, is_bass)
