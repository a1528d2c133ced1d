"""An immutable table of entities, which WorldState publishes and the other actors share."""

from collections.abc import Iterator

from actors.messages.entity import Entity

_MAX_CHANGES = 64


class EntityTable:
    """Entities by guid, in the order in which they appeared.

    So that a changed copy is cheap, copies share one large dict and each has a small dict of recent changes.
    """

    __slots__ = ("_base", "_changes")
    shared_by_copies = True

    def __init__(self) -> None:
        self._base: dict[int | None, Entity] = {}
        self._changes: dict[int | None, Entity | None] = {}

    def get(self, guid: int | None) -> Entity | None:
        return self._changes[guid] if guid in self._changes else self._base.get(guid)

    def __getitem__(self, guid: int | None) -> Entity:
        if entity := self.get(guid):
            return entity
        raise KeyError(guid)

    def __contains__(self, guid: int | None) -> bool:
        return self.get(guid) is not None

    def values(self) -> Iterator[Entity]:
        return filter(None, (self._base | self._changes).values())

    def changed(self, guid: int, entity: Entity | None) -> "EntityTable":
        """Returns a copy in which the guid has this entity, or none."""
        copy = EntityTable()
        copy._base, changes = self._base, self._changes
        is_returning = guid in changes and changes[guid] is None  # It must not take its old place in the order.
        if is_returning or len(changes) >= _MAX_CHANGES:
            copy._base, changes = self._base | {each: value for each, value in changes.items() if value}, {}
            for each in [each for each, value in self._changes.items() if value is None]:
                copy._base.pop(each, None)
        copy._changes = changes | {guid: entity}
        return copy
