"""What the window has been told about the world, and how it puts that into words."""

import math

from actors.messages.entity import Entity
from actors.messages.interaction import SelectionChanged
from actors.messages.movement import Frame
from actors.messages.world import EntityChanged, EntityRemoved, FellowsChanged, SceneryKnown
from physics.coordinates import Pose, map_label, to_wire
from protocol.enums import PhysicsState
from resources.scenery import Scenery
from ui.switchboard import Switchboard

FACTS = ("Guid", "Kind", "Class", "Distance", "Location", "State")


class WorldView:
    """Make it before the parts that read it, so that it hears each message first."""

    def __init__(self, board: Switchboard) -> None:
        self.entities: dict[int, Entity] = {}
        self.frame: Frame | None = None
        self.scenery: Scenery | None = None
        self.selection: int | None = None
        self.fellows: frozenset[int] = frozenset()
        board.on(EntityChanged, lambda news: self.entities.update({news.entity.guid: news.entity}))
        board.on(EntityRemoved, lambda news: self.entities.pop(news.guid, None))
        board.on(FellowsChanged, lambda news: setattr(self, "fellows", news.guids))
        board.on(Frame, lambda frame: setattr(self, "frame", frame))
        board.on(SceneryKnown, lambda news: setattr(self, "scenery", news.scenery))
        board.on(SelectionChanged, lambda news: setattr(self, "selection", news.guid))

    @property
    def player(self) -> int | None:
        return self.frame.player if self.frame else None

    @property
    def selected(self) -> Entity | None:
        return None if self.selection is None else self.entities.get(self.selection)

    def pose(self, guid: int | None) -> Pose | None:
        return self.frame.pose(guid) if self.frame and guid is not None else None

    def facts(self, entity: Entity) -> dict[str, str]:
        here, there = self.pose(self.player), self.pose(entity.guid)
        values = (
            f"0x{entity.guid:08X}",
            entity.kind.value,
            str(entity.game.class_id),
            f"{math.dist(here[1:4], there[1:4]):.1f} m" if here and there else "unknown",
            location_text(there, "\n") if there else "carried" if entity.carried else "unknown",
            f"0x{entity.state:08X}\n{state_text(entity.state)}",
        )
        return dict(zip(FACTS, values, strict=True))


def location_text(pose: Pose, separator: str = "   ") -> str:
    x, y, z = to_wire(pose).origin
    return f"{map_label(pose) or 'Indoors'}   0x{pose.cell:08X}{separator}[{x:.2f} {y:.2f} {z:.2f}]"


def state_text(state: int) -> str:
    names = [str(flag.name).lower().replace("_", " ") for flag in PhysicsState if state & flag]
    if unnamed := state & ~sum(PhysicsState):
        names.append(f"0x{unnamed:X}")
    return ", ".join(names) or "no flags"
