import numpy as np
import pytest

from agogic.assets import DEMO_PIECES
from agogic.models.attention import long_term

torch = pytest.importorskip("torch")

from agogic.training.melody import examples, fit  # noqa: E402


def test_training_learns_and_the_two_forward_passes_agree(monkeypatch):
    candidates, moments, choice = examples([DEMO_PIECES["Petzold: Minuet in G"]], 200)
    net = fit(candidates, moments, choice, epochs=40)
    monkeypatch.setattr(long_term, "load_weights", lambda name: net.arrays())
    played = long_term.log_odds(candidates.numpy(), moments.numpy())
    assert played == pytest.approx(net(candidates, moments).detach().numpy(), abs=1e-3)
    assert np.mean(played.argmax(axis=1) == choice.numpy()) > 0.5
