"""Reads and saves the settings file. A save keeps comments, unknown settings and edits made while the client runs."""

import errno
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import ValidationError

from actors.messages.preferences import Preferences, SavedServer
from app.address import Address
from app.config.atomic import replace_file
from app.config.settings_merge import merged_text, normalize_name
from app.config.text_files import LARGEST_FILE, decode_text
from app.failures import BadInputError

VERSION = 1
LOCK_TIMEOUT = 5.0
"""Seconds to wait while another window saves."""

_HEADING = f"# acdream's settings. Passwords are never kept here.\nversion = {VERSION}\n"
_CASELESS_VALUES = ("theme", "key_preset")
_BACKSLASH_HINT = "Write a Windows folder with / or with \\\\ for each backslash."
_NO_BREAK_SPACE_HINT = "It holds no-break spaces, as text copied from a web page can: type them again as ordinary ones."


def settings_path() -> Path:
    if chosen := os.environ.get("ACDREAM_SETTINGS"):
        return Path(chosen)
    return user_config_path("acdream", appauthor=False, roaming=True) / "settings.toml"


class SettingsFile:
    """The current settings and their file. If the file fails, `on_error` is called and changes last only this run."""

    def __init__(self, path: Path, on_error: Callable[[str], None]) -> None:
        self.path = path
        self.on_error = on_error
        self.current = Preferences()
        self._unsaved: set[str] = set()
        """The settings that changed since the last save. If a save fails, the next one retries them."""
        self._before = self.current
        """What `current` was before those changes."""
        self._last_error = ""
        try:
            self.current = self._read()[1]
        except BadInputError as error:
            self._report(error)

    def change(self, edit: Callable[[Preferences], Mapping[str, Any]]) -> None:
        """Applies the values that `edit` returns, and saves only what that changes of the keys and the servers."""
        if not self._unsaved:
            self._before = self.current
        changes = edit(self.current)
        self._unsaved |= changes.keys()
        self.current = self.current.model_copy(update=changes)
        try:
            saved = self._save()
        except BadInputError as error:
            self._report(error)
            return
        if "servers" in self._unsaved:
            self.current = self.current.model_copy(update={"servers": saved.servers})
        self._unsaved, self._last_error = set(), ""

    def dat_dir_of(self, address: Address) -> Path | None:
        """Returns the game data folder of the saved server at this address, if it has one."""
        wanted = str(address).casefold()
        saved = (each for each in self.current.servers if str(Address.parse(each.address)).casefold() == wanted)
        return next((each.dat_dir for each in saved if each.dat_dir), None)

    def _read(self) -> tuple[str, Preferences]:
        try:
            with self.path.open("rb") as file:
                text = decode_text(file.read(LARGEST_FILE + 1), "It")
            text = re.sub(r"\r\n?", "\n", text)
            return text, parse_settings(text)
        except (FileNotFoundError, NotADirectoryError):
            return _HEADING, Preferences()
        except (OSError, BadInputError) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else error
            raise BadInputError(
                f"The settings in {self.path} cannot be used. {cause} The file is left as it is, and nothing is saved "
                "until it is mended or removed."
            ) from None

    def _save(self) -> Preferences:
        """Merges the unsaved changes into the file as it is now, and returns what it then holds."""
        from tomlkit.exceptions import TOMLKitError

        try:
            with self._lock():
                text, stored = self._read()
                known = (stored, self._before, self.current)
                now, before, after = (each.model_dump(mode="json", exclude_none=True) for each in known)
                text = merged_text(text, now, before, after, self._unsaved)
                try:
                    saved = parse_settings(text)  # A file that could not be read again would lose everything.
                except BadInputError as error:
                    raise ValueError(error) from None
                if saved != stored:
                    replace_file(self.path, text.encode())
                return saved
        except (OSError, ValueError, RecursionError, TOMLKitError) as error:
            cause = getattr(error, "strerror", None) or str(error).rstrip(".")
            raise BadInputError(
                f"The settings cannot be saved in {self.path} ({cause}): changes last only for this run."
            ) from None

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Waits until no other process is saving. The lock's file stays, since removing it races on Windows."""
        import portalocker

        with ExitStack() as stack:
            if self.path.is_file() or not self.path.exists():  # A device has nothing to lose.
                real = Path(os.path.realpath(self.path))
                real.parent.mkdir(parents=True, exist_ok=True)
                lock = portalocker.Lock(real.with_name(f".{real.name}.lock"), timeout=LOCK_TIMEOUT, check_interval=0.01)
                try:
                    stack.enter_context(lock)
                except portalocker.AlreadyLocked:
                    raise OSError(errno.EBUSY, "another client has locked it") from None
                except portalocker.LockException:
                    pass  # Some network disks have no locks.
            yield

    def _report(self, error: BadInputError) -> None:
        if str(error) != self._last_error:
            self._last_error = str(error)
            self.on_error(str(error))


def parse_settings(text: str) -> Preferences:
    try:
        table = _normalize(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        hint = f" {_BACKSLASH_HINT}" if "\\" in str(error) or "hex" in str(error) else ""
        hint += f" {_NO_BREAK_SPACE_HINT}" if "\N{NO-BREAK SPACE}" in text else ""
        raise BadInputError(f"It is not valid TOML: {error}.{hint}") from None
    if str(table.get("version", VERSION)) != str(VERSION):
        raise BadInputError(f"It is of version {table['version']}, and this acdream reads version {VERSION}.")
    known = {name: value for name, value in table.items() if name in Preferences.model_fields}
    known |= {name: known[name].lower() for name in _CASELESS_VALUES if isinstance(known.get(name), str)}
    if isinstance(keys := known.get("keys"), dict):
        known["keys"] = {name: [each] if isinstance(each, str) else each for name, each in keys.items()}
    if isinstance(servers := known.get("servers"), list):
        known["servers"] = [_known_fields(each) if isinstance(each, dict) else each for each in servers]
    try:
        preferences = Preferences.model_validate(known)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        raise BadInputError(f"At {where}: {problem['msg']}.") from None
    for server in preferences.servers:
        Address.parse(server.address)
        if re.search(r"[\b\t\n\f\r]", str(server.dat_dir)):
            raise BadInputError(f"The dat_dir of {server.name} holds an escape such as \\t or \\n. {_BACKSLASH_HINT}")
    return preferences


def _known_fields(server: dict[str, Any]) -> dict[str, Any]:
    known = {name: value for name, value in server.items() if name in SavedServer.model_fields and value != ""}
    return {"name": known.get("address", "unnamed")} | known


def _normalize(value: Any) -> Any:
    """Returns parsed TOML with its keys in lower snake case and its strings stripped."""
    match value:
        case dict():
            normalized: dict[str, Any] = {}
            for written, each in value.items():
                name, each = normalize_name(written), _normalize(each)
                if name in normalized and not (isinstance(each, list) and isinstance(normalized[name], list)):
                    raise BadInputError(f"It sets {name} twice.")
                normalized[name] = normalized[name] + each if name in normalized else each
            return normalized
        case list():
            return [_normalize(each) for each in value]
        case str():
            return value.strip(" \N{NO-BREAK SPACE}")
    return value
