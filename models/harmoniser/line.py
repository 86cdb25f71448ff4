"""Writing the whole missing voice, with all of the other three in view."""

from collections.abc import Callable

import numpy as np

from ...score.arrays import Floats, Ints
from .features import Scene, Task
from .net import Weights, next_pitch
from .voices import REST, compass, middle, parallels

CHUNK_STEPS = 256
FLUENCY = 0.15  # the weight of a move's log probability against a step's chance of being right
PARALLEL_COST = 3.0


def write_line(
    weights: Weights, others: Ints, voice: int, progress: Callable[[float], None]
) -> tuple[Ints, Floats]:
    """The pitch at each step, and [step, pitch of the compass] how likely each one was.

    The net gives the chance of every move at every step, which makes a Markov chain. The line is
    the path through it that is most often right, among those that flow and keep clear of parallels.
    """
    pitches = compass(voice)
    roll = np.c_[others, np.full(len(others), REST)]
    moves = np.empty((len(others), len(pitches), len(pitches)), np.float32)  # [step, from, to]
    for start in range(0, len(others), CHUNK_STEPS):
        progress(start / len(others))
        steps = np.arange(start, min(start + CHUNK_STEPS, len(others)))
        scene = Scene.of(roll, steps, voice, Task.WHOLE_PIECE)
        for i, pitch in enumerate(pitches):
            moves[steps, i] = next_pitch(weights, scene, np.full(len(steps), pitch))
    silent = others.max(1) == REST
    moves[silent] = np.eye(len(pitches)) + 1e-9  # it rests with the others, and goes on from there

    likely = np.empty(moves.shape[:2], np.float32)
    came_from = np.empty(moves.shape[:2], np.int8)
    chance = (pitches == middle(voice)).astype(np.float32)
    worth = np.where(chance > 0, 0.0, -np.inf)
    for step, move in enumerate(moves):
        likely[step] = chance = chance @ move / chance.sum()
        ways = worth[:, None] + FLUENCY * np.log(move)
        if step and (others[step] != others[step - 1]).any():
            faults = parallels(pitches[:, None], pitches, others[step - 1], others[step])
            ways -= PARALLEL_COST * faults.any(-1)
        came_from[step], worth = ways.argmax(0), ways.max(0) + chance

    line, index = np.empty(len(others), np.int64), worth.argmax()
    for step in reversed(range(len(others))):
        line[step], index = pitches[index], came_from[step, index]
    return np.where(silent, REST, line), likely * ~silent[:, None]
