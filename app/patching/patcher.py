"""Patcher: takes a server's patches into its store, and puts them into effect."""

import logging
from itertools import islice, product

from pydantic import BaseModel

from actors.messages.game_data import GameDataExpected, GameDataKnown, PatchFailed
from actors.messages.interaction import Toast
from actors.messages.session import Send
from actors.messages.shell import SANDBOX_NAME
from actors.runtime.actor import Actor, earliest, handles
from actors.runtime.bus import Bus
from app.patching.versions import FILE_KEYS, ServerData
from physics.coordinates import is_indoors
from protocol.messages.data_files import DDDEnd, DDDEndReply, DDDInterrogation
from protocol.messages.login import AccountBoot, LoggedOff, ServerName
from protocol.messages.movement import UpdatePosition
from protocol.messages.objects import CreateObject, PlayerCreate
from protocol.messages.patching import DDDBegin, DDDData, DDDError, DDDRequestData
from protocol.wording import counted
from resources.dat import CELL, DatError
from resources.dat.catalog import ITERATION_ID
from resources.dat.errors import LayoutError
from resources.dat.game_data import LANGUAGE
from resources.patches import MAX_ITERATION, PatchError, PatchStore, Version, packed

MAX_DOWNLOAD_BYTES = 1 << 30
MAX_RECORDS = 1_000_000
REPLY_TIMEOUT = 20.0
"""Seconds without a reply after which we stop asking for cell records. ACE sends none in a patch's first 5."""

_MAX_ASKED = 32
"""The most requests that are open at once. ACE answers in order, so more would delay the next place that we go to."""
_MAX_UNSAVED = 64
_PROGRESS_INTERVAL = 10.0
_FILES = {key: name for name, key in FILE_KEYS.items()}
_RECORD_TYPES, _ENV_CELL = {0xFFFF: 1, 0xFFFE: 2}, 3
_AROUND = [x * 0x100 + y for x, y in product((0, -1, 1), repeat=2)]

log = logging.getLogger(__name__)


class Patcher(Actor):
    """At login the server sends every changed record except the cell file's, which we ask for as we come near them."""

    frequent = (UpdatePosition,)

    def __init__(self, bus: Bus, server_data: ServerData | None) -> None:
        super().__init__(bus)
        self._store = server_data.store if server_data else None
        self._awaited = server_data.patches.awaited if server_data else {}
        self._reported_patches = bool(server_data and server_data.patches.iterations)
        self._awaiting_verdict = False
        self._begun: DDDBegin | None = None
        self._expected: dict[tuple[str, int], Version] = {}
        """The records of the download at login that have yet to come."""
        self._asked: set[int] = set()
        self._unsaved: list[tuple[Version, bytes]] = []
        self._player: int | None = None
        self._near: list[int] = []
        """The landblocks that we need, ours first."""
        self._is_holding_player = False
        self._has_new_land = False
        self._gives_up_at: float | None = None
        self._progress_at: float | None = None

    @property
    def deadline(self) -> float | None:
        return earliest(self._gives_up_at, self._progress_at)

    def absorb(self, message: UpdatePosition) -> bool:
        return message.guid != self._player or not self._awaited

    def handle(self, message: BaseModel) -> None:
        try:
            super().handle(message)
        except DatError as error:
            self._expected, self._awaited = {}, {}
            self.emit(PatchFailed(reason=f"The server's patch to the game data cannot be applied. {error}"))

    def wake(self) -> None:
        if self._gives_up_at is not None and self.now >= self._gives_up_at:
            self.handle(DDDError(record_type=0, record=min(self._asked), error=0))  # Silence counts as a refusal.
        left = len(self._expected) + sum(len(self._awaited.get(each, ())) for each in self._near)
        if self._progress_at is not None and self.now >= self._progress_at:
            self._progress_at = None
            if left:
                self._tell(f"Patching the game data: {counted(left, 'record')} to go.")
                self._progress_at = self.now + _PROGRESS_INTERVAL

    @handles
    def _on_server_name(self, server: ServerName) -> None:
        if server.name == SANDBOX_NAME:  # It has its own files, whatever ran at its address before.
            self._store, self._awaited = None, {}

    @handles
    def _on_check(self, message: DDDInterrogation | DDDEnd) -> None:
        self._awaiting_verdict = isinstance(message, DDDInterrogation)

    @handles
    def _on_boot(self, _: AccountBoot) -> None:
        """A server that has gone back to older files would otherwise refuse our patched ones for ever."""
        if self._awaiting_verdict and self._store and self._reported_patches:
            self._store.delete()
            log.warning("The server refused the patches that it sent before, so they were deleted: log in again.")

    @handles
    def _begin(self, begun: DDDBegin) -> None:
        self._awaiting_verdict = False
        if self._store is None:
            raise PatchError("There is no game data to patch: name the folder of the game's files.")
        count = sum(1 + len(each.to_download) + len(each.to_remove) for each in begun.revisions)
        if begun.total_size > MAX_DOWNLOAD_BYTES or count > MAX_RECORDS:
            raise PatchError(
                f"It is too large ({begun.total_size / 1e6:,.0f} MB, {count:,} records): get the server's data files."
            )
        if any(
            (each.type, each.id) not in _FILES or not 0 < each.iteration <= MAX_ITERATION for each in begun.revisions
        ):
            raise PatchError("It names a file or an iteration that cannot exist.")
        self._begun = begun
        self._expected = {each[:2]: each for each in _versions(begun, removed=False)}
        self._tell(
            f"The server is patching the game data: {counted(len(self._expected), 'record')}, "
            f"{begun.total_size / 1e6:,.1f} MB. Your own files are not changed."
        )
        log.info("Its patches are kept in %s", self._store.path)
        self._progress_at = self.now + _PROGRESS_INTERVAL
        if not self._expected:
            self._finish_download(self._store, begun)

    @handles
    def _take(self, sent: DDDData) -> None:
        file, store = _FILES.get((sent.type, sent.id), ""), self._store
        if store and self._begun and (version := self._expected.pop((file, sent.record), None)):
            self._keep(store, version, sent)
            if not self._expected:
                self._finish_download(store, self._begun)
        elif store and file == CELL and (version := self._awaited.get(sent.record >> 16, {}).pop(sent.record, None)):
            self._keep(store, version, sent)
            self._asked.discard(sent.record)
            self._has_new_land |= not self._awaited[sent.record >> 16]
            self._gives_up_at = None
            self._fetch_land()

    @handles
    def _on_no_reply(self, error: DDDError) -> None:
        if error.record in self._asked:
            self._tell(f"The server did not send its version of landblock {error.record >> 16:04X}, so yours is used.")
            self._awaited, self._asked, self._gives_up_at = {}, set(), None
            self._fetch_land()

    @handles
    def _on_player(self, message: PlayerCreate | LoggedOff) -> None:
        self._player = message.guid if isinstance(message, PlayerCreate) else None
        self._near, self._asked, self._gives_up_at = [], set(), None

    @handles
    def _on_position(self, message: CreateObject | UpdatePosition) -> None:
        if message.guid != self._player or not self._awaited:
            return
        if position := message.physics.position if isinstance(message, CreateObject) else message.position:
            self._near = [(position.cell >> 16) + step for step in _AROUND[: 1 if is_indoors(position.cell) else None]]
            self._fetch_land()

    def _fetch_land(self) -> None:
        """Asks for the records near us. The player waits for those of its own landblock."""
        needed = (record for landblock in self._near for record in self._awaited.get(landblock, ()))
        for record in list(islice((each for each in needed if each not in self._asked), _MAX_ASKED - len(self._asked))):
            self._asked.add(record)
            self.emit(
                Send(message=DDDRequestData(record_type=_RECORD_TYPES.get(record & 0xFFFF, _ENV_CELL), record=record))
            )
        if self._asked and self._gives_up_at is None:
            self._gives_up_at = self.now + REPLY_TIMEOUT
            self._progress_at = self._progress_at or self.now + _PROGRESS_INTERVAL
        own = self._awaited.get(self._near[0]) if self._near else None
        if own and not self._is_holding_player:
            self._is_holding_player = True
            self.emit(GameDataExpected())
            self._tell(
                f"Fetching the server's version of landblock {self._near[0]:04X}: {counted(len(own), 'record')}."
            )
        elif self._store and not own and (self._is_holding_player or (self._has_new_land and not self._asked)):
            self._apply(self._store)

    def _keep(self, store: PatchStore, version: Version, sent: DDDData) -> None:
        if version.file == LANGUAGE:  # Nothing reads it.
            return
        try:
            self._unsaved.append((version, packed(sent.data, is_compressed=bool(sent.compressed))))
        except LayoutError as error:
            raise PatchError(f"Its record 0x{version.id:08X} is damaged: {error}.") from None
        if len(self._unsaved) >= _MAX_UNSAVED:
            self._save(store)

    def _save(self, store: PatchStore) -> None:
        unsaved, self._unsaved = self._unsaved, []
        store.add(unsaved)

    def _finish_download(self, store: PatchStore, begun: DDDBegin) -> None:
        self._save(store)
        iterations = [(_FILES[each.type, each.id], each.iteration) for each in begun.revisions]
        added = (each for each in _versions(begun, removed=False) if each.file != LANGUAGE)
        store.complete(iterations, added, (each for each in _versions(begun, removed=True) if each.file == CELL))
        self._awaited = self._apply(store)
        later = " Changed landblocks are fetched as you come near them." if self._awaited else ""
        self._tell(f"The game data is patched.{later}")
        self.emit(Send(message=DDDEndReply()))

    def _apply(self, store: PatchStore) -> dict[int, dict[int, Version]]:
        """Publishes the game data as the store now has it. Returns the cell records that it still lacks."""
        self._save(store)
        patches = store.read()
        self._is_holding_player = self._has_new_land = False
        self.emit(GameDataKnown(library=patches.library, old_damage=len(patches.library.damage)))
        return patches.awaited

    def _tell(self, text: str) -> None:
        log.info("%s", text)
        self.emit(Toast(text=text))


def _versions(begun: DDDBegin, *, removed: bool) -> list[Version]:
    """Returns the records that a patch sends, or those that it removes. ACE lists the Iteration, but cannot send it."""
    listed = [
        Version(_FILES[each.type, each.id], record, each.iteration)
        for each in begun.revisions
        for record in (each.to_remove if removed else each.to_download)
        if record != ITERATION_ID
    ]
    return list({each[:2]: each for each in sorted(listed)}.values())  # The latest version of each.
