"""Plays a capture to the actors, on a clock of its own."""

from actors.playback.source import Playback
from actors.playback.theatre import Cast, Moment, Theatre

__all__ = ["Cast", "Moment", "Playback", "Theatre"]
