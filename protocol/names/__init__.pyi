from .effects import PlayScript, SoundType
from .error_codes import ErrorCode
from .motions import MotionCommand

__all__ = ["ErrorCode", "MotionCommand", "PlayScript", "SoundType"]
