"""The server's check of the client's data files."""

from typing import Annotated

from protocol.codec import I32, U32, ClientMessage, Counted, EncodeError, Queue, ServerMessage, Struct
from protocol.codec.cursor import Kind, Reader, Siblings
from protocol.codec.layout import kind_of


class DDDInterrogation(ServerMessage, opcode=0xF7E5, queue=Queue.DATA):
    """Asks which versions of the data files the client has. Answered with DDDInterrogationResponse."""

    region: U32 = 1
    name_rule_language: U32 = 1
    product: U32 = 1
    languages: Annotated[tuple[U32, ...], Counted(U32)] = (0, 1)


class _Runs(Kind):
    """A list of iteration numbers and runs, which ends when they cover `total` iterations."""

    _NUMBER = kind_of(I32)

    def read(self, reader: Reader, siblings: Siblings) -> tuple[int, ...]:
        numbers: list[int] = []
        left = siblings["total"]
        while left:
            numbers.append(reader.read_part(len(numbers), self._NUMBER, siblings))
            left -= self._iterations(numbers[-1])
        return tuple(numbers)

    def write(self, out: bytearray, value: tuple[int, ...], siblings: Siblings) -> None:
        # On a mismatch ACE would read on to the end of the message.
        if sum(map(self._iterations, value)) != siblings["total"]:
            raise EncodeError(f"does not add up to the total of {siblings['total']}")
        for number in value:
            self._NUMBER.write(out, number, siblings)

    @staticmethod
    def _iterations(number: int) -> int:
        return -number - 1 if number < 0 else 1


class FileIterations(Struct):
    """The updates that one data file has had."""

    type: I32
    id: I32
    total: I32
    runs: Annotated[tuple[I32, ...], _Runs()]
    """Iteration numbers. A negative one, -n, says that the next starts a run of n: a whole file is (-total, 1)."""


class DDDInterrogationResponse(ClientMessage, opcode=0xF7E6, queue=Queue.DATA):
    """Reports the versions of the client's data files. ACE accepts an empty list."""

    language: U32 = 1
    files: Annotated[tuple[FileIterations, ...], Counted(U32)] = ()
    files_without_keys: Annotated[tuple[FileIterations, ...], Counted(U32)] = ()
    flags: U32 = 0


class DDDEnd(ServerMessage, opcode=0xF7EA, queue=Queue.DATA):
    """The server has finished checking or patching the data files."""


class DDDEndReply(ClientMessage, opcode=0xF7EA, queue=Queue.DATA):
    """The client has finished checking or patching its data files. After a patch, ACE answers with DDDEnd."""
