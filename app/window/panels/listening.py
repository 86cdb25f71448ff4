"""What the listener hears: key, chord and expectation, with the key lock and the papers' maps."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from ....engine.maps import tonal_maps
from ....engine.suggestion import Suggestion, suggest_style
from ....models.listening.listener import KEYS, LISTENERS
from ....models.listening.names import DEGREE_SYSTEMS, chord_name, key_name
from ....score.analysis import Analysis
from ..model.correcting import lock_key
from ..model.desk import Desk
from ..steerable import spoken
from ..widgets.choice import Choice
from ..widgets.fifths import CircleOfFifths
from ..widgets.layout import button, caption, form, heading, label, row, switch
from ..widgets.map_view import MapView
from .panel import Panel

EXPECTED_SHOWN = 4
ATTENTION_MARKS = (
    "A dot marks a salient note, and a line the attended voice. A dashed box is the note "
    "expected next, and a band under the chords is a returning motif."
)


class ListeningPanel(Panel):
    about = "Key, chord and degrees, with the key lock and the papers' maps"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        document, change = desk.document, desk.preferences.change
        self.key, self.expected = heading(""), label(role="dim")
        self.circle = CircleOfFifths()
        self.circle.clicked.connect(self._toggle_lock)
        keys: dict[int | None, str] = {None: "Follow the music"}
        keys |= {key: f"Lock to {key_name(key)}" for key in range(KEYS)}
        self.lock = Choice("Key lock", keys, partial(lock_key, document))
        self.listener: Choice[str] = Choice(
            "Listener", {}, lambda name: document.edit("Choose Listener", listener=name)
        )
        about = {name: each.about for name, each in LISTENERS.items()}
        self.listener.offer({name: spoken(name) for name in LISTENERS}, about)
        systems = {system: system.capitalize() for system in DEGREE_SYSTEMS}
        self.degrees = Choice("Degree names", systems, lambda system: change(degree_system=system))
        self.classroom = switch("Large degrees for a classroom", lambda on: change(classroom=on))
        self.attention = switch("Mark what draws attention", lambda on: change(attention=on))
        self._marks = caption(ATTENTION_MARKS)
        self._maps = tonal_maps()
        pictures: dict[int | None, str] = {None: "Circle of fifths"}
        pictures |= {index: each.title for index, each in enumerate(self._maps)}
        self.picture: Choice[int | None] = Choice("Picture", {}, lambda _: self.refresh())
        self.picture.offer(pictures)
        self.map, self._map_caption = MapView(), caption()
        self._reason, self.suggested = caption(), button("", self._take_suggestion)
        self._suggestions = WeakKeyDictionary[Analysis, Suggestion | None]()
        self.fill(
            self.key,
            self.circle,
            self.map,
            self._map_caption,
            self.expected,
            form(
                {
                    "Show": self.picture,
                    "Key": self.lock,
                    "Listener": self.listener,
                    "Degrees": self.degrees,
                }
            ),
            self.classroom,
            self.attention,
            self._marks,
            6,
            self._reason,
            row(self.suggested, None),
        )
        self.watch(
            desk.present.changed, document.edited, document.prepared, desk.preferences.changed
        )

    def refresh(self) -> None:
        setup, settings = self.desk.document.setup, self.desk.preferences.now
        moment = self.desk.present.moment
        heard = moment.heard if moment else None
        self.key.setText(self.desk.present.key_in_words)
        self.circle.show_heard(heard, setup.corrections.key_lock)
        expected = []
        if moment and moment.expected_chords is not None:
            likeliest = np.argsort(-moment.expected_chords)[:EXPECTED_SHOWN].tolist()
            expected = [chord_name(i % 12, i // 12, moment.heard.key) for i in likeliest]
        self.expected.setText(f"Chords expected next:   {'   '.join(expected)}" * bool(expected))
        self.lock.show_value(setup.corrections.key_lock)
        self.listener.show_value(setup.listener)
        self.degrees.show_value(settings.degree_system)
        self.classroom.setChecked(settings.classroom)
        self.attention.setChecked(settings.attention)
        self._marks.setVisible(settings.attention)
        self._show_map()
        self._suggest()

    def _show_map(self) -> None:
        index, moment = self.picture.value, self.desk.present.moment
        self.circle.setVisible(index is None)
        for widget in (self.map, self._map_caption):
            widget.setVisible(index is not None)
        if index is not None:
            chosen = self._maps[index]
            lit = (
                chosen.activation(moment.recent_s, moment.recent_pitch) if moment else 0 * chosen.x
            )
            self.map.show_units(chosen.x, chosen.y, chosen.labels, lit)
            self._map_caption.setText(chosen.caption)

    def _suggestion(self) -> Suggestion | None:
        plan = self.desk.document.plan
        if plan is None or not plan.analysis.attention:
            return None
        if plan.analysis not in self._suggestions:
            self._suggestions[plan.analysis] = suggest_style(plan.score, plan.analysis)
        return self._suggestions[plan.analysis]

    def _suggest(self) -> None:
        hint = self._suggestion()
        is_new = hint is not None and hint.style != self.desk.document.setup.style
        self._reason.setText(hint.reason if hint else "")
        self.suggested.setText(f"Try the {hint.style} style" if hint else "No style to suggest")
        self.suggested.setVisible(is_new)

    def _take_suggestion(self) -> None:
        if hint := self._suggestion():
            self.desk.document.edit("Choose Style", style=hint.style)

    def _toggle_lock(self, key: int) -> None:
        document = self.desk.document
        lock_key(document, None if document.setup.corrections.key_lock == key else key)
