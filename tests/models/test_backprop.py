import numpy as np

from agogic.models.backprop import Net, train

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
EXCLUSIVE_OR = np.array([[0.0], [1], [1], [0]])


def test_learns_what_no_single_layer_can():
    net = train(CORNERS, EXCLUSIVE_OR, 4, squashed=True)
    assert np.abs(net(CORNERS) - EXCLUSIVE_OR).max() < 0.05


def test_linear_outputs_follow_a_curve_between_the_examples():
    x = np.linspace(-1, 1, 41)[:, None]
    net = train(x[::2], 2 * x[::2] ** 2, 6, batch=8, rate=0.05)
    assert np.abs(net(x) - 2 * x**2).max() < 0.1


def test_a_target_of_no_importance_is_left_out():
    inputs, targets = np.zeros((2, 1)), np.array([[1.0], [100.0]])
    net = train(inputs, targets, 2, importance=np.array([[1.0], [0.0]]))
    assert abs(net(inputs[0])[0] - 1) < 0.01


def test_a_net_survives_as_plain_lists():
    net = train(CORNERS, EXCLUSIVE_OR, 3, squashed=True, epochs=5)
    stored = {name: array.tolist() for name, array in net.arrays("xor_").items()}
    assert np.array_equal(Net.from_arrays(stored, "xor_")(CORNERS), net(CORNERS))
