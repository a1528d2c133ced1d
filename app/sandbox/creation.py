"""Making a character."""

from app.sandbox.accounts import Character
from app.sandbox.handlers import at_character_list
from app.sandbox.login import WRONG_VERSION
from app.sandbox.player import Player, Session
from app.sandbox.village import pose_at
from app.sandbox.world import World
from protocol.enums import Training
from protocol.messages import login
from resources.village import SPAWN

CREATED = 1
NAME_TAKEN = 3
NAME_BANNED = 4
CORRUPT = 5
ATTRIBUTE_CREDITS = 330
_HERITAGES = range(1, 14)
_GENDERS = (1, 2)
_UNUSED_SKILL_IDS = (0, 8, 17, 25, 26, 42, 53)


@at_character_list(login.CharacterCreate)
def _create(world: World, session: Session, request: login.CharacterCreate) -> None:
    if request.account != session.account.name or request.heritage not in _HERITAGES or request.gender not in _GENDERS:
        return
    name = request.name.casefold()
    creatures = (each for each in world.entities.values() if each.body.is_creature and not isinstance(each, Player))
    if not name.strip() or any(name == creature.name.casefold() for creature in creatures):
        session.send(login.CharacterCreateResponse(code=NAME_BANNED))
    elif len(request.skills) != login.SKILL_SLOTS:
        session.send(WRONG_VERSION)
        session.hang_up()
    elif not _adds_up(request):
        session.send(login.CharacterCreateResponse(code=CORRUPT))
    elif any(name == other.name.casefold() for other in world.characters()):
        # ACE checks the name twice, and answers each time.
        session.send(*[login.CharacterCreateResponse(code=NAME_TAKEN)] * 2)
    else:
        character = Character(next(world.player_guids), request, pose_at(SPAWN), stamina=request.endurance)
        session.account.characters.append(character)
        listed = login.Character(guid=character.guid, name=character.name)
        session.send(login.CharacterCreateResponse(code=CREATED, character=listed))


def _adds_up(made: login.CharacterCreate) -> bool:
    attributes = (made.strength, made.endurance, made.coordination, made.quickness, made.focus, made.self_)
    return (
        all(10 <= value <= 100 for value in attributes)
        and sum(attributes) <= ATTRIBUTE_CREDITS
        and all(made.skills[skill] == Training.INACTIVE for skill in _UNUSED_SKILL_IDS)
    )
