"""Books and inscriptions."""

from typing import Annotated

from protocol.codec import I32, U32, Bool, ClientText, Counted, GameAction, GameEvent, Guid, Id, IfFlag, Struct, Text


class Page(Struct):
    author: Guid
    author_name: Text
    author_account: Text = ""
    """The author's account. ACE sends a joke instead unless the reader is staff."""
    version: Id = 0xFFFF0002
    has_text: Bool = 0
    ignore_author: Bool = 0
    text: Annotated[Text | None, IfFlag(0x1, "has_text")] = None


class BookData(GameAction, sub_opcode=0x00AA):
    book: Guid


class BookDataResponse(GameEvent, sub_opcode=0x00B4):
    book: Guid
    max_pages: I32
    page_count: I32
    """ACE repeats `max_pages` here."""
    max_characters: I32
    pages: Annotated[tuple[Page, ...], Counted(U32)]
    inscription: Text = ""
    scribe: Guid = 0
    scribe_name: Text = ""


class BookPageData(GameAction, sub_opcode=0x00AE):
    book: Guid
    index: I32


class BookPageDataResponse(GameEvent, sub_opcode=0x00B8):
    book: Guid
    index: I32
    page: Page


class _PageOutcome(GameEvent):
    book: Guid
    index: I32
    success: Bool


class BookModifyPage(GameAction, sub_opcode=0x00AB):
    book: Guid
    index: I32
    text: ClientText


class BookModifyPageResponse(_PageOutcome, sub_opcode=0x00B5):
    pass


class BookAddPage(GameAction, sub_opcode=0x00AC):
    book: Guid


class BookAddPageResponse(_PageOutcome, sub_opcode=0x00B6):
    pass


class BookDeletePage(GameAction, sub_opcode=0x00AD):
    book: Guid
    index: I32


class BookDeletePageResponse(_PageOutcome, sub_opcode=0x00B7):
    pass


class SetInscription(GameAction, sub_opcode=0x00BF):
    guid: Guid
    text: ClientText


class InscriptionResponse(GameEvent, sub_opcode=0x00C3):
    guid: Guid
    text: Text
    reader: Guid
    scribe_name: Text
    scribe_account: Text
