"""Books and signposts. As on the original's servers, a page's text is sent only when it is asked for."""

from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.inventory import find_near
from app.sandbox.features.use import activate
from app.sandbox.model.entity import Entity, fixture
from app.sandbox.model.item import Item
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import Model
from physics.coordinates import Pose
from protocol.enums import DescriptionFlag, ItemType, PhysicsState
from protocol.messages.writing import BookDataResponse, BookPageData, BookPageDataResponse, Page

_BLANK_PAGE = Page(author=0xFFFFFFFF, author_name="Tirenia")
_MAX_CHARACTERS = 1000


class Signpost(Entity):
    """A sign that is a book of one page, like those of the game's training academy."""

    def __init__(self, guid: int, name: str, pose: Pose, text: str) -> None:
        game = fixture(name, ItemType.WRITABLE, DescriptionFlag.BOOK, use_radius=5.0)
        super().__init__(guid, game, Model.SIGN, pose, PhysicsState.GRAVITY)
        self.text = text


def _pages_of(thing: Entity | None) -> tuple[str, ...]:
    return (thing.text,) if isinstance(thing, Signpost) else thing.template.pages if isinstance(thing, Item) else ()


@activate.register(Signpost)
def open_book(book: Entity, world: World, player: Player) -> None:
    count = len(_pages_of(book))
    pages = (_BLANK_PAGE,) * count
    player.send(
        BookDataResponse(book=book.guid, max_pages=count, page_count=count, max_characters=_MAX_CHARACTERS, pages=pages)
    )


@in_world(BookPageData)
def _send_page(world: World, player: Player, request: BookPageData) -> None:
    pages = _pages_of(find_near(world, player, request.book))
    if 0 <= request.index < len(pages):
        page = _BLANK_PAGE.replace(has_text=1, text=pages[request.index])
        player.send(BookPageDataResponse(book=request.book, index=request.index, page=page))
