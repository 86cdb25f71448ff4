"""What the net is told. Every pitch is an interval from the missing voice's last, so no key is."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from ...score.arrays import Floats, Ints
from .voices import REST, STEPS_PER_QUARTER, middle

BEHIND, AHEAD = 64, 32  # steps in view
GLANCES = BEHIND + np.array([0, -1, -2, -4, -6, -8, -12, 1, 2, 4, 6, 8, 12])
OWN_GLANCES = BEHIND + np.array([-1, -2, -3, -4, -6, -8, -12, -16])
_OFFSETS = np.arange(-BEHIND, AHEAD + 1)
# How much each step in view counts in the sums of pitch classes, which stand in for a key.
MEMORIES = np.array(
    [
        np.exp(-np.abs(_OFFSETS) / steps) * side / steps
        for steps, side in (
            (8, _OFFSETS <= 0),
            (40, _OFFSETS <= 0),
            (4, _OFFSETS > 0),
            (20, _OFFSETS > 0),
        )
    ],
    np.float32,
)
AGES = np.array([1, 2, 3, 4, 6, 8, 12])
WIDEST_SPACING = 26
OTHERS, OWN = slice(0, 3), 3


class Task(IntEnum):
    NEXT_STEP = 0  # all four voices so far, and three of this step
    WHOLE_PIECE = 1  # three voices behind and ahead, and only the last pitch of the fourth
    LIVE = 2  # as NEXT_STEP, but a step is a change of keys, so there is no metre


@dataclass(frozen=True, eq=False)
class Scene:
    """The surroundings of some steps, before a last pitch is chosen to measure them from."""

    voice: int
    pitches: Ints  # [step, glance]
    classes: Floats  # [step, group, 12]
    rhythm: Floats  # [step, column]

    @classmethod
    def of(cls, roll: Ints, steps: Ints, voice: int, task: Task) -> Self:
        """The columns of `roll` are the three other voices from the top, then the missing one."""
        at = steps[:, None] + _OFFSETS
        view = roll[np.clip(at, 0, len(roll) - 1)] * ((at >= 0) & (at < len(roll)))[..., None]
        view[:, BEHIND:, OWN] = REST
        if task == Task.WHOLE_PIECE:
            view[:, :, OWN] = REST
        else:
            view[:, BEHIND + 1 :] = REST

        count = len(steps)
        pitches = np.hstack(
            (view[:, GLANCES, OTHERS].reshape(count, -1), view[:, OWN_GLANCES, OWN])
        )
        sounding = _CLASSES[view[:, :, 0]] + _CLASSES[view[:, :, 1]] + _CLASSES[view[:, :, 2]]
        sums = (MEMORIES @ sounding, 3 * MEMORIES[:2] @ _CLASSES[view[:, :, OWN]])
        classes = np.hstack((_CLASSES[pitches], np.minimum(sounding[:, GLANCES], 1), *sums))

        others = view[:, :, OTHERS]
        runs = (others[:, BEHIND::-1], others[:, BEHIND:], view[:, BEHIND - 1 :: -1, OWN, None])
        lengths = np.hstack([(run[:, :13] == run[:, :1]).cumprod(1).sum(1) for run in runs])
        rhythm = np.hstack(
            (
                (lengths[..., None] > AGES).reshape(count, -1),
                np.eye(STEPS_PER_QUARTER)[steps % STEPS_PER_QUARTER] * (task != Task.LIVE),
                np.broadcast_to(np.r_[np.eye(4)[voice], np.eye(len(Task))[task]], (count, 7)),
            ),
            dtype=np.float32,
        )
        return cls(voice, pitches, classes, rhythm)

    def seen_from(self, last_pitch: Ints) -> Floats:
        """The net's inputs, a row a step."""
        count = len(last_pitch)
        above = np.where(self.pitches > REST, self.pitches - last_pitch[:, None], 0)
        turned = (np.arange(12) + last_pitch[:, None, None]) % 12
        spacing = np.clip(above[:, :3, None], -WIDEST_SPACING, WIDEST_SPACING)
        return np.hstack(
            (
                np.take_along_axis(self.classes, turned, 2).reshape(count, -1),
                (spacing == np.arange(-WIDEST_SPACING, WIDEST_SPACING + 1)).reshape(count, -1),
                above / 12,
                (last_pitch[:, None] - middle(self.voice)) / 4,  # a singer knows high from low
                self.rhythm,
            ),
            dtype=np.float32,
        )


def last_pitches(line: Ints, voice: int) -> Ints:
    """The last pitch sung before each step; the middle of the range until there is one."""
    sung = np.r_[middle(voice), line[:-1]]
    found: Ints = sung[np.maximum.accumulate(np.arange(len(sung)) * (sung > REST))]
    return found


_CLASSES = np.eye(12, dtype=np.float32)[np.arange(128) % 12] * (np.arange(128) > REST)[:, None]
