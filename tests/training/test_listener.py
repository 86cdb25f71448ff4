import numpy as np
import pytest

from agogic.models.listening import memory_net
from agogic.models.listening.memory_net import LEAK, MemoryNet

torch = pytest.importorskip("torch")

from agogic.training.listener.torch_net import Shape, TorchNet, _Remember  # noqa: E402


@pytest.mark.parametrize(("places", "looks_ahead"), [(12, False), (12, True), (1, True)])
def test_the_two_forward_passes_agree(places, looks_ahead):
    torch.manual_seed(0)
    shared = 3 * (places > 1)
    net = TorchNet(Shape(places, 5, shared, 16, shared, 2, 4, looks_ahead)).eval()
    frames = torch.randn(40, 1, places, 5).bfloat16()
    trained = net(frames, np.zeros((40, 1), bool), net.blank_memories(1))[:, 0].detach().numpy()
    played = MemoryNet(net.arrays())(frames[:, 0].float().numpy())
    assert np.abs(played - trained).max() < 0.05 * trained.std()


def test_the_compiled_gradient_is_autograds():
    torch.manual_seed(0)
    gate, value, slope = (torch.randn(9, 1, 1, 2).bfloat16().requires_grad_() for _ in range(3))
    is_first = np.arange(9)[:, None] == 4
    state = np.array([False, True]), np.ones((1, 2), "f"), np.zeros((1, 2), "f")
    ours = torch.autograd.grad(_Remember.apply(gate, value, is_first, *state), (gate, value), slope)

    share = 0.5 + 0.5 * gate.float() / (1 + gate.float() ** 2).sqrt()
    taken, total = torch.nn.functional.leaky_relu(value.float(), LEAK), 0
    for c, steps in ((0, range(4)), (0, range(4, 9)), (1, range(3, -1, -1)), (1, range(8, 3, -1))):
        memory = 0
        for t in steps:
            memory = memory + share[t, 0, 0, c] * (taken[t, 0, 0, c] - memory)
            total = total + memory * slope[t, 0, 0, c].detach()
    for got, expected in zip(ours, torch.autograd.grad(total, (gate, value)), strict=True):
        assert got.float().numpy() == pytest.approx(expected.float().numpy(), abs=0.02)


def test_a_long_piece_is_heard_in_stretches_that_join(monkeypatch):
    torch.manual_seed(0)
    net = TorchNet(Shape(1, 5, 0, 16, 0, 1, 2, True))
    net.gate_biases.data.fill_(1.0)  # short memories, which the margins cover
    frames = np.random.default_rng(0).normal(size=(250, 1, 5)).astype("f")
    at_once = MemoryNet(net.arrays())(frames)
    monkeypatch.setattr(memory_net, "STRETCH", 60)
    in_stretches = MemoryNet(net.arrays()).over_piece(frames.__getitem__, len(frames))
    assert in_stretches == pytest.approx(at_once, abs=1e-4)
