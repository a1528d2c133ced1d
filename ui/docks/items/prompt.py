"""Shows the server's yes-or-no question over the 3D view, without blocking the game."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from actors.messages.questions import Answer, Question, QuestionsChanged
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.theme import plain_label
from ui.widgets import hbox, vbox

_WIDTH, _MARGIN = 380, 16


class Prompt(QFrame):
    def __init__(self, bus: UiBus, view: QWidget) -> None:
        super().__init__(view)
        self._bus, self._view = bus, view
        self._question: Question | None = None
        self.text = plain_label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.yes, self.no = QPushButton("Yes"), QPushButton("No")
        self.setStyleSheet("Prompt { background: palette(window); border: 2px solid palette(highlight); }")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)

        for button, accept in ((self.yes, True), (self.no, False)):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Or Space, the jump key, could press it.
            button.clicked.connect(lambda _=False, accept=accept: self._answer(accept))
        self.setLayout(vbox((self.text, 1), hbox(None, self.yes, self.no), margins=(14, 12, 14, 12)))
        self.hide()

        view.installEventFilter(self)
        bus.on(QuestionsChanged, lambda message: self._show_question(next(iter(message.questions), None)))
        bus.on(WorldReset, lambda _: self._show_question(None))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._lay_out()
        return False

    def _show_question(self, question: Question | None) -> None:
        self._question = question
        self.text.setText(question.text if question else "")
        self.setVisible(question is not None)
        self._lay_out()
        self.raise_()

    def _answer(self, accept: bool) -> None:
        if self._question:
            self._bus.send(Answer(question=self._question, accept=accept))

    def _lay_out(self) -> None:
        room = self._view.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        width = min(_WIDTH, room.width())
        height = min(self.heightForWidth(width), room.height())
        self.setGeometry(room.center().x() - width // 2, room.top() + (room.height() - height) // 6, width, height)
