"""Making, deleting and restoring characters."""

from app.sandbox.features.combat.magic import SPELLS
from app.sandbox.features.handlers import at_character_list
from app.sandbox.features.login import NOT_YOURS, WRONG_VERSION, character_list, listing
from app.sandbox.model.accounts import Character
from app.sandbox.model.item import make_stacks
from app.sandbox.model.places import pose_at
from app.sandbox.model.player import Player, Session
from app.sandbox.model.world import World
from app.sandbox.village import SPAWN
from protocol.enums import Training
from protocol.messages import login

CREATED = 1
NAME_TAKEN = 3
NAME_BANNED = 4
CORRUPT = 5
CANNOT_DELETE = 6
ATTRIBUTE_CREDITS = 330
RESTORABLE_FOR = 3600.0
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
        session.disconnect()
    elif not _is_valid_build(request):
        session.send(login.CharacterCreateResponse(code=CORRUPT))
    elif any(name == other.name.casefold() for other in world.characters()):
        # ACE checks the name twice, and answers each time.
        session.send(*[login.CharacterCreateResponse(code=NAME_TAKEN)] * 2)
    else:
        character = _new_character(world, request)
        session.account.characters.append(character)
        session.send(login.CharacterCreateResponse(code=CREATED, character=listing(character)))


def _new_character(world: World, request: login.CharacterCreate) -> Character:
    pose = next(world.starting_places) if world.starting_places else pose_at(SPAWN)
    character = Character(next(world.player_guids), request, pose)
    character.pack.fill(make_stacks(world.dynamic_guids, world.starting_items))
    character.sheet.spells = list(SPELLS)
    character.sheet.total_experience = character.sheet.unassigned_experience = world.starting_experience
    return character


def _is_valid_build(made: login.CharacterCreate) -> bool:
    attributes = (made.strength, made.endurance, made.coordination, made.quickness, made.focus, made.self_)
    return (
        all(10 <= value <= 100 for value in attributes)
        and sum(attributes) <= ATTRIBUTE_CREDITS
        and all(made.skills[skill] == Training.INACTIVE for skill in _UNUSED_SKILL_IDS)
    )


@at_character_list(login.CharacterDelete)
def _delete(world: World, session: Session, request: login.CharacterDelete) -> None:
    account = session.account
    if request.slot >= len(account.characters):
        return
    character = account.characters[request.slot]
    if request.account != account.name or character.deleted_at is not None or character.guid in world.entities:
        session.send(login.CharacterError(code=CANNOT_DELETE))
        return
    deleted_at = character.deleted_at = world.clock.now

    def purge() -> None:
        if character.deleted_at == deleted_at and character in account.characters:
            account.characters.remove(character)

    world.clock.after(RESTORABLE_FOR, purge)
    session.send(login.CharacterDeleted(), character_list(account))


@at_character_list(login.CharacterRestore)
def _restore(world: World, session: Session, request: login.CharacterRestore) -> None:
    character = session.account.character(request.guid)
    if character is None:
        return
    if character.deleted_at is None:
        session.send(login.CharacterError(code=NOT_YOURS))
    else:
        character.deleted_at = None
        session.send(login.CharacterCreateResponse(code=CREATED, character=listing(character)))
