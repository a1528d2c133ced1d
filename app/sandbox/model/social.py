"""One side of a trade, and a fellowship."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from app.sandbox.model.item import Item
from protocol.codec import ServerMessage
from protocol.enums import VitalId
from protocol.messages import fellowship as wire

if TYPE_CHECKING:
    from app.sandbox.model.player import Player


@dataclass(eq=False)
class Offer:
    partner: "Player"
    items: dict[int, Item] = field(default_factory=dict)
    is_accepted: bool = False
    is_being_exchanged: bool = False


@dataclass(eq=False)
class Fellowship:
    name: str
    leader: "Player"
    members: list["Player"]
    shares_experience: bool
    is_open: bool = False

    def send(self, *messages: ServerMessage) -> None:
        for member in self.members:
            member.send(*messages)

    def description(self) -> wire.FellowshipFullUpdate:
        described = wire.Fellowship(
            members={member.guid: _fellow(member) for member in self.members},
            name=self.name,
            leader=self.leader.guid,
            shares_experience=self.shares_experience,
            open=self.is_open,
        )
        return wire.FellowshipFullUpdate(fellowship=described)

    def send_vitals(self, of: "Player") -> None:
        for member in self.members:
            if member.watches_fellows:
                member.send(wire.FellowshipUpdateFellow(guid=of.guid, fellow=_fellow(of), change=3))


def _fellow(player: "Player") -> wire.Fellow:
    sheet, fields = player.character.sheet, dict[str, int]()
    for vital in (VitalId.HEALTH, VitalId.STAMINA, VitalId.MANA):
        fields |= {vital.name.lower(): sheet.current[vital], f"max_{vital.name.lower()}": sheet.maximum(vital)}
    return wire.Fellow.model_validate({"name": player.name, "level": player.level, **fields})
