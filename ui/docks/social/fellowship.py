"""The Fellowship dock: the members and their vitals, and what the leader can do."""

from PySide6.QtWidgets import QCheckBox, QLineEdit

from actors.messages.interaction import Select
from actors.messages.social import (
    CreateFellowship,
    Dismiss,
    Fellow,
    Fellowship,
    FellowshipChanged,
    LeaveFellowship,
    OpenFellowship,
    OptionsChanged,
    PassLead,
    Recruit,
    SetOption,
)
from protocol.character_options import Option
from ui.bus import UiBus
from ui.docks.combat.keyed_list import Row
from ui.docks.items.parts import heading, row_of
from ui.docks.social.parts import ListDock, on_click
from ui.theme import Tone
from ui.widgets import hbox, panel, vbox
from ui.world_view import WorldView

_LOW_HEALTH = 0.35


class FellowshipDock(ListDock[FellowshipChanged]):
    def __init__(self, bus: UiBus, world: WorldView) -> None:
        columns = ("Member", "Health", "Stam.", "Mana")
        super().__init__("Fellowship", bus, world, FellowshipChanged(fellowship=None), *columns)
        self.name, self.new_name = heading(), QLineEdit(placeholderText="Name a new fellowship", maxLength=100)
        self.create_button = self.button("Create", "Start a fellowship with this name", self._creation)
        self.invitable = on_click(QCheckBox("Let others invite me"), self._allow_invitations)
        self.is_open = on_click(QCheckBox("Anyone may recruit"), self._open)
        self.recruit = self.button("Recruit", "Invite the player who is selected in the world", self._recruitment)
        self.dismiss = self.button("Dismiss", "Dismiss the chosen member", lambda: self._about_chosen(Dismiss))
        self.promote = self.button("Promote", "Make the chosen member the leader", lambda: self._about_chosen(PassLead))
        self.leave = self.button("Leave", "Leave the fellowship", lambda: LeaveFellowship() if self._ours else None)
        self.disband = self.button(
            "Disband", "End it for everyone", lambda: LeaveFellowship(disband=True) if self._is_leading else None
        )
        self._outside = panel(vbox(row_of(self.new_name, self.create_button), self.invitable, None, margins=0))
        buttons = hbox(self.recruit, self.dismiss, self.promote, spacing=4), hbox(self.leave, self.disband, spacing=4)
        self._inside = panel(vbox(self.name, (self.list, 1), self.is_open, *buttons, margins=0, spacing=4))
        self._inside.hide()
        self.lay_out(self._outside, self._inside)

        self.new_name.textChanged.connect(self.refresh_now)
        self.new_name.returnPressed.connect(self.create_button.click)
        self.list.clicked.connect(self._select_in_world)
        bus.on(OptionsChanged, lambda m: self.invitable.setChecked(Option.IGNORE_FELLOWSHIP_REQUESTS not in m.options))

    @property
    def _ours(self) -> Fellowship | None:
        return self.state.fellowship

    @property
    def _is_leading(self) -> bool:
        return self._ours is not None and self._ours.is_led_by(self._world.player)

    def show_state(self) -> None:
        ours = self._ours or Fellowship()
        if self._ours:
            self.new_name.clearFocus()  # Or hiding it would pass the keyboard to the list.
        self._outside.setVisible(self._ours is None)
        self._inside.setVisible(self._ours is not None)
        self.name.setText(ours.name)
        self.list.show_rows([_row(each, is_leader=ours.is_led_by(each.guid)) for each in ours.members])
        self.is_open.setChecked(ours.is_open)
        self.is_open.setEnabled(self._is_leading)

    def _creation(self) -> CreateFellowship | None:
        return CreateFellowship(name=self.new_name.text()) if self.new_name.text().strip() else None

    def _recruitment(self) -> Recruit | None:
        ours, player = self._ours, self.selected_player
        may_recruit = ours and player and not ours.member(player.guid) and (ours.is_open or self._is_leading)
        return Recruit(guid=player.guid) if player and may_recruit else None

    def _about_chosen(self, request: type[Dismiss | PassLead]) -> Dismiss | PassLead | None:
        is_allowed = self._is_leading and self.list.selected not in (None, self._world.player)
        return request(guid=self.list.selected) if is_allowed else None

    def _allow_invitations(self) -> None:
        self._bus.send(SetOption(option=Option.IGNORE_FELLOWSHIP_REQUESTS, on=not self.invitable.isChecked()))

    def _open(self) -> None:
        self._bus.send(OpenFellowship(is_open=self.is_open.isChecked()))
        self.refresh_soon()

    def _select_in_world(self) -> None:
        if self.list.selected in self._world.entities:
            self._bus.send(Select(guid=self.list.selected))


def _row(member: Fellow, *, is_leader: bool) -> Row:
    name = f"{member.name} \N{BLACK STAR}" if is_leader else member.name
    tone = Tone.BAD if member.vitals.health.fraction < _LOW_HEALTH else None
    tip = f"{member.name}, level {member.level}{', the leader' if is_leader else ''}"
    return Row(member.guid, (name, *(f"{each.current}/{each.maximum}" for each in member.vitals)), tone, tip)
