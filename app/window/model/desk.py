"""All of the window's state, wired together. Each view is handed this."""

from ....engine.realtime.client import Engine
from .composing import Composer
from .document import Document
from .keyboard import Keyboard
from .notices import Notices
from .player import Player
from .preferences import Preferences
from .present import Present
from .rescue import Rescue
from .steering import Steering
from .worker import Worker


class Desk:
    def __init__(self, engine: Engine) -> None:
        self.notices = Notices()
        self.preferences = Preferences(self.notices)
        self.document = Document(self.notices)
        self.player = Player(engine, self.document, self.preferences, self.notices)
        self.steering = Steering(self.document, self.player)
        self.keyboard = Keyboard(self.document, self.player, self.preferences)
        self.present = Present(self.document, self.player, self.keyboard)
        self.rescue = Rescue(self.document, self.notices)
        self.tasks = Worker()  # exports, learning and composing
        self.tasks.failed.connect(self.notices.report)
        self.composer = Composer(self.document, self.player, self.tasks)

    def close(self) -> None:
        self.player.close()
        self.tasks.close()
        self.document.close()
