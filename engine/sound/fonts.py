"""Finding the best General MIDI SoundFont that is installed."""

import os
import sys
from pathlib import Path

from ..home import home

# Parts of file names, best first. Other fonts may hold only one instrument, so must be named.
KNOWN_FONTS = (
    "musescore_general_full",
    "musescore_general_hq",
    "ms basic",
    "musescore_general",
    "generaluser",
    "fluidr3_gm",
    "fluidr3mono_gm",
    "timgm6mb",
    "default-gm",
)
# Where packages of fonts, and MuseScore, put theirs: (root, pattern).
LINUX_FOLDERS = [
    ("/usr/share", "sounds/sf[23]"),
    ("/usr/share", "soundfonts"),
    ("/usr/share", "mscore*/sound"),
    ("/usr/local/share", "soundfonts"),
    ("~", ".local/share/soundfonts"),
]
MAC_FOLDERS = [
    ("/Applications", "MuseScore*.app/Contents/Resources/sound"),
    ("/Library", "Audio/Sounds/Banks"),
    ("~", "Library/Audio/Sounds/Banks"),
    ("/opt/homebrew/share", "soundfonts"),
    ("/usr/local/share", "soundfonts"),
]
WINDOWS_FOLDERS = [
    ("%ProgramFiles%", "MuseScore*/sound"),
    ("%ProgramData%", "soundfonts"),
    ("%SystemDrive%/", "soundfonts"),
]
FOLDERS = {"darwin": MAC_FOLDERS, "win32": WINDOWS_FOLDERS}.get(sys.platform, LINUX_FOLDERS)


def own_folder() -> Path:
    """A font put here is preferred to all others, whatever its name."""
    return home() / "soundfonts"


def best_font() -> Path | None:
    installed = [
        font
        for root, pattern in FOLDERS
        for folder in Path(os.path.expandvars(root)).expanduser().glob(pattern)
        for font in _fonts_in(folder)
    ]
    known = [font for name in KNOWN_FONTS for font in installed if name in font.stem.lower()]
    return next(iter(_fonts_in(own_folder()) + known), None)


def _fonts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.[sS][fF][23]") if path.is_file())
