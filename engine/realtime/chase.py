"""Bringing an instrument's settings to what they are at some place in a piece."""

import numpy as np

from ...score.arrays import Bools, Floats, Ints, take_rows
from ...score.events import BANK, BEND, CONTROL, EXPRESSION, META, PRESSURE, PROGRAM, SYSEX, Events
from .hands import ALL_SOUND_OFF, PEDALS, RESET_CONTROLLERS

BANK_FINE, DATA, DATA_FINE, INCREMENT, DECREMENT = 32, 6, 38, 96, 97
NRPN_FINE, NRPN, RPN_FINE, RPN = 98, 99, 100, 101
CHOOSERS = (BANK, BANK_FINE, NRPN_FINE, NRPN, RPN_FINE, RPN)
# General MIDI's values at power-on. Other controllers have none that every instrument shares.
AT_REST = {1: 0, 7: 100, 10: 64, EXPRESSION: 127, 65: 0, 91: 40, 93: 0} | dict.fromkeys(PEDALS, 0)
AT_REST |= {BANK: 0, BANK_FINE: 0} | dict.fromkeys(range(71, 79), 64)
RPNS_AT_REST = {0: 2, 1: 64, 2: 64}  # bend range, fine tuning and coarse tuning


class Chase:
    """Slow to make and quick to ask, so it is made away from the thread that plays."""

    def __init__(self, events: Events) -> None:
        self._sysex = take_rows(events, (events.status >= SYSEX) & (events.status != META))
        is_setting = np.isin(events.kind, (CONTROL, PROGRAM, PRESSURE, BEND))
        is_mode = (events.kind == CONTROL) & (events.data1 >= ALL_SOUND_OFF)
        kept = is_setting & (~is_mode | (events.data1 == RESET_CONTROLLERS))
        self._events = events = take_rows(events, kept)
        is_data = events.is_control(DATA, DATA_FINE, INCREMENT, DECREMENT)
        self._parameter = np.where(is_data, _parameter_chosen(events), -1)
        controller = np.where(events.kind == CONTROL, events.data1, 0)
        setting = (self._parameter + 1) << 16 | events.status << 8 | controller
        order = np.argsort(setting, kind="stable")
        same = np.diff(setting[order]) == 0
        self._until_q = np.full(len(events), np.inf)
        self._until_q[order[:-1][same]] = events.at_q[order[1:][same]]
        self._first = np.sort(np.delete(order, np.flatnonzero(same) + 1))
        _keep_choosers(events, self._until_q, is_data | (events.kind == PROGRAM))

    def in_force(self, position_q: float) -> list[bytes]:
        """What came before a place and still holds there, in its first order."""
        past = np.searchsorted(self._events.at_q, position_q)
        rows = np.flatnonzero(self._until_q[:past] >= position_q)
        return [self._events.message(i) for i in rows.tolist()]

    def undone(self, from_q: float, to_q: float) -> list[bytes]:
        """What puts back at rest the settings that are first made between two places."""
        rows = self._first[_between(self._events.at_q[self._first], from_q, to_q)]
        messages = [m for i in rows for m in _at_rest(self._events.message(i), self._parameter[i])]
        return sorted(messages, key=lambda m: m[0] & 0xF0 == PROGRAM)  # a bank before its program

    def sysex(self, from_q: float, to_q: float) -> list[bytes]:
        rows = np.flatnonzero(_between(self._sysex.at_q, from_q, to_q))
        return [self._sysex.message(i) for i in rows.tolist()]


def _between(at_q: Floats, from_q: float, to_q: float) -> Bools:
    return (at_q >= from_q) & (at_q < to_q)


def _latest(events: Events, controller: int) -> Ints:
    """For each event, the row of its channel's latest such controller, or -1."""
    latest, found, channel = np.full(len(events), -1), events.is_control(controller), events.channel
    for each in np.unique(channel[found]):
        rows = np.flatnonzero(channel == each)
        latest[rows] = np.maximum.accumulate(np.where(found[rows], rows, -1))
    return latest


def _parameter_chosen(events: Events) -> Ints:
    """The number of the RPN that data entry would set at each event; an NRPN's is 2**14 more."""
    value = np.r_[events.data2, 127]
    nrpn_fine, nrpn, rpn_fine, rpn = (_latest(events, c) for c in (NRPN_FINE, NRPN, RPN_FINE, RPN))
    chosen: Ints = np.where(
        np.maximum(nrpn, nrpn_fine) > np.maximum(rpn, rpn_fine),
        1 << 14 | value[nrpn] << 7 | value[nrpn_fine],
        value[rpn] << 7 | value[rpn_fine],
    )
    return chosen


def _keep_choosers(events: Events, until_q: Floats, dependent: Bools) -> None:
    """A bank or a parameter number is needed for as long as what it chose for."""
    for controller in CHOOSERS if dependent.any() else ():
        chooser = _latest(events, controller)
        chosen = dependent & (chooser >= 0)
        np.maximum.at(until_q, chooser[chosen], until_q[chosen])


def _at_rest(message: bytes, parameter: int) -> list[bytes]:
    status, kind = message[0], message[0] & 0xF0
    if kind != CONTROL:
        return [bytes((status, 0, 64) if kind == BEND else (status, 0))]
    controller = message[1]
    if parameter in RPNS_AT_REST:
        value = RPNS_AT_REST[parameter] if controller == DATA else 0
        steps = [(RPN, 0), (RPN_FINE, parameter), (controller, value), (RPN, 127), (RPN_FINE, 127)]
        return [bytes((status, *step)) for step in steps if controller in (DATA, DATA_FINE)]
    return [bytes((status, controller, AT_REST[controller]))] if controller in AT_REST else []
