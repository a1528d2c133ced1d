"""Reads the community's list of servers, and ThwargLauncher's."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from platformdirs import user_cache_path

from actors.messages.shell import ListedServer, ListServers, ListSource, ServersListed
from app.address import Address
from app.config.atomic import replace_file
from app.config.text_files import LARGEST_FILE, decode_text
from app.failures import BadInputError
from protocol.address import DEFAULT_PORT
from protocol.wording import counted

FETCH_TIMEOUT = 15.0

_THWARG_FILE = "ThwargLauncher/Servers/UserServerList.xml"

Listing = tuple[tuple[ListedServer, ...], str]
"""The servers, and a remark on those left out."""


def list_servers(request: ListServers) -> ServersListed:
    """Reads the requested list, and may block. A failure is reported in the result's remark."""
    read = {ListSource.CACHE: _read_cache, ListSource.COMMUNITY: _fetch, ListSource.THWARG: _read_thwarg}[
        request.source
    ]
    try:
        servers, notice = read(request.place)
    except BadInputError as error:
        servers, notice = (), str(error)
    return ServersListed(source=request.source, servers=servers, notice=notice.strip())


def parse_server_list(data: bytes, source: str) -> Listing:
    # Drop the XML declaration: an editor that changes the encoding does not update it.
    text = re.sub(r"^\s*<\?xml[^>]*>", "", decode_text(data, source), flags=re.IGNORECASE)
    try:
        root = ElementTree.fromstring(text)
    except (ParseError, DefusedXmlException) as error:
        raise BadInputError(f"{source} is not a server list: {error}.") from None
    items = [each for each in root.iter() if _tag(each) == "serveritem"]
    if not items and _tag(root) != "arrayofserveritem":
        raise BadInputError(f"{source} is not a server list: it has no ServerItem.")
    servers, unusable = [], []
    for item in items:
        fields = {_tag(each): " ".join((each.text or "").split()) for each in item}
        try:
            servers.append(_parse_server(fields))
        except BadInputError:
            unusable.append(fields.get("name") or "one with no name")
    return tuple(servers), f"Left out, for want of a usable address: {', '.join(unusable)}." if unusable else ""


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _parse_server(fields: dict[str, str]) -> ListedServer:
    host = fields.get("connect_string") or fields.get("server_host", "")
    address = Address.parse(host if ":" in host else f"{host}:{fields.get('server_port') or DEFAULT_PORT}")
    return ListedServer(
        name=fields.get("alias") or fields.get("name") or address.host,
        address=str(address),
        emulator=fields.get("emu", "").upper(),
        kind=" ".join(filter(None, (fields.get("type"), fields.get("status")))),
        description=fields.get("description", ""),
    )


def _cache_path() -> Path:
    return user_cache_path("acdream", appauthor=False) / "servers.xml"


def _read_cache(_: str) -> Listing:
    try:
        fetched_at = datetime.fromtimestamp(_cache_path().stat().st_mtime)
        servers, notice = _read_file(_cache_path())
    except (OSError, BadInputError):  # It is only a copy, and fetching replaces it.
        return (), ""
    return servers, f"The community list as fetched on {fetched_at:%F}. {notice}"


def _fetch(url: str) -> Listing:
    try:
        data = _download(url)
        servers, notice = parse_server_list(data, url)
    except BadInputError as error:
        servers, notice = _read_cache("")
        return servers, f"{error} {notice}"
    try:
        replace_file(_cache_path(), data)
    except OSError as error:
        notice += f" It could not be kept for offline use in {_cache_path()}: {error.strerror}."
    return servers, f"Fetched {counted(len(servers), 'server')}. {notice}"


def _download(url: str) -> bytes:
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise BadInputError(f"The server list's address must start with https:// or http://, and {url} does not.")
        with urlopen(url, timeout=FETCH_TIMEOUT) as response:
            return bytes(response.read(LARGEST_FILE + 1))
    except (OSError, HTTPException, ValueError) as error:
        raise BadInputError(f"The list could not be fetched from {url}: {getattr(error, 'reason', error)}.") from None


def _read_thwarg(place: str) -> Listing:
    path = Path(place) if place else None
    with suppress(OSError):
        path = path or next((each for each in _thwarg_paths() if each.is_file()), None)
    if path is None:
        raise BadInputError("ThwargLauncher's list is not in its usual place: choose its UserServerList.xml.")
    servers, notice = _read_file(path)
    return servers, f"Read {counted(len(servers), 'server')} from {path}. {notice}"


def _thwarg_paths() -> Iterator[Path]:
    if roaming := os.environ.get("APPDATA"):
        yield Path(roaming) / _THWARG_FILE
    prefix = Path(os.environ.get("WINEPREFIX") or Path.home() / ".wine")
    for folder in ("AppData/Roaming", "Application Data"):
        yield from sorted(prefix.glob(f"drive_c/users/*/{folder}/{_THWARG_FILE}"))


def _read_file(path: Path) -> Listing:
    try:
        with path.open("rb") as file:
            return parse_server_list(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from None
