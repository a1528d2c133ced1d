"""Making, deleting and restoring characters."""

from collections.abc import Sized

from app.sandbox.features.combat.magic import STARTING_SPELLS
from app.sandbox.features.handlers import at_character_list
from app.sandbox.features.login import NOT_YOURS, WRONG_VERSION, character_list, listing
from app.sandbox.model.accounts import Character
from app.sandbox.model.item import make_stacks
from app.sandbox.model.places import pose_at
from app.sandbox.model.player import Player, Session
from app.sandbox.model.world import World
from physics.coordinates import heading_of
from protocol.enums import Training
from protocol.messages import login
from resources.dat.creation import CHAR_GEN_ID, CharGen, HeritageGroup
from resources.tables.creation import portrait_of, skill_offers

CREATED = 1
NAME_TAKEN = 3
NAME_BANNED = 4
CORRUPT = 5
CANNOT_DELETE = 6
RESTORABLE_FOR = 3600.0


@at_character_list(login.CharacterCreate)
def _create(world: World, session: Session, request: login.CharacterCreate) -> None:
    table = world.library.load(CharGen, CHAR_GEN_ID)
    if request.account != session.account.name or not _is_offered(table, request):
        return  # ACE does not answer these either.
    name = request.name.casefold()
    creatures = (each for each in world.entities.values() if each.body.is_creature and not isinstance(each, Player))
    if not name.strip() or any(name == creature.name.casefold() for creature in creatures):
        session.send(login.CharacterCreateResponse(code=NAME_BANNED))
    elif len(request.skills) != login.SKILL_SLOTS:
        session.send(WRONG_VERSION)
        session.disconnect()
    elif not _is_valid_build(world, table.heritages[request.heritage], request):
        session.send(login.CharacterCreateResponse(code=CORRUPT))
    elif any(name == other.name.casefold() for other in world.characters()):
        # ACE checks the name twice, and answers each time.
        session.send(*[login.CharacterCreateResponse(code=NAME_TAKEN)] * 2)
    else:
        character = _new_character(world, table, request)
        session.account.characters.append(character)
        session.send(login.CharacterCreateResponse(code=CREATED, character=listing(character)))


def _new_character(world: World, table: CharGen, request: login.CharacterCreate) -> Character:
    origin, rotation = table.start_areas[request.start_area].places[0].frame
    pose = next(world.starting_places) if world.starting_places else pose_at((*origin[:2], heading_of(rotation)))
    character = Character(next(world.player_guids), request, pose)
    if request.looks != login.Looks():  # Scripts choose none, and their characters should not all look alike.
        body = table.heritages[request.heritage].bodies[request.gender]
        character.appearance = portrait_of(world.library, body, request.looks).appearance
    character.pack.fill(make_stacks(world.dynamic_guids, world.starting_items))
    character.sheet.spells = list(STARTING_SPELLS)
    character.sheet.total_experience = character.sheet.unassigned_experience = world.starting_experience
    return character


def _is_offered(table: CharGen, made: login.CharacterCreate) -> bool:
    """Whether the table has each thing that is chosen by its index."""
    heritage, looks = table.heritages.get(made.heritage), made.looks
    if heritage is None or (body := heritage.bodies.get(made.gender)) is None:
        return False
    choices: list[tuple[int, Sized]] = [
        *((made.template, heritage.templates), (made.start_area, table.start_areas)),
        *((looks.hair_style, body.hair_styles), (looks.hair_color, body.hair_colors)),
        *((looks.eyes, body.eyes), (looks.eye_color, body.eye_colors)),
        *((looks.nose, body.noses), (looks.mouth, body.mouths)),
        *((looks.shirt_style, body.shirts), (looks.trousers_style, body.trousers)),
        (looks.footwear_style, body.footwear),
        (0 if looks.headgear_style == login.NO_HEADGEAR else looks.headgear_style, body.headgear),
    ]
    return all(0 <= index < len(listed) for index, listed in choices)


def _is_valid_build(world: World, heritage: HeritageGroup, made: login.CharacterCreate) -> bool:
    attributes = (made.strength, made.endurance, made.coordination, made.quickness, made.focus, made.self_)
    offers = skill_offers(world.library, heritage)
    return (
        all(10 <= value <= 100 for value in attributes)
        and sum(attributes) <= heritage.attribute_credits
        and all(key in offers or training == Training.INACTIVE for key, training in enumerate(made.skills))
        and sum(offer.credits(made.skills[key]) for key, offer in offers.items()) <= heritage.skill_credits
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
