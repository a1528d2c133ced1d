"""Says in a few words what state the inspected entity is in: "Shut, locked, 10 m away, blocks you"."""

from collections.abc import Iterator

from actors.messages.entity import Entity, Kind
from actors.messages.inspector import LOCK, Absence, Inspected
from actors.messages.items import is_container
from protocol.enums import DescriptionFlag
from ui.world_view import WorldView

_LOCKED = 3
"""The key of the boolean property."""


def facts_of(world: WorldView, inspected: Inspected, health: str = "") -> str:
    """`health` is the server's latest report of the entity's health, if there is any."""
    if entity := inspected.entity:
        facts = [*_condition(inspected, entity, health), *_whereabouts(world, entity)]
    else:
        facts = [_fate(inspected.absence, world.player)] if inspected.absence else []
    text = ", ".join(facts)
    return text[:1].upper() + text[1:]


def _fate(absence: Absence, player: int | None) -> str:
    last = absence.entity
    if last is None:
        return "never created"
    if last.kind is Kind.PLAYER and (last.guid == player or absence.reason == "the server deleted it"):
        return "teleported away" if last.hidden else "logged off"
    return "dead and gone" if last.is_creature and last.is_dead else "gone"


def _condition(inspected: Inspected, entity: Entity, health: str) -> Iterator[str]:
    is_chest = (
        is_container(entity) and entity.flags & DescriptionFlag.STUCK and not entity.flags & DescriptionFlag.CORPSE
    )
    if entity.kind is Kind.DOOR or is_chest:
        yield "open" if entity.is_open else "shut"
        if (is_locked := _is_locked(inspected)) is not None:
            yield "locked" if is_locked else "unlocked"
    profile = entity.appraisal and entity.appraisal.creature
    if entity.is_creature and entity.is_dead:
        yield "dead"
    elif health:
        yield f"health {health}"
    elif profile:
        yield f"health {profile.health:,} of {profile.max_health:,} when examined"
    if entity.hidden:
        yield "in portal space" if entity.kind is Kind.PLAYER else "hidden"
    if entity.stack_size > 1:
        yield f"a stack of {entity.stack_size:,}"
    if entity.structure is not None:
        yield "1 use left" if entity.structure == 1 else f"{entity.structure:,} uses left"


def _is_locked(inspected: Inspected) -> bool | None:
    """Returns the latest of an update, an appraisal and the sound of a tried lock. A description does not say."""
    histories = inspected.histories
    evidence = [
        *((change.cause, True) for change in histories.get(LOCK, ())),
        *(
            (change.cause, bool(change.new))
            for change in histories.get(f"bools.{_LOCKED}", ())
            if change.new is not None
        ),
        *(
            (change.cause, bool(change.new.bools[_LOCKED]))
            for change in histories.get("appraisal", ())
            if change.new and _LOCKED in change.new.bools
        ),
    ]
    return max(evidence, key=lambda each: each[0].number or 0)[1] if evidence else None


def _whereabouts(world: WorldView, entity: Entity) -> Iterator[str]:
    if entity.guid == world.player:
        yield "this is you"
    elif holder := entity.container or entity.wielder:
        known = world.last_known(holder)
        name = "you" if holder == world.player else known.name if known else f"0x{holder:08X}"
        yield f"equipped by {name}" if entity.wielder else "in your pack" if holder == world.player else f"in {name}"
    elif (distance := world.distance(entity.guid)) is not None:
        yield f"{round(distance, 1):g} m away" if distance < 10 else f"{distance:,.0f} m away"
        outline = next((each for each in world.shapes.shapes if each.guid == entity.guid), None)
        if outline and (outline.solid or entity.kind is Kind.DOOR):
            yield "blocks you" if outline.solid else "lets you through"
    elif world.pose(entity.guid) is None:
        yield "not in sight"
