import numpy as np
import pytest

from agogic.assets import DEMO_PIECES
from agogic.models.pianist.answers import Ensemble, named
from agogic.models.pianist.inputs import Inputs, column_names
from agogic.score import load
from agogic.training.pianist.targets import Playing, Targets
from agogic.training.pianist.variants import in_other_values
from agogic.training.pianists_measures import ASPECTS, Sheet, curves, deviation, judge

torch = pytest.importorskip("torch")

from agogic.training.pianist import fitting  # noqa: E402
from agogic.training.pianist.__main__ import read  # noqa: E402
from agogic.training.pianist.loss import tempo_curves  # noqa: E402
from agogic.training.pianist.model import Batch, PianistNet, as_arrays  # noqa: E402


class Demo:
    """A piece with one made-up take: high notes loud, and long notes longer."""

    def __init__(self):
        self.plain = score = max(map(load, DEMO_PIECES.values()), key=lambda s: len(s.onsets))
        notes, onsets = score.notes, score.onsets
        self.sheet = Sheet(list(range(len(notes))), notes.pitch, notes.onset_q, notes.duration_q)
        gap_s = np.diff(onsets.at_s)
        self.stretch = 0.3 * np.log(gap_s / np.median(gap_s)) + 0.1 * np.sin(onsets.at_q[:-1])
        at_s = np.r_[0, np.cumsum(gap_s * np.exp(self.stretch))][onsets.of_note]
        self.played = np.c_[at_s, np.sqrt(score.duration_s) / 3, notes.pitch, notes.pitch % 2 * 127]
        self.curves = curves(self.sheet, self.played)

    def rows_of(self, score):
        return np.arange(len(score.notes))

    def example(self, score):
        outline, described = read(score)
        names = column_names(described.notes), column_names(described.onsets)
        centred = self.curves | {"dynamics": self.played[:, 2] - self.played[:, 2].mean()}
        sizes = {aspect: max(deviation(self.curves[aspect]), 0.01) for aspect in ASPECTS}
        never = np.zeros(len(score.onsets))
        playing = Playing(centred, sizes, np.ones(len(score.notes)), never, never)
        targets = Targets.of(self, playing, self.plain, outline)
        return fitting.Example(Inputs.of(outline, described, *names), targets, 1.0), names


@pytest.fixture(scope="module")
def demo():
    return Demo()


def test_the_numpy_net_answers_as_the_torch_net_does(demo):
    example, names = demo.example(demo.plain)
    torch.manual_seed(0)
    net = PianistNet(len(names[0]), len(names[1]), 16, 12, (0.1, 0.1)).half().float().eval()
    with torch.no_grad():
        expected = named(*(answer.numpy() for answer in net(Batch.of([example.inputs]))))
    answers = Ensemble.from_arrays(as_arrays([net, net], names)).answer(example.inputs)
    for name, values in expected.items():
        assert answers[name] == pytest.approx(values, abs=2e-4), name


@pytest.mark.parametrize("values", [1.0, 2.0])
def test_the_loss_sees_the_timing_that_the_scorer_sees(demo, values):
    targets = demo.example(in_other_values(demo.plain, values))[0].targets
    stretch = torch.tensor(np.r_[demo.stretch, 0.0], dtype=torch.float32)
    found = tempo_curves(stretch, [(targets, slice(0, len(stretch)), slice(0, 0))])
    ours, theirs, _ = found["timing"]
    assert ours[:-1].numpy() == pytest.approx(theirs[:-1].numpy(), abs=2e-3)
    ours, theirs, _ = found["rubato"]
    assert np.corrcoef(ours, theirs)[0, 1] > 0.95  # the scorer also takes out a running median


def test_a_little_training_learns_a_plain_habit(demo):
    example, names = demo.example(demo.plain)
    recipe = fitting.Recipe(width=16, memory=8, steps=40, passages=2, passage_onsets=32)
    net = fitting.fit([example], names, recipe, seed=0)
    answers = Ensemble.from_arrays(as_arrays([net], names)).answer(example.inputs)
    assert np.corrcoef(answers["dynamics"], demo.plain.notes.pitch)[0, 1] > 0.85


def test_a_take_scores_one_against_itself_and_nothing_with_notes_missing(demo):
    assert judge(demo.sheet, [demo.curves], demo.played)["rubato"] == pytest.approx(1)
    holed = demo.played.copy()
    holed[::5] = np.nan
    assert judge(demo.sheet, [demo.curves], holed)["rubato"] == 0
