"""The dialog page for choosing a server and an account."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from actors.messages.preferences import Preferences, SavedServer
from actors.messages.shell import (
    GUEST,
    Connect,
    ConnectInNewWindow,
    ListedServer,
    ListServers,
    ListSource,
    ServersListed,
)
from protocol.address import split_address
from ui.bus import Send
from ui.connecting.parts import heading, paragraph
from ui.settings import Settings
from ui.theme import Tone
from ui.widgets import add_group, hbox, vbox

SANDBOX = "The sandbox"

_ENTRY = Qt.ItemDataRole.UserRole
_ABOUT_THE_SANDBOX = (
    "A small village inside acdream, to try things in. It forgets everything when the window closes. For a second "
    "character in it, type another account's name and connect in a new window.\n\n"
    "To play on a server, press New and give its address, or fetch the community list."
)
_NEW_ACCOUNTS = "Most servers create an account at its first login, so check the spelling."
_MORE_ACCOUNTS = "To add an account, type its name: the others are kept."


@dataclass(frozen=True)
class _Server:
    """A saved server. The settings hold an entry for each of its accounts, the last used first."""

    entries: tuple[SavedServer, ...]

    @property
    def first(self) -> SavedServer:
        return self.entries[0]

    @property
    def accounts(self) -> list[str]:
        return [entry.account for entry in self.entries if entry.account]


class ServersPage(QWidget):
    def __init__(self, settings: Settings, send: Send, request: Send) -> None:
        super().__init__()
        self._settings, self._send, self._request = settings, send, request
        self._editing: tuple[SavedServer, ...] = ()
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self._saved, self._community, self._thwarg = (
            self._group(title) for title in ("Yours", "Community list", "ThwargLauncher")
        )
        self.name, self.address, self.account = QLineEdit(), QLineEdit(placeholderText="host:port"), QLineEdit()
        self.accounts = QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.accounts.setLineEdit(self.account)
        self.accounts.setCompleter(None)  # type: ignore[arg-type]  # It would turn a new "ann" into a saved "anna".
        self.forget, self.new_window = QPushButton("Forget"), QPushButton("Connect in a new window")
        self.password = QLineEdit(
            echoMode=QLineEdit.EchoMode.Password, placeholderText="empty, if it is in the keyring"
        )
        self.remember = QCheckBox("Keep the password in the system keyring")
        self.dat_dir = QLineEdit(placeholderText="found by itself, if empty")
        self.browse, self.connect_button = QPushButton("Browse…"), QPushButton("Connect")
        self.add, self.save, self.remove = QPushButton("New"), QPushButton("Save"), QPushButton("Remove")
        self.fetch, self.thwarg = QPushButton("Fetch the community list"), QPushButton("ThwargLauncher's…")
        self.about, self.status, self.problem = paragraph(Tone.MUTED), paragraph(Tone.MUTED), paragraph(Tone.BAD)
        self._lay_out()

        self.tree.currentItemChanged.connect(lambda item, _: self._show_entry(item))
        self.tree.itemDoubleClicked.connect(lambda *_: self._connect())
        for button, callback in (
            (self.connect_button, self._connect),
            (self.new_window, self._connect_in_new_window),
            (self.forget, self._forget),
            (self.add, self._start_new),
            (self.save, self._save),
            (self.remove, self._remove),
            (self.browse, self._browse),
            (self.fetch, self._fetch),
            (self.thwarg, lambda: send(ListServers(source=ListSource.THWARG))),
        ):
            button.clicked.connect(callback)
        self.account.textChanged.connect(self._enable_forget)
        self.accounts.activated.connect(self.password.clear)
        for field in (self.address, self.account, self.password):
            field.returnPressed.connect(self._connect)
        self._list_saved(next(iter(settings.current.servers), None))
        send(ListServers(source=ListSource.CACHE))

    @property
    def first_field(self) -> QWidget:
        return self.password if self.account.text() and self.password.isEnabled() else self.account

    def show_servers(self, listed: ServersListed) -> None:
        group = self._thwarg if listed.source is ListSource.THWARG else self._community
        group.takeChildren()
        for server in sorted(listed.servers, key=lambda each: each.name.casefold()):
            QTreeWidgetItem(group, [server.name]).setData(0, _ENTRY, server)
        group.setHidden(not listed.servers)
        self.status.setText(listed.notice)
        self.fetch.setEnabled(True)
        if listed.source is ListSource.THWARG and not listed.servers:
            dialog = self._file_dialog("ThwargLauncher's UserServerList.xml", QFileDialog.FileMode.ExistingFile)
            dialog.fileSelected.connect(lambda path: self._send(ListServers(source=ListSource.THWARG, place=path)))

    def _lay_out(self) -> None:
        form = QFormLayout(verticalSpacing=8)
        form.addRow("Name", self.name)
        form.addRow("Address", self.address)
        form.addRow("Game data", hbox(self.dat_dir, self.browse))
        form.addRow("Account", hbox((self.accounts, 1), self.forget))
        form.addRow("Password", self.password)
        form.addRow("", self.remember)
        buttons = hbox(self.add, self.save, self.remove, None, self.new_window, self.connect_button)
        sides = hbox((self.tree, 1), (vbox(form, (self.about, 1), self.problem, buttons), 2), spacing=14)
        self.setLayout(vbox(heading("Choose a world"), (sides, 1), hbox(self.fetch, self.thwarg, (self.status, 1))))

    def _group(self, title: str) -> QTreeWidgetItem:
        group = add_group(self.tree, title)
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        group.setHidden(title != "Yours")
        return group

    def _list_saved(self, selected: SavedServer | None) -> None:
        """Lists the saved servers, and selects this one, or else the sandbox."""
        typed, servers = (self.password.text(), self.remember.isChecked()), _grouped(self._settings.current.servers)
        self._saved.takeChildren()
        sandbox = QTreeWidgetItem(self._saved, [SANDBOX])
        sandbox.setData(0, _ENTRY, SANDBOX)
        matches, names = [], Counter(server.first.name for server in servers)
        for server in servers:
            name, detail = server.first.name, ", ".join(server.accounts) or server.first.address
            item = QTreeWidgetItem(self._saved, [f"{name} ({detail})" if names[name] > 1 else name])
            item.setData(0, _ENTRY, server)
            if selected and any(_is_same(entry, selected) for entry in server.entries):
                matches.append(item)
        self.tree.setCurrentItem(matches[0] if matches else sandbox)
        if selected and matches:
            self.account.setText(selected.account)
        self.password.setText(typed[0])
        self.remember.setChecked(typed[1])

    def _show_entry(self, item: QTreeWidgetItem | None) -> None:
        entry = item.data(0, _ENTRY) if item else None
        self._editing = entry.entries if isinstance(entry, _Server) else ()
        self.accounts.clear()
        values, about = ("", "", "", ""), _NEW_ACCOUNTS
        if isinstance(entry, _Server):
            self.accounts.addItems(entry.accounts)
            first = entry.first
            values = (first.name, first.address, str(first.dat_dir or ""), first.account)
            about = f"{_MORE_ACCOUNTS} {about}"
        elif isinstance(entry, ListedServer):
            values = (entry.name, entry.address, "", "")
            unsupported = "It runs GDLE, which acdream does not support." if entry.emulator.startswith("GDL") else ""
            about = "\n\n".join(filter(None, (unsupported, entry.kind, entry.description[:600], about)))
        elif entry == SANDBOX:
            values, about = (SANDBOX, "", "", GUEST), _ABOUT_THE_SANDBOX
        for field, value in zip((self.name, self.address, self.dat_dir, self.account), values, strict=True):
            field.setText(value)
        for widget in (self.name, self.address, self.dat_dir, self.browse, self.password, self.remember, self.save):
            widget.setEnabled(entry != SANDBOX)
        self.password.clear()
        self.problem.clear()
        self.about.setText(about)
        self.remove.setEnabled(bool(self._editing))
        self._enable_forget()

    def _chosen_entries(self) -> list[SavedServer]:
        return [each for each in self._editing if each.account and each.account == self.account.text().strip()]

    def _enable_forget(self) -> None:
        self.forget.setEnabled(bool(self._chosen_entries()))

    def _start_new(self) -> None:
        self.tree.setCurrentItem(self._saved)
        self._show_entry(None)
        self.name.setFocus()

    def _save(self) -> SavedServer | None:
        """Saves the form's server at the top of the list, so that it is offered first. Returns None if invalid."""
        address, folder = self.address.text().strip(), self.dat_dir.text().strip().strip('"')
        name = self.name.text().strip() or address
        try:
            split_address(address)
        except ValueError as error:
            self.problem.setText(str(error) if address else "Write the server's address as HOST or HOST:PORT.")
            return None
        account, dat_dir = self.account.text().strip(), Path(folder) if folder else None
        server = SavedServer(name=name, address=address, account=account, dat_dir=dat_dir)
        others = _without(self._settings.current, self._editing)
        is_new = not any((name, account) == (each.name, each.account) for each in self._editing)
        if is_new and (name == SANDBOX or any((name, account) == (each.name, each.account) for each in others)):
            self.problem.setText(f"You already have a server called {name}: choose that, or another name.")
            return None
        kept = [each.account for each in self._editing if each.account not in ("", account)]
        entries = [server.model_copy(update={"account": each}) for each in ([account, *kept] if account else kept)]
        server, *rest = entries or [server]
        self._settings.change(lambda _: {"servers": (server, *rest, *others)})
        if not any(_is_same(server, each) for each in self._settings.current.servers):  # Another window removed it.
            self._settings.change(lambda now: {"servers": (server, *now.servers)})
        self._list_saved(server)
        return server

    def _remove(self) -> None:
        self._settings.change(lambda now: {"servers": _without(now, self._editing)})
        self._list_saved(None)

    def _forget(self) -> None:
        """Removes the account from the server, which stays even if that was its last."""
        chosen = self._chosen_entries()
        left = [each for each in self._editing if each not in chosen] or [chosen[0].model_copy(update={"account": ""})]
        self._settings.change(lambda now: {"servers": (*left, *_without(now, self._editing))})
        self._list_saved(left[0])

    def _connect(self) -> None:
        if request := self._login():
            self._request(request)

    def _connect_in_new_window(self) -> None:
        if request := self._login():
            self._send(ConnectInNewWindow(request=request))
            self.password.clear()

    def _login(self) -> Connect | None:
        """Saves the server, and returns the login that the form describes, or None if it is incomplete."""
        account = self.account.text().strip()
        if not account:
            self.problem.setText("Type the name of your account.")
            self.account.setFocus()
        elif not self.address.isEnabled():
            return Connect(address=None, account=account)
        elif server := self._save():
            password, remember = SecretStr(self.password.text()), self.remember.isChecked()
            return Connect(
                address=server.address, account=account, password=password, remember=remember, dat_dir=server.dat_dir
            )
        return None

    def _fetch(self) -> None:
        self.fetch.setEnabled(False)
        self.status.setText("Fetching the list…")
        self._send(ListServers(source=ListSource.COMMUNITY, place=self._settings.current.server_list))

    def _browse(self) -> None:
        dialog = self._file_dialog("The folder with client_portal.dat", QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(self.dat_dir.setText)

    def _file_dialog(self, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
        dialog = QFileDialog(self, title)
        dialog.setFileMode(mode)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()
        return dialog


def _is_same(one: SavedServer, other: SavedServer) -> bool:
    """Returns whether these are one account on one server, though another window may have edited its entry."""
    return one.account == other.account and (one.address == other.address or one.name == other.name)


def _without(preferences: Preferences, entries: Collection[SavedServer]) -> tuple[SavedServer, ...]:
    return tuple(each for each in preferences.servers if each not in entries)


def _grouped(entries: Iterable[SavedServer]) -> list[_Server]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.name, entry.address, entry.dat_dir].append(entry)
    return [_Server(tuple(group)) for group in groups.values()]
