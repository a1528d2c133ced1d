"""The game boards. A colour is 0 for white, 1 for black and -1 for neither."""

from typing import Annotated

from protocol.codec import I32, Bool, GameAction, GameEvent, Guid, IfEquals, Struct


class Square(Struct):
    x: I32
    y: I32


class ChessJoin(GameAction, sub_opcode=0x0269):
    board: Guid
    color: I32 = -1


class JoinGameResponse(GameEvent, sub_opcode=0x0281):
    board: Guid
    color: I32


class StartGame(GameEvent, sub_opcode=0x0282):
    board: Guid
    color: I32


class ChessMove(GameAction, sub_opcode=0x026B):
    start: Square
    end: Square


class ChessMovePass(GameAction, sub_opcode=0x026D):
    """Asks to pass the player's turn in a chess game, which has no effect on ACE."""


class MoveResponse(GameEvent, sub_opcode=0x0283):
    board: Guid
    result: I32


TO_SQUARE, FROM_TO, PIECE_SELECTED = 4, 5, 6


class OpponentTurn(GameEvent, sub_opcode=0x0284):
    board: Guid
    color: I32
    type: I32 = FROM_TO
    player: Guid
    square: Annotated[Square | None, IfEquals("type", TO_SQUARE)] = None
    start: Annotated[Square | None, IfEquals("type", FROM_TO)] = None
    end: Annotated[Square | None, IfEquals("type", FROM_TO)] = None
    piece: Annotated[Guid | None, IfEquals("type", PIECE_SELECTED)] = None


class ChessStalemate(GameAction, sub_opcode=0x026E):
    offered: Bool


class OpponentStalemate(GameEvent, sub_opcode=0x0285):
    board: Guid
    color: I32
    offered: Bool


class ChessQuit(GameAction, sub_opcode=0x026A):
    """Leaves the chess game, and loses it if it has begun."""


class GameOver(GameEvent, sub_opcode=0x028C):
    board: Guid
    winner: I32
