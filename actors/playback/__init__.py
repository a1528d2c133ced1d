"""Plays a capture to the actors, on a clock of its own."""

from actors.playback.replay_runner import Cast, Moment, Theatre
from actors.playback.source import Playback

__all__ = ["Cast", "Moment", "Playback", "Theatre"]
