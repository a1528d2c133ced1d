"""The state that requests read, as the actors that own it last published it."""

import math

from pydantic import BaseModel

from actors.messages.character import LifeChanged, Sheet, SheetChanged
from actors.messages.combat import StanceChanged
from actors.messages.game_data import GameDataKnown
from actors.messages.items import ContainerChanged, Inventory, Pack
from actors.messages.movement import Frame, OrderEnded, OrderStarted
from actors.messages.questions import Question, QuestionsChanged
from actors.messages.session import LinkStalled, Phase, PhaseChanged
from actors.messages.social import (
    Allegiance,
    AllegianceChanged,
    Fellowship,
    FellowshipChanged,
    Friend,
    FriendsChanged,
    OptionsChanged,
    TitlesChanged,
)
from actors.messages.trade import TradeChanged, TradeState
from actors.messages.vendors import Vendor, VendorChanged
from actors.messages.world import EntityChanged, EntityRemoved
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from protocol.character_options import Option
from protocol.enums import CombatMode
from resources.library import Library


class RequestView(WorldReader):
    latest_only = (Frame,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.phase = Phase.CONNECTING
        self.is_alive = True
        self.sheet = Sheet()
        self.stance = CombatMode.PEACE
        self.inventory = Inventory()
        self.container: Pack | None = None
        self.vendor: Vendor | None = None
        self.questions: tuple[Question, ...] = ()
        self.trade: TradeState | None = None
        self.fellowship: Fellowship | None = None
        self.allegiance: Allegiance | None = None
        self.friends: tuple[Friend, ...] = ()
        self.titles = TitlesChanged()
        self.options: frozenset[Option] = frozenset()
        self.allowed_commands: set[str] = set()
        """The server's commands that it has said this account may use."""
        self.frame: Frame | None = None
        self.order: OrderStarted | None = None
        """The walk or turn that the server has ordered, while our body follows it."""
        self.library: Library | None = None
        self.swung_at: dict[int, float] = {}
        """When each door or chest last began to open or close."""
        self.link_up_since = -math.inf
        """When the last outage ended. It is infinite during one."""

    def handle(self, message: BaseModel) -> None:
        if isinstance(message, EntityChanged):
            entity, before = message.entity, self.entities.get(message.entity.guid)
            if before and before.is_open != entity.is_open:
                self.swung_at[entity.guid] = self.now
        elif isinstance(message, EntityRemoved):
            self.swung_at.pop(message.guid, None)
        super().handle(message)

    @handles
    def _view_session(self, changed: PhaseChanged | LinkStalled | GameDataKnown) -> None:
        match changed:
            case PhaseChanged():
                self.phase = changed.phase
            case LinkStalled():
                self.link_up_since = math.inf if changed.stalled else self.now
            case GameDataKnown():
                self.library = changed.library

    @handles
    def _view_character(self, changed: LifeChanged | SheetChanged | StanceChanged) -> None:
        match changed:
            case LifeChanged():
                self.is_alive = changed.alive
            case SheetChanged():
                self.sheet = changed.sheet
            case StanceChanged():
                self.stance = changed.mode

    @handles
    def _view_items(self, changed: Inventory | ContainerChanged | VendorChanged | QuestionsChanged) -> None:
        match changed:
            case Inventory():
                self.inventory = changed
            case ContainerChanged():
                self.container = changed.container
            case VendorChanged():
                self.vendor = changed.vendor
            case QuestionsChanged():
                self.questions = changed.questions

    @handles
    def _view_social(
        self,
        changed: TradeChanged | FellowshipChanged | AllegianceChanged | FriendsChanged | TitlesChanged | OptionsChanged,
    ) -> None:
        match changed:
            case TradeChanged():
                self.trade = changed.trade
            case FellowshipChanged():
                self.fellowship = changed.fellowship
            case AllegianceChanged():
                self.allegiance = changed.allegiance
            case FriendsChanged():
                self.friends = changed.friends
            case TitlesChanged():
                self.titles = changed
            case OptionsChanged():
                self.options = changed.options

    @handles
    def _view_movement(self, changed: Frame | OrderStarted | OrderEnded) -> None:
        if isinstance(changed, Frame):
            self.frame = changed
        else:
            self.order = changed if isinstance(changed, OrderStarted) else None
