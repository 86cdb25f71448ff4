"""The default listener, note by note."""

import numpy as np

from ..weights import load_weights
from .listener import Heard
from .live_frames import INPUTS, PEDAL, RELEASE, STRIKE, blank_state, forget, hear
from .memory_net import MemoryNet
from .outputs import MODES, PHRASE_END, QUALITIES, ROOT
from .steady import SteadyKey

SMOOTHING, LEAD, SETTLING_NOTES = 0.6, 0.32, 32  # see `SteadyKey`
ENDING_LOGIT = -0.85  # a probability of 0.3
FRESH_START_S = 20.0  # after so long a silence, another piece begins


class DefaultListener:
    def __init__(self) -> None:
        self._net = MemoryNet(load_weights("listener_live"))
        self._state = blank_state()
        self._frames = np.zeros((1, 12, INPUTS), np.float32)
        self._frame = self._frames[0]
        self._outputs = self._net(self._frames)[0]  # compiles now, not at the first note
        self.pedal(0.0, False)
        self._steady = SteadyKey(SMOOTHING, LEAD, SETTLING_NOTES)
        self._struck_s = -np.inf
        self._locked: int | None = None

    def note_on(self, time_s: float, pitch: int, velocity: int) -> Heard:
        if time_s - self._struck_s > FRESH_START_S:
            self._start_afresh()
        self._struck_s = time_s
        hear(float(time_s), STRIKE, int(pitch), *self._state, self._frame)
        self._outputs = outputs = self._net(self._frames)[0]

        logits = outputs[:, MODES].T.ravel()
        probabilities = np.exp(logits - logits[logits.argmax()])
        probabilities /= probabilities.sum()
        key = self._steady.follow(probabilities)
        root = int(outputs[:, ROOT].argmax())
        quality = int(outputs[root, QUALITIES].argmax())
        heard = Heard(key, float(probabilities[key]), probabilities, root, quality)
        return heard.locked(self._locked)

    def note_off(self, time_s: float, pitch: int) -> None:
        hear(float(time_s), RELEASE, int(pitch), *self._state, self._frame)

    def pedal(self, time_s: float, down: bool) -> None:
        hear(float(time_s), PEDAL, int(down), *self._state, self._frame)

    def lock(self, key: int | None) -> None:
        self._locked = key

    @property
    def ends_phrase(self) -> bool:
        """Whether the latest note sounded like the end of a phrase, before its length is known."""
        return bool(self._outputs[:, PHRASE_END].sum() > 12 * ENDING_LOGIT)

    def _start_afresh(self) -> None:
        self._net.forget()
        self._steady = SteadyKey(SMOOTHING, LEAD, SETTLING_NOTES)
        forget(*self._state)
