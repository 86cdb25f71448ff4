"""What the window remembers from one day to the next: devices, layout and recent files."""

import os
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..engine.controls import check_range
from ..engine.documents import check_names, expect, read_document, write_document
from ..engine.home import home
from ..engine.realtime.commands import MAX_DELAY_S
from ..engine.sound.choice import INSTRUMENTS, LONGEST_BUFFER_MS, SHORTEST_BUFFER_MS, SoundChoice
from ..engine.sound.curves import CURVES
from ..models.listening.names import DEGREE_SYSTEMS, DegreeSystem
from ..score.errors import naming

APPEARANCES = ("system", "light", "dark")
COLOURINGS = ("loudness", "voice", "degree")
PORT = "port:"  # before a MIDI port's name; with no name, it is our virtual port
MOST_RECENT = 10


@dataclass(frozen=True)
class Settings:
    output: str = "auto"  # one of `INSTRUMENTS`, or a port
    input: str = ""  # a port, or none
    curves: dict[str, str] = field(default_factory=dict)  # the velocity curve, by output
    sound_font: str = ""
    buffer_ms: int = SoundChoice.buffer_ms
    clock: bool = False
    delay_s: float = 0.0
    appearance: str = "system"
    colouring: str = "loudness"
    degree_system: DegreeSystem = "numbers"
    attention: bool = False
    classroom: bool = False
    lanes: bool = True
    drawing: bool = False  # the lanes of K and mood are shown even while they are level
    piano: bool = False
    panel: str = ""
    geometry: str = ""  # as Qt saves it, in hexadecimal
    recent: list[str] = field(default_factory=list)

    @property
    def curve(self) -> str:
        return self.curves.get(self.output, SoundChoice.curve)

    @property
    def sound(self) -> SoundChoice:
        """What plays without a port, and what renders a WAV file."""
        is_port = self.output.startswith(PORT)
        instrument = SoundChoice.instrument if is_port else self.output
        font = Path(self.sound_font) if self.sound_font and instrument != "piano" else None
        curve = self.curves.get(instrument, SoundChoice.curve)
        return SoundChoice(instrument, font, curve, self.buffer_ms)

    def with_recent(self, path: Path) -> list[str]:
        name = str(path.absolute()).encode(errors="replace").decode()  # TOML holds only Unicode
        return list(dict.fromkeys([name, *self.recent]))[:MOST_RECENT]


def settings_path() -> Path:
    return home() / "settings.toml"


def read_settings() -> Settings:
    """Refuses a damaged file. Names that this version does not know are passed over."""
    path = settings_path()
    with naming(path):
        if not os.path.lexists(path):
            return Settings()
        table, defaults = read_document(path), asdict(Settings())
        known = {
            name: expect(name, table[name], type(defaults[name]))
            for name in defaults.keys() & table
        }
        settings = Settings(**known)
        for path_text in settings.recent:
            expect("a recent file", path_text, str)
        choices: list[tuple[str, Collection[str], Collection[str]]] = [
            ("appearance", [settings.appearance], APPEARANCES),
            ("colouring", [settings.colouring], COLOURINGS),
            ("degree system", [settings.degree_system], DEGREE_SYSTEMS),
            (
                "curve",
                [expect("a curve", curve, str) for curve in settings.curves.values()],
                CURVES,
            ),
            ("output", [] if settings.output.startswith(PORT) else [settings.output], INSTRUMENTS),
        ]
        for choice in choices:
            check_names(*choice)
        check_range("buffer_ms", settings.buffer_ms, (SHORTEST_BUFFER_MS, LONGEST_BUFFER_MS))
        check_range("delay_s", settings.delay_s, (0.0, MAX_DELAY_S))
        return settings


def write_settings(settings: Settings) -> None:
    write_document(settings_path(), asdict(settings))
