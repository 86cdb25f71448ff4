"""Whole arrangements, rendered from file to file with no options."""

from dataclasses import dataclass

import numpy as np
import pytest

from agogic.app.cli import main
from agogic.score import Score, load
from agogic.score.events import EXPRESSION, SUSTAIN
from support.arrangements import HYMN, HYMN_LINE_ENDS_Q, POP, QUARTET, write

ARRANGEMENTS = {
    "pop": (POP, 108, 4),
    "quartet": (QUARTET, 84, 3),
    "hymn": (HYMN, 88, 4),
    "hymn on the organ": ([part._replace(channel=0, program=19) for part in HYMN], 88, 4),
    "hymn on the piano": ([part._replace(channel=0, program=0) for part in HYMN], 88, 4),
    "quartet without programs": ([part._replace(program=None) for part in QUARTET], 84, 3),
}
NO_PIANO_SOLOS = [name for name in ARRANGEMENTS if "piano" not in name]


@dataclass
class Rendering:
    """Columns of the played notes, in the order of the written ones."""

    written: Score
    played: Score

    def __post_init__(self):
        def by_key(notes):
            return np.lexsort((notes.onset_q, notes.pitch, notes.track))

        row = by_key(self.played.notes)[np.argsort(by_key(self.written.notes))]
        assert np.array_equal(self.played.notes.pitch[row], self.written.notes.pitch)
        self.onset_s, self.velocity = self.played.onset_s[row], self.played.notes.velocity[row]
        self.end_s = self.onset_s + self.played.duration_s[row]

    def gaps_s(self, track):
        """By written position: the silence between two notes that are written joined."""
        notes = self.written.notes
        own = np.flatnonzero(notes.track == track)
        return {
            notes.end_q[a]: self.onset_s[b] - self.end_s[a]
            for a in own
            for b in own[notes.onset_q[own] == notes.end_q[a]]
        }

    def channels_with(self, controller):
        events = self.played.events
        return set(events.channel[events.is_control(controller)].tolist())


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arrangements")
    paths = {name: write(folder / f"{name}.mid", *about) for name, about in ARRANGEMENTS.items()}
    assert main(["render", *map(str, paths.values()), "-o", str(folder / "out")]) == 0
    return {n: Rendering(load(path), load(folder / "out" / path.name)) for n, path in paths.items()}


def test_with_drums_the_beat_is_steady_and_the_notes_groove(rendered):
    pop = rendered["pop"]
    assert np.array_equal(pop.played.tempo.at_q, pop.written.tempo.at_q)
    assert np.array_equal(pop.played.tempo.quarter_s, pop.written.tempo.quarter_s)
    assert 0.002 < np.abs(pop.onset_s - pop.written.onset_s).max() <= 0.030
    hi_hat = pop.written.is_drum & (pop.written.notes.pitch == 42)
    on_beat = pop.written.notes.onset_q % 1 == 0
    assert pop.velocity[hi_hat & on_beat].min() > pop.velocity[hi_hat & ~on_beat].max()


def test_without_drums_the_tempo_moves(rendered):
    assert np.std(np.log(rendered["quartet"].played.tempo.quarter_s)) > 0.02


@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_only_pianos_are_pedalled(rendered, name):
    assert rendered[name].channels_with(SUSTAIN) == {"pop": {1}, "hymn on the piano": {0}}.get(
        name, set()
    )


@pytest.mark.parametrize("name", NO_PIANO_SOLOS)
def test_legato_lines_have_neither_gaps_nor_overlaps(rendered, name):
    breaths = HYMN_LINE_ENDS_Q if "hymn" in name else ()
    for track in (1, 3, 4) if name == "pop" else (1, 2, 3, 4):
        gaps_s = [gap for at_q, gap in rendered[name].gaps_s(track).items() if at_q not in breaths]
        assert -0.001 <= min(gaps_s) <= max(gaps_s) <= 0.020


@pytest.mark.parametrize("name", ["hymn", "hymn on the organ"])
def test_the_hymn_breathes_at_its_line_ends(rendered, name):
    hymn = rendered[name]
    tempo = hymn.played.tempo
    for at_q in HYMN_LINE_ENDS_Q:
        assert all(0.08 < hymn.gaps_s(track)[at_q] < 0.4 for track in (1, 2, 3, 4))
        usual_s = np.median(np.diff(tempo.seconds(np.arange(at_q - 10, at_q - 1, 2.0))))
        assert tempo.seconds(at_q) - tempo.seconds(at_q - 2) > 1.08 * usual_s


def test_a_piano_joins_a_hymn_and_lifts_the_pedal_to_breathe(rendered):
    hymn = rendered["hymn on the piano"]
    for track in 1, 2, 3, 4:
        for at_q, gap_s in hymn.gaps_s(track).items():
            assert gap_s > 0.08 if at_q in HYMN_LINE_ENDS_Q else gap_s <= 0.020
    events = hymn.played.events
    for at_q in HYMN_LINE_ENDS_Q:
        assert not events.data2[events.is_control(SUSTAIN) & (events.at_q < at_q - 0.5)][-1:].any()


def test_each_track_of_a_channel_has_its_pedal(rendered):
    events = rendered["hymn on the piano"].played.events
    pedals = [events.at_q[events.is_control(SUSTAIN) & (events.track == t)] for t in (1, 2, 3, 4)]
    assert len(pedals[0]) and all(np.array_equal(pedals[0], each) for each in pedals)


@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_the_melody_is_louder_than_the_inner_parts(rendered, name):
    track, velocity = rendered[name].written.notes.track, rendered[name].velocity
    for inner in 2, 3:
        assert velocity[track == 1].mean() > velocity[track == inner].mean() + 5


@pytest.mark.parametrize("name", NO_PIANO_SOLOS)
def test_sustained_instruments_swell_and_fade(rendered, name):
    channels = {"pop": {0, 2}, "hymn on the organ": {0}}.get(name, {0, 1, 2, 3})
    rendering = rendered[name]
    assert rendering.channels_with(EXPRESSION) == channels

    last = np.flatnonzero(rendering.written.notes.track == 1)[-1]
    events = rendering.played.events
    at_s = rendering.played.tempo.seconds(events.at_q)
    during = (at_s >= rendering.onset_s[last] - 0.01) & (at_s < rendering.end_s[last])
    curve = events.data2[events.is_control(EXPRESSION) & (events.channel == 0) & during]
    assert curve.max() - 5 > max(curve[0], curve[-1])
