"""Reads and saves the settings file. A save keeps comments, unknown settings and edits made while the client runs."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping, MutableMapping
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import ValidationError

from actors.messages.preferences import Preferences, SavedServer
from app.address import Address
from app.config.atomic import replace_file
from app.config.text_files import LARGEST_FILE, decode_text
from app.failures import BadInputError

VERSION = 1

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
        self._unsaved: dict[str, Any] = {}
        """Changes that a failed write did not store. The next write retries them."""
        self._last_error = ""
        try:
            self.current = self._read()[1]
        except BadInputError as error:
            self._report(error)

    def change(self, edit: Callable[[Preferences], Mapping[str, Any]]) -> None:
        """Rereads the file, passes its settings to `edit`, and saves the changed values that `edit` returns."""
        try:
            text, stored = self._read()
        except BadInputError as error:
            self.current = self.current.model_copy(update=edit(self.current))
            self._report(error)
            return
        self._unsaved |= edit(stored.model_copy(update=self._unsaved))
        self.current = stored.model_copy(update=self._unsaved)
        try:
            if self.current != stored:
                self._write(text, stored)
            self._unsaved = {}
        except BadInputError as error:
            self._report(error)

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

    def _write(self, text: str, stored: Preferences) -> None:
        from tomlkit.exceptions import TOMLKitError

        try:
            data = _updated(text, stored, self.current).encode()
            parse_settings(data.decode())  # A file that could not be read again would lose everything.
            replace_file(self.path, data)
        except (OSError, ValueError, RecursionError, TOMLKitError, BadInputError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
            raise BadInputError(
                f"The settings cannot be saved in {self.path} ({cause}): changes last only for this run."
            ) from None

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


def _normalize_key(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())


def _normalize(value: Any) -> Any:
    """Returns parsed TOML with its keys in lower snake case and its strings stripped."""
    match value:
        case dict():
            normalized: dict[str, Any] = {}
            for written, each in value.items():
                name, each = _normalize_key(written), _normalize(each)
                if name in normalized and not (isinstance(each, list) and isinstance(normalized[name], list)):
                    raise BadInputError(f"It sets {name} twice.")
                normalized[name] = normalized[name] + each if name in normalized else each
            return normalized
        case list():
            return [_normalize(each) for each in value]
        case str():
            return value.strip(" \N{NO-BREAK SPACE}")
    return value


def _updated(text: str, before: Preferences, after: Preferences) -> str:
    import tomlkit  # Slow to load, and only a save needs it.

    document = tomlkit.parse(text)
    old, new = (each.model_dump(mode="json", exclude_none=True) for each in (before, after))
    if old["servers"] != new["servers"]:
        spellings = [written for written in document if _normalize_key(written) == "servers"]
        entries = [entry for written in spellings for entry in document.pop(written)]
        by_name = {
            old_server["name"]: (old_server, entry) for old_server, entry in zip(old["servers"], entries, strict=True)
        }
        servers = tomlkit.aot()
        for server in new["servers"]:
            old_server, entry = by_name.pop(server["name"], ({}, tomlkit.table()))
            _merge(entry, old_server, server)
            servers.append(entry if isinstance(entry, tomlkit.items.Table) else dict(entry))
        document["servers"] = servers
    del old["servers"], new["servers"]
    _merge(document, old, new)
    return tomlkit.dumps(document)


def _merge(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    """Writes the changed values into the TOML table, and keeps the user's spelling of each key."""
    for name in old | new:
        written = next((each for each in table if _normalize_key(each) == name), name)
        if name not in new:
            table.pop(written, None)
        elif isinstance(new[name], dict) and written in table:
            _merge(table[written], old[name], new[name])
        elif new[name] != old.get(name):
            table[written] = new[name]
