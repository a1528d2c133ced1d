"""Plays a capture to the actors, on a clock of its own."""

from actors.playback.replay_runner import ActorFactory, Moment, ReplayRunner
from actors.playback.source import Playback

__all__ = ["ActorFactory", "Moment", "Playback", "ReplayRunner"]
