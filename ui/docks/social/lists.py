"""The Allegiance, Friends and Titles docks."""

from PySide6.QtWidgets import QLineEdit

from actors.messages.social import (
    AllegianceChanged,
    Befriend,
    BreakOath,
    FriendsChanged,
    RefreshAllegiance,
    ShowTitle,
    Swear,
    TitlesChanged,
    Unfriend,
)
from ui.bus import UiBus
from ui.docks.combat.keyed_list import Row
from ui.docks.items.parts import heading, row_of
from ui.docks.social.parts import ListDock
from ui.theme import Tone, plain_label
from ui.widgets import hbox
from ui.world_view import WorldView


class AllegianceDock(ListDock[AllegianceChanged]):
    def __init__(self, bus: UiBus, world: WorldView) -> None:
        super().__init__("Allegiance", bus, world, AllegianceChanged(allegiance=None), "Member", "Level", "Rank")
        self.name, self.count = heading(), plain_label(tone=Tone.MUTED)
        self.swear = self.button("Swear", "Swear allegiance to the player who is selected in the world", self._oath)
        self.break_oath = self.button("Break", "Break with the chosen patron or vassal", self._breach)
        self.ask = self.button(
            "Refresh", "Ask who is online now", lambda: RefreshAllegiance() if self.state.allegiance else None
        )
        self.lay_out(
            row_of(self.name, self.count), (self.list, 1), hbox(self.swear, self.break_oath, self.ask, spacing=4)
        )

    def show_state(self) -> None:
        ours, depths, rows = self.state.allegiance, dict[int | None, int](), []
        self.name.setText(ours.name if ours else "No allegiance")
        self.count.setText(f"{ours.size:,} members" if ours else "")
        for member in ours.members if ours else ():
            depth = depths[member.guid] = depths.get(member.patron, -1) + 1
            texts = ("    " * depth + member.name, str(member.level), str(member.rank))
            tip = "Online" if member.is_online else "Offline"
            rows.append(Row(member.guid, texts, None if member.is_online else Tone.MUTED, tip))
        self.list.show_rows(rows)

    def _oath(self) -> Swear | None:
        ours, player = self.state.allegiance, self.selected_player
        if player is None or (ours and (ours.patron or any(each.guid == player.guid for each in ours.vassals))):
            return None
        return Swear(guid=player.guid)

    def _breach(self) -> BreakOath | None:
        ties = self.state.allegiance.ties if self.state.allegiance else ()
        return next((BreakOath(guid=each.guid) for each in ties if each.guid == self.list.selected), None)


class FriendsDock(ListDock[FriendsChanged]):
    def __init__(self, bus: UiBus, world: WorldView) -> None:
        super().__init__("Friends", bus, world, FriendsChanged(friends=()), "Friend", "")
        self.name = QLineEdit(placeholderText="Name", maxLength=100)
        self.add = self.button("Add", "Add that name, or else the player who is selected in the world", self._addition)
        self.remove = self.button(
            "Remove",
            "Remove the chosen friend",
            lambda: Unfriend(guid=self.list.selected) if self.list.selected else None,
        )
        self.lay_out((self.list, 1), row_of(self.name, self.add, self.remove))
        self.name.textChanged.connect(self.refresh_now)
        self.name.returnPressed.connect(self.add.click)
        self.add.clicked.connect(self.name.clear)

    def show_state(self) -> None:
        friends = sorted(self.state.friends, key=lambda each: (not each.is_online, each.name.casefold()))
        self.list.show_rows(
            [
                Row(each.guid, (each.name, "online" if each.is_online else ""), None if each.is_online else Tone.MUTED)
                for each in friends
            ]
        )

    def _addition(self) -> Befriend | None:
        name = self.name.text().strip() or (self.selected_player.name if self.selected_player else "")
        return Befriend(name=name) if name else None


class TitlesDock(ListDock[TitlesChanged]):
    def __init__(self, bus: UiBus, world: WorldView) -> None:
        super().__init__("Titles", bus, world, TitlesChanged(), "Title", "")
        self.choose = self.button("Show this title", "Others see it when they examine you", self._choice)
        self.lay_out((self.list, 1), self.choose)

    def show_state(self) -> None:
        shown = self.state.shown
        self.list.show_rows([Row(each, (f"Title {each}", "shown" * (each == shown))) for each in self.state.titles])

    def _choice(self) -> ShowTitle | None:
        return None if self.list.selected in (None, self.state.shown) else ShowTitle(title=self.list.selected)
