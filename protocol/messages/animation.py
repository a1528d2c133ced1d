"""Commands for movement, effects and looks that the original client knows and ACE does not use."""

from protocol.codec import F32, U32, GameAction, Guid, Id, Queue, ServerMessage
from protocol.messages.movement import Hold
from protocol.messages.named import WholeCommand
from protocol.messages.objects import Appearance


class AutonomyLevel(GameAction, sub_opcode=0xF752):
    """Says how much of its own movement the client decides."""

    level: U32


class DoMovementCommand(GameAction, sub_opcode=0xF61E):
    """Asks the server to start a motion, for a client that does not move its own body."""

    motion: WholeCommand
    speed: F32 = 1.0
    hold_key: Hold


class StopMovementCommand(GameAction, sub_opcode=0xF661):
    motion: WholeCommand
    hold_key: Hold


class JumpNonAutonomous(GameAction, sub_opcode=0xF7C9):
    extent: F32


class PlayScriptId(ServerMessage, opcode=0xF754, queue=Queue.WORLD):
    """Plays a particle effect on an object, by the effect's id in the game data."""

    guid: Guid
    script_id: Id


class SetPlayerVisualDesc(ServerMessage, opcode=0xF630):
    appearance: Appearance
