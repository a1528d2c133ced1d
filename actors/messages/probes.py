"""Switching probes, and what they write."""

from actors.messages.base import ActorMessage


class ProbeState(ActorMessage):
    name: str
    title: str
    description: str
    variable: str
    on: bool


class ProbesListed(ActorMessage):
    """Every switchable probe. Sent at the start and after each switch."""

    probes: tuple[ProbeState, ...]


class SwitchProbe(ActorMessage):
    name: str
    on: bool


class ProbeLine(ActorMessage):
    text: str
