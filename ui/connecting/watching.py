"""The dialog that starts the proxy, and says what to type into the other client's launcher."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from actors.messages.proxy import MAX_DELAY, WatchClient
from ui.bus import Send
from ui.connecting.parts import paragraph
from ui.theme import Tone, wrapping_label
from ui.widgets import vbox

_WIDTH = 480
_INTRODUCTION = (
    "acdream passes another client's traffic on to its server, unchanged, and shows its play as it happens."
    " The client can be the original one, a bot, or several at once."
)


class WatchDialog(QDialog):
    def __init__(self, window: QWidget, send: Send) -> None:
        super().__init__(window)
        self.setWindowTitle("Watch a client")
        self._send = send
        self.server = QLineEdit("127.0.0.1:9000", placeholderText="HOST or HOST:PORT")
        self.listen = QLineEdit("9100", placeholderText="PORT or ADDRESS:PORT")
        self.listen.setToolTip("The next port is used too. For a client on another machine, write ADDRESS:PORT.")
        self.loss = QDoubleSpinBox(decimals=1, maximum=100, suffix=" % each way")
        self.delay = QDoubleSpinBox(decimals=0, maximum=MAX_DELAY * 1000, singleStep=50, suffix=" ms each way")
        self.advice, self.problem = paragraph(Tone.ACCENT), paragraph(Tone.BAD)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("&Watch", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        form = QFormLayout()
        form.addRow("&Server", self.server)
        form.addRow("Listen on &port", self.listen)
        form.addRow("&Loss", self.loss)
        form.addRow("&Delay", self.delay)
        self.setLayout(vbox(wrapping_label(_INTRODUCTION), form, self.advice, (self.problem, 1), buttons, spacing=10))
        self.setMinimumWidth(_WIDTH)
        self.resize(_WIDTH, 0)

        buttons.accepted.connect(self._request)
        buttons.rejected.connect(self.reject)
        self.listen.textChanged.connect(self._advise)
        self._advise()

    def reveal(self, problem: str = "") -> None:
        self.problem.setText(problem)
        self.resize(self.width(), self.heightForWidth(self.width()))
        self.show()
        self.activateWindow()

    def fill(self, request: WatchClient) -> None:
        self.server.setText(request.server)
        self.listen.setText(request.listen)
        self.loss.setValue(request.loss * 100)
        self.delay.setValue(request.delay * 1000)

    def _advise(self) -> None:
        host, _, port = self.listen.text().strip().rpartition(":")
        where = "this machine's address" if host == "0.0.0.0" else host or "127.0.0.1"
        self.advice.setText(f"In the launcher, set the server to {where} and the port to {port or '…'}.")

    def _request(self) -> None:
        listen, server = self.listen.text().strip(), self.server.text().strip()
        loss, delay = round(self.loss.value() / 100, 3), self.delay.value() / 1000
        self._send(WatchClient(listen=listen, server=server, loss=loss, delay=delay))
        self.accept()
