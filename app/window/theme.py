"""Light and dark. Every colour in the window comes from here."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from ...assets import FOLDER

CHEVRON = (FOLDER / "chevron.svg").as_posix()


@dataclass(frozen=True)
class Theme:
    stage: str
    black_row: str  # behind the black keys
    panel: str
    raised: str
    line: str
    text: str
    dim: str
    accent: str
    on_accent: str
    cool: str
    alarm: str
    heat: str  # unlike any shade of loudness
    # From soft to loud. Lightness changes steadily with it, so it reads without its hues.
    loudness: tuple[str, ...]
    # For voices and degrees: Okabe and Ito's set, which colour-blind eyes can tell apart.
    categories: tuple[str, ...]


DARK = Theme(
    stage="#14161b",
    black_row="#111317",
    panel="#1b1e25",
    raised="#2a2e39",
    line="#2c313c",
    text="#e9e7e2",
    dim="#979daa",
    accent="#f2b550",
    on_accent="#1a1405",
    cool="#7fa8e8",
    alarm="#ff8f70",
    heat="#19c99a",
    loudness=("#3d5fa6", "#8381cf", "#e8906a", "#ffe08a"),
    categories=("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#3d8fd1", "#d55e00", "#cc79a7"),
)
LIGHT = Theme(
    stage="#fdfcf9",
    black_row="#f6f4ef",
    panel="#f1efe9",
    raised="#e0ddd4",
    line="#dbd7cd",
    text="#23252b",
    dim="#62666f",
    accent="#b9500b",
    on_accent="#ffffff",
    cool="#2f66b8",
    alarm="#b3261e",
    heat="#2fc39b",
    loudness=("#8dbbe6", "#7b7fcf", "#b0416e", "#822406"),
    categories=("#e69f00", "#56b4e9", "#009e73", "#c9bd1c", "#0072b2", "#d55e00", "#cc79a7"),
)

STYLE_SHEET = Template("""
QMenuBar { background: $panel; }
QMenuBar::item:selected { background: $raised; }
QMenu { background: $panel; border: 1px solid $dim; padding: 4px; }
QMenu::item { padding: 4px 24px 4px 12px; border-radius: 4px; }
QMenu::item:selected { background: $accent; color: $on_accent; }
QMenu::item:disabled { color: $dim; }
QMenu::separator { height: 1px; background: $line; margin: 4px; }
QToolTip { background: $raised; color: $text; border: 1px solid $line; padding: 4px; }
QLabel[role="dim"] { color: $dim; }
QLabel[role="alarm"] { color: $alarm; }
QFrame[role="rule"] { background: $line; }
QFrame[role="bar"] { background: $stage; border-top: 1px solid $line; }
QFrame[role="card"] { background: $panel; border: 1px solid $dim; border-radius: 9px; }
QComboBox {
    background: $raised; border: 1px solid transparent; border-radius: 6px; padding: 4px 9px;
}
QComboBox { combobox-popup: 0; }
QComboBox QAbstractItemView {
    background: $stage; border: 1px solid $dim; outline: none;
    selection-background-color: $accent; selection-color: $on_accent;
}
QComboBox QAbstractItemView::item { min-height: 20px; }
QComboBox:hover { border-color: $dim; }
QComboBox:focus { border-color: $accent; }
QComboBox::drop-down { border: none; width: 20px; }
QComboBox::down-arrow { image: url("$chevron"); width: 10px; height: 10px; }
QCheckBox::indicator { width: 12px; height: 12px; border: 1px solid $dim; border-radius: 4px; }
QCheckBox::indicator:checked { background: $accent; border-color: $accent; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QPushButton::menu-indicator { image: none; }
QPushButton {
    background: $raised; border: 1px solid transparent; border-radius: 6px; padding: 5px 12px;
}
QPushButton[role="tab"] { background: transparent; color: $dim; padding: 5px 9px; }
QPushButton:hover { color: $text; border-color: $dim; }
QPushButton:checked, QPushButton:pressed { background: $accent; color: $on_accent; }
QPushButton[role="tab"]:checked { background: $raised; color: $text; }
QPushButton:focus { border-color: $accent; outline: none; }
QPushButton:disabled { color: $dim; background: transparent; border-color: $line; }
QProgressBar { background: $raised; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QScrollBar { background: transparent; }
QScrollBar:horizontal { height: 10px; background: $stage; }
QScrollBar:vertical { width: 10px; }
QScrollBar::handle {
    background: $raised; border-radius: 3px; margin: 2px; min-width: 24px; min-height: 24px;
}
QScrollBar::handle:hover { background: $dim; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
""")


def theme() -> Theme:
    """The one in force."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(appearance: str) -> None:
    """Dress the whole application light, dark or as the system is."""
    is_dark_outside = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = is_dark_outside if appearance == "system" else appearance == "dark"
    chosen = DARK if is_dark else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.panel))
    for colour, roles in {
        chosen.text: (role.WindowText, role.Text, role.ButtonText),
        chosen.stage: (role.Base,),
        chosen.dim: (role.PlaceholderText,),
        chosen.accent: (role.Highlight, role.Accent),
        chosen.on_accent: (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tint(chosen.dim, 0.7))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette)
    application.setStyleSheet(STYLE_SHEET.substitute(asdict(chosen), chevron=CHEVRON))


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    """The system's font, so that the user's choice of size is followed."""
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return scaled
