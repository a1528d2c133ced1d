"""Probes: log lines that can be switched on while the client runs. One that is off is not even called."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any, ClassVar

from pydantic import BaseModel

from actors.messages.movement import Frame
from actors.messages.probes import ProbeLine, ProbesListed, ProbeState, SwitchProbe
from actors.messages.session import WorldReset
from actors.messages.world import PlayerKnown
from actors.runtime.actor import Actor, handlers_of, handles
from actors.runtime.bus import Bus
from physics.coordinates import Pose

PROBES: dict[str, type["Probe"]] = {}


class Probe:
    """Subclassing registers a probe: its variable, its menu item and checkbox, and through `handles` its lines.

    The docstring is its description. With no variable it is always on.
    """

    title: ClassVar[str]
    variable: ClassVar[str | None]

    def __init_subclass__(cls, *, name: str, title: str, variable: str | None, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.title, cls.variable = title, variable
        PROBES[name] = cls

    def __init__(self, probes: "Probes") -> None:
        self.probes = probes

    def write(self, text: str) -> None:
        self.probes.emit(ProbeLine(text=text))


class Probes(Actor):
    """Runs the probes. They tap the bus directly, so their lines come in the order that things happened."""

    def __init__(self, bus: Bus, environment: Mapping[str, str], clock: Callable[[], float]) -> None:
        super().__init__(bus)
        self._bus = bus
        self._clock = clock
        self._began = clock()
        self._probes = {name: kind(self) for name, kind in PROBES.items()}
        self._taps: dict[str, list[Callable[[], None]]] = {}
        self.player: int | None = None
        self._frame: Frame | None = None
        self._own_taps = [
            bus.tap(PlayerKnown, self._on_player_known),
            bus.tap(Frame, self._on_frame),
            bus.tap(WorldReset, self._unsubscribe),
        ]
        for name, probe in self._probes.items():
            self._switch(name, probe.variable is None or environment.get(probe.variable, "").strip() == "1")

    @property
    def elapsed(self) -> float:
        return self._clock() - self._began

    @property
    def own_pose(self) -> Pose | None:
        return self._frame.pose(self.player) if self._frame else None

    def current_state(self) -> Iterator[BaseModel]:
        yield self._listing()

    def start(self) -> None:
        self.emit(self._listing())

    def _unsubscribe(self, _: WorldReset) -> None:
        """Stops every tap. A window's bus outlives its connections, and the next has probes of its own."""
        for stop in chain(self._own_taps, *self._taps.values()):
            stop()

    def _on_player_known(self, known: PlayerKnown) -> None:
        self.player = known.guid

    def _on_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _on_switch(self, switch: SwitchProbe) -> None:
        if switch.name in self._probes:
            self._switch(switch.name, switch.on)
        self.emit(self._listing())

    def _switch(self, name: str, on: bool) -> None:
        for stop in self._taps.pop(name, ()):
            stop()
        if on:
            probe = self._probes[name]
            self._taps[name] = [
                self._bus.tap(kind, partial(handler, probe))
                for kind, handlers in handlers_of(probe).items()
                for handler in handlers
            ]

    def _listing(self) -> ProbesListed:
        states = (
            ProbeState(
                name=name,
                title=probe.title,
                description=probe.__doc__ or "",
                variable=probe.variable,
                on=name in self._taps,
            )
            for name, probe in self._probes.items()
            if probe.variable
        )
        return ProbesListed(probes=tuple(states))
