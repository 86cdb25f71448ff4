"""A file played to the live listeners, one message at a time, as a keyboard would."""

from collections.abc import Iterator

import numpy as np

from ...score.analysis import Harmony, Voices
from ...score.events import PEDAL_DOWN, SUSTAIN
from ...score.score import Score
from .listener import KEYS, Listener
from .live_voices import VoiceTracker
from .pitched import carry_to_drums
from .voices import next_in_voice

RELEASE, PEDAL, STRIKE = range(3)


def messages(score: Score) -> Iterator[tuple[float, int, int]]:
    """(time, kind, note) in order and without drums. A pedal has 1 for down in place of a note."""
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
    return zip(time_s[order].tolist(), kind[order].tolist(), subject[order].tolist(), strict=True)


def listen_through(listener: Listener, score: Score) -> Harmony:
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
        elif kind == RELEASE:
            listener.note_off(time_s, pitch[subject])
        else:
            listener.pedal(time_s, bool(subject))
    return carry_to_drums(Harmony(key, confidence, probabilities, root, quality), score.is_drum)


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
