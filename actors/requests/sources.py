"""The base of the actors whose state requests read."""

from typing import ClassVar

from actors.messages.requests import CaughtUp, WorldCaughtUp
from actors.runtime.actor import Actor, handles


class StateSource(Actor):
    """Actors run in no fixed order, so a ping counts as answered only when each of these has passed the answer on."""

    names: ClassVar[set[str]] = set()

    def __init_subclass__(cls) -> None:
        cls.names.add(cls.__name__)

    def publish_pending(self) -> None:
        """Publishes any change that it has been holding back."""

    @handles
    def _pass_on(self, _: WorldCaughtUp) -> None:
        self.publish_pending()
        self.emit(CaughtUp(source=type(self).__name__))
