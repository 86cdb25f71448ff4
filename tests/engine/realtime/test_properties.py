"""Random scores, styles and movements of the controls, on a fake clock."""

from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.engine import mix, prepare
from agogic.engine.realtime import commands as c
from agogic.engine.realtime.hands import is_release, is_strike
from agogic.score import save
from support.midi import timed_messages
from support.rig import Rig
from support.scores import controls, scores

styles = st.sampled_from(["pianist", "rules", "padova", "romantic"])
gaps = st.sampled_from([0.0, 0.003, 0.05, 0.25, 0.5, 1.7])
places = st.integers(0, 120).map(lambda sixteenths: sixteenths / 4) | st.floats(0, 30)
moves = st.one_of(
    controls(),
    st.sampled_from([c.Play(), c.Play(), c.Pause(), c.Stop(), c.Panic(), c.Tap(), c.Tap(), "port"]),
    st.builds(c.Seek, places),
    st.builds(c.SetLoop, st.none() | st.tuples(places, places)),
    st.builds(c.SetMode, st.sampled_from(c.Mode)),
    st.builds(c.SendClock, st.booleans()),
)


def by_key(messages, kind):
    found = defaultdict(list)
    for time_s, message in messages:
        if kind(message):
            found[message[0] & 15, message[1]].append((time_s, message[2]))
    return found


def assert_sound(rig):
    """Values are in range, no key is released before it is struck, and nothing is left down."""
    down = Counter()
    for _, message in rig.sent:
        assert message[0] >= 0x80 and all(value < 0x80 for value in message[1:])
        if message[0] < 0xA0:
            key = message[0] & 15, message[1]
            down[key] += is_strike(message) - is_release(message)
            assert down[key] >= 0
    assert not rig.left_down


@given(scores(), styles, controls())
def test_what_is_played_is_what_is_exported(tmp_path_factory, score, style, moved):
    performance = mix(prepare(score, style), moved)
    path = tmp_path_factory.getbasetemp() / "exported.mid"
    save(performance, path)
    exported = [(t, bytes(m.bytes())) for t, m in timed_messages(path) if not m.is_meta]
    played = Rig().cue(performance).do(c.Play()).wait().sent
    letting_go = played[len(exported) :]
    assert not any(is_strike(message) or is_release(message) for _, message in letting_go)
    in_order = [
        sorted(each, key=lambda row: row[1]) for each in (played[: len(exported)], exported)
    ]
    assert [row[1] for row in in_order[0]] == [row[1] for row in in_order[1]]
    assert [row[0] for row in in_order[0]] == pytest.approx([r[0] for r in in_order[1]], abs=0.001)


@given(scores(), styles, st.lists(st.tuples(gaps, controls() | st.none()), max_size=12))
def test_moving_controls_and_pausing_lose_and_double_no_note(score, style, steps):
    plan = prepare(score, style)
    rig = Rig(score).do(c.Play())
    for gap_s, moved in steps:
        if not rig.wait(gap_s).core.playing:
            break
        before_q = rig.position_q
        if moved is None:
            rig.do(c.Pause()).wait(1.0).do(c.Play())
        else:
            rig.cue(mix(plan, moved))
        assert not rig.core.playing or rig.position_q == pytest.approx(before_q, abs=1e-6)
    assert_sound(rig.wait())
    struck = {key: len(each) for key, each in by_key(rig.sent, is_strike).items()}
    assert struck == Counter(zip(score.notes.channel, score.notes.pitch, strict=True))


@given(scores(), styles, gaps, controls(), controls())
def test_after_a_move_the_rest_is_played_as_exported(score, style, gap_s, first, second):
    plan = prepare(score, style)
    rig, after = Rig().cue(mix(plan, first)).do(c.Play()).wait(gap_s), mix(plan, second)
    if not rig.core.playing:
        return
    here_q = rig.position_q
    played = by_key(rig.cue(after).wait().sent, is_strike)
    for note in (score.notes.onset_q > here_q + 0.5).nonzero()[0]:
        due_s = gap_s + after.onset_s[note] - after.tempo.seconds(here_q)
        strike = (pytest.approx(due_s, abs=0.001), after.velocity[note])
        assert strike in played[score.notes.channel[note], score.notes.pitch[note]]


@given(scores(), styles, st.lists(st.tuples(gaps, moves), min_size=8, max_size=30))
def test_no_sequence_of_commands_leaves_anything_down(score, style, steps):
    plan = prepare(score, style)
    rig = Rig(score).do(c.Play())
    for gap_s, move in steps:
        rig.wait(gap_s)
        if move == "port":
            rig.core.leave_instrument(rig.now_s)
            rig.sent += rig.core.take()
            assert_sound(rig)
        elif isinstance(move, c.Command):
            rig.do(move)
        else:
            rig.cue(mix(plan, move))
        if not rig.core.playing:
            assert_sound(rig)
    assert_sound(rig.do(c.Pause()))


@given(scores(), st.sampled_from(["beat", "chord"]), st.lists(gaps, min_size=1), controls())
def test_any_tapping_plays_every_note_once(score, mode, taps, moved):
    plan = prepare(score)
    rig = Rig(score, c.Mode(mode)).do(c.Tap())
    for i in range(2000):
        if not rig.wait(0.03 + taps[i % len(taps)]).core.playing:
            break
        if i == 3 and not rig.cue(mix(plan, moved)).core.playing:
            break
        rig.do(c.Tap())
        if not rig.core.playing:
            break
    assert not rig.core.playing
    assert len(rig.strikes) == len(score.notes)
    assert_sound(rig)
