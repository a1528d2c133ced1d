"""What the window asks to be shown next. Each of these ends what is running first, logging off if need be."""

from pathlib import Path

from actors.messages.base import ActorMessage


class OpenCapture(ActorMessage):
    path: Path
