"""NPCs, which stand where they are put and greet a player who uses them."""

from app.sandbox.features.approach import turn_to
from app.sandbox.features.use import activate
from app.sandbox.model.catalog import ItemTemplate
from app.sandbox.model.entity import CREATURE_STATE, Entity, fixture
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import Model
from app.sandbox.village.looks import Look
from physics.coordinates import Pose
from protocol.enums import ItemType
from protocol.messages.chat import HearTell

_YELLOW = 8


class Npc(Entity):
    """An NPC that takes the `accepted` items as gifts. `{name}` in its greeting becomes the player's name."""

    def __init__(
        self, guid: int, name: str, pose: Pose, greeting: str, look: Look, accepted: tuple[ItemTemplate, ...] = ()
    ) -> None:
        game = fixture(name, ItemType.CREATURE, use_radius=3.0, radar_color=_YELLOW)
        super().__init__(guid, game, Model.HUMAN, pose, CREATURE_STATE, look)
        self.greeting = greeting
        self.accepted = accepted

    def tell(self, player: Player, text: str) -> None:
        player.send(HearTell(text=text, sender_name=self.name, sender=self.guid, target=player.guid))


@activate.register
def _talk(npc: Npc, world: World, player: Player) -> None:
    greeting = npc.greeting.replace("{name}", player.name)
    turn_to(world, npc, player, lambda: npc.tell(player, greeting) if player in world else None)
