"""When each place in a piece comes round."""

from typing import Protocol

from .playhead import Playhead


class Pace(Protocol):
    def start(self, now_s: float) -> None:
        """The playhead was put somewhere, and sets out from there."""

    def carry_on(self, now_s: float) -> None:
        """The playhead has another schedule from here on."""

    def time_of(self, position_q: float) -> float:
        """Infinite where that is not known yet."""

    def position_at(self, now_s: float) -> float: ...


class OwnPace:
    """The performance's own tempo map. All times come from one origin, so nothing drifts."""

    def __init__(self, head: Playhead) -> None:
        self._head, self._origin_s = head, 0.0

    def start(self, now_s: float) -> None:
        self._origin_s = now_s - self._head.schedule.seconds(self._head.position_q)

    carry_on = start

    def time_of(self, position_q: float) -> float:
        return self._origin_s + self._head.schedule.seconds(position_q)

    def position_at(self, now_s: float) -> float:
        return float(self._head.schedule.tempo.quarters(now_s - self._origin_s))
