"""Unsaved work is kept on disk as it is made, so that it outlives a crash or a kill."""

from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from PySide6.QtCore import QLockFile, QObject, QTimer

from ....engine.home import home
from ....engine.setups import SETUP_SUFFIX, save_setup
from ....score.errors import Refusal
from .document import Document
from .notices import Notices

KEEP_EVERY_MS = 1000


class Rescue(QObject):
    def __init__(self, document: Document, notices: Notices) -> None:
        super().__init__()
        self._document, self._notices = document, notices
        self._path = home() / "unsaved" / f"{token_hex(6)}{SETUP_SUFFIX}"
        self._lock = _lock_of(self._path)
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=KEEP_EVERY_MS)
        self._timer.timeout.connect(self.keep)
        document.edited.connect(self._keep_soon)
        document.saved.connect(self._keep_soon)

    def orphan(self) -> Path | None:
        """The latest work left by a window that is no longer running."""
        with suppress(OSError):
            kept = self._path.parent.glob(f"[!.]*{SETUP_SUFFIX}")
            newest_first = sorted(kept, key=lambda path: -path.stat().st_mtime)
            return next((path for path in newest_first if _lock_of(path).tryLock(0)), None)
        return None

    def adopt(self, orphan: Path) -> None:
        """Call this once the orphan is open: it becomes this window's unsaved work."""
        self._document.mark_unsaved()
        if self.keep():
            orphan.unlink(missing_ok=True)

    def keep(self) -> bool:
        if not self._document.is_modified:
            self.close()
            return True
        try:
            save_setup(self._document.setup, self._path)
        except Refusal as refusal:
            if not self._has_warned:
                self._notices.warn(f"No spare copy of your work can be kept. {refusal}")
            self._has_warned = True
            return False
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        return True

    def close(self) -> None:
        self._timer.stop()
        with suppress(OSError):
            self._path.unlink()
        self._lock.unlock()

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is
    return lock
