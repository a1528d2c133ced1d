"""The connect dialog, which switches between its pages. It is not modal, so the game goes on behind it."""

from pydantic import BaseModel
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from actors.messages.lobby import CharactersListed, CreateCharacter
from actors.messages.session import Phase
from actors.messages.shell import Disconnect, Reconnecting
from ui.bus import Send
from ui.connecting.characters import CharactersPage
from ui.connecting.creation import CreationPage
from ui.connecting.servers import ServersPage
from ui.settings import Settings
from ui.theme import plain_label


class WaitingPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = plain_label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cancel = QPushButton("Cancel")
        bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        bar.setFixedSize(260, 8)
        column = QVBoxLayout(self)
        column.setSpacing(16)
        column.addStretch()
        column.addWidget(self.text)
        for widget in (bar, self.cancel):
            column.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()


class ConnectDialog(QDialog):
    def __init__(self, window: QWidget, send: Send, settings: Settings) -> None:
        super().__init__(window)
        self.setWindowTitle("Connect")
        self._window, self._send = window, send
        self._creating = False
        self._problem = ""
        """Why the client is reconnecting. It stays on screen, for a player who was away."""
        self.servers = ServersPage(settings, send, self._request)
        self.characters = CharactersPage(self._request)
        self.creation = CreationPage(self._request)
        self.waiting = WaitingPage()
        self._pages = QStackedLayout(self)
        for page in (self.servers, self.characters, self.creation, self.waiting):
            self._pages.addWidget(page)
            page.setContentsMargins(8, 6, 8, 6)
            for button in page.findChildren(QPushButton):
                button.setAutoDefault(False)
        self.characters.new.clicked.connect(lambda: self._show_page(self.creation, self.creation.name))
        self.creation.back.clicked.connect(lambda: self._show_page(self.characters, self.characters.names))
        for button in (self.characters.leave, self.waiting.cancel):
            button.clicked.connect(lambda: self._request(Disconnect()))
        self.resize(800, 540)

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    def choose_server(self, problem: str = "") -> None:
        self.servers.problem.setText(problem)
        self._show_page(self.servers, self.servers.first_field)

    def choose_character(self, listed: CharactersListed) -> None:
        self.characters.show_list(listed)
        creation_refused = self._creating and bool(listed.refusal)
        self.creation.problem.setText(listed.refusal if creation_refused else "")
        if not creation_refused:
            self.creation.name.clear()
        if creation_refused or not (listed.characters or listed.refusal):
            self._show_page(self.creation, self.creation.name)
        else:
            self._show_page(self.characters, self.characters.names)

    def show_reconnecting(self, message: Reconnecting) -> None:
        self._problem = message.problem
        self.show_waiting(f"Trying again in {message.seconds:.0f} s…")

    def show_waiting(self, text: str) -> None:
        self.waiting.text.setText(f"{self._problem}\n\n{text}".lstrip())
        self._show_page(self.waiting, self.waiting)

    def on_phase_changed(self, phase: Phase) -> None:
        if not self.isVisible() or self.page is self.servers:
            return
        if phase in (Phase.IN_WORLD, Phase.REPLAYING):
            self._problem = ""
            self.hide()
            self._window.activateWindow()
        elif phase not in (Phase.AT_LIST, Phase.CLOSED):
            self.show_waiting(f"{phase}…")

    def reject(self) -> None:
        """Goes back one step, as for Esc. At the character list there is no earlier step, so it disconnects."""
        if self.page is self.creation:
            self.creation.back.click()
        elif self.page is self.characters and self.characters.confirmation.isVisible():
            self.characters.update_controls()
        elif self.page is self.characters:
            self._request(Disconnect())
        else:
            super().reject()

    def _request(self, request: BaseModel) -> None:
        self._creating, self._problem = isinstance(request, CreateCharacter), ""
        self.show_waiting("Waiting for the server…")
        self._send(request)

    def _show_page(self, page: QWidget, focus: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        if not self.isVisible():
            self.show()
            self.activateWindow()
        focus.setFocus()
