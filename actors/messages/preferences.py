"""What the settings file holds."""

from enum import StrEnum
from pathlib import Path

from pydantic import Field

from actors.messages.base import ActorMessage

COMMUNITY_LIST = "https://raw.githubusercontent.com/acresources/serverslist/master/Servers.xml"


class Theme(StrEnum):
    DARK = "dark"
    LIGHT = "light"


class KeyPreset(StrEnum):
    DEFAULT = "default"
    ORIGINAL = "original"


class SavedServer(ActorMessage):
    name: str = Field(min_length=1)
    address: str = Field(min_length=1)
    account: str = ""
    dat_dir: Path | None = None


class Preferences(ActorMessage):
    theme: Theme = Theme.DARK
    key_preset: KeyPreset = KeyPreset.DEFAULT
    volume: int = Field(default=50, ge=0, le=100)
    """In percent."""
    muted: bool = False
    server_list: str = COMMUNITY_LIST
    chat_times: bool = False
    layout: str = ""
    """The window's place and its docks, as Qt packs them."""
    view: dict[str, bool | str] = Field(default_factory=dict)
    """The options of the View menu that have been changed."""
    keys: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    servers: tuple[SavedServer, ...] = ()
