"""Logging in, entering the world and logging off."""

from collections.abc import Callable
from typing import NamedTuple

from actors.messages.shell import SANDBOX_NAME
from app.sandbox.features.handlers import at_character_list, in_world, on_entering, on_leaving
from app.sandbox.features.items.inventory import send_contents
from app.sandbox.model import motions
from app.sandbox.model.accounts import Account, Character
from app.sandbox.model.player import Player, Session
from app.sandbox.model.world import World
from protocol.codec import ServerMessage
from protocol.link import CLIENT_VERSION, LoginRequest
from protocol.link.handshake import PASSWORD_AUTH
from protocol.messages import login
from protocol.messages.data_files import DDDEnd, DDDInterrogation, DDDInterrogationResponse
from protocol.messages.objects import PlayerCreate

MAX_SESSIONS = 128
MAX_ACCOUNT_LENGTH = 50
LOGOFF_TIME = 0.5
ARRIVAL_TIMEOUT = 300.0
PING_INTERVAL = 100.0

ALREADY_CONNECTED = 0x01
BAD_ACCOUNT = 0x09
STILL_IN_WORLD = 0x0D
NOT_YOURS = 0x0F
SERVER_FULL = 0x15
WRONG_VERSION = login.AccountBoot(reason=" because this server needs the final retail version of the client")


class Refusal(NamedTuple):
    message: ServerMessage
    with_connect_request: bool = True


def accept_login(
    world: World, request: LoginRequest, transmit: Callable[[ServerMessage], None], disconnect: Callable[[], None]
) -> Session | Refusal:
    """Checks a login request. An unknown account is created, with the request's password."""
    name = request.account.lower()
    if request.version != CLIENT_VERSION:
        return Refusal(WRONG_VERSION, with_connect_request=False)
    if request.auth_type != PASSWORD_AUTH or not 0 < len(name) <= MAX_ACCOUNT_LENGTH:
        return Refusal(login.CharacterError(code=BAD_ACCOUNT))
    if len(world.sessions) >= MAX_SESSIONS:
        return Refusal(login.CharacterError(code=SERVER_FULL))
    account = world.accounts.setdefault(name, Account(name, request.password))
    if not account.has_password(request.password):
        return Refusal(login.AccountBoot(reason=" because the password does not match this account"))
    if older := world.sessions.get(name):
        older.send(login.CharacterError(code=ALREADY_CONNECTED))
        older.disconnect()
        return Refusal(login.CharacterError(code=ALREADY_CONNECTED))
    world.sessions[name] = Session(account, transmit, disconnect)
    return world.sessions[name]


def on_connected(world: World, session: Session) -> None:
    """Sends the character list and the data-file check once the handshake is complete, and starts pinging."""
    _send_character_list(world, session)
    session.send(DDDInterrogation())
    _keep_pinging(world, session)


def _keep_pinging(world: World, session: Session) -> None:
    def ping() -> None:
        if world.sessions.get(session.account.name) is session:
            if session.player is None:
                session.send(login.PingResponse())
            _keep_pinging(world, session)

    world.clock.after(PING_INTERVAL, ping)


@in_world(login.PingRequest)
def _ping(world: World, player: Player, request: login.PingRequest) -> None:
    player.send(login.PingResponse())


def end_session(world: World, session: Session) -> None:
    """Removes the session of a connection that has ended, and logs its player off."""
    del world.sessions[session.account.name]
    if session.player:
        log_off(world, session.player)


def listing(character: Character) -> login.Character:
    """Returns a character list entry. As on ACE, a pending deletion shows as 1 second, however long is left."""
    awaits_deletion = character.deleted_at is not None
    return login.Character(guid=character.guid, name=character.name, seconds_until_deletion=int(awaits_deletion))


def character_list(account: Account) -> login.CharacterList:
    return login.CharacterList(characters=tuple(map(listing, account.characters)), account=account.name)


def _send_character_list(world: World, session: Session) -> None:
    session.send(
        character_list(session.account),
        login.ServerName(online=len(world.players), limit=MAX_SESSIONS, name=SANDBOX_NAME),
    )


@at_character_list(DDDInterrogationResponse)
def _check_data_files(world: World, session: Session, response: DDDInterrogationResponse) -> None:
    """Accepts any data files, since the village needs none."""
    session.send(DDDEnd())


@at_character_list(login.EnterWorldRequest)
def _on_enter_request(world: World, session: Session, request: login.EnterWorldRequest) -> None:
    session.send(login.ServerReady())


@at_character_list(login.EnterWorld)
def _enter(world: World, session: Session, request: login.EnterWorld) -> None:
    character = session.account.character(request.guid)
    if character is None or character.deleted_at is not None or request.account != session.account.name:
        session.send(login.CharacterError(code=NOT_YOURS))
    elif character.guid in world.entities:
        session.send(login.CharacterError(code=STILL_IN_WORLD))
    else:
        enter_world(world, session, character)


def enter_world(world: World, session: Session, character: Character) -> Player:
    character.logins += 1
    player = session.player = Player(session, character, world.clock.now)
    session.events_sent = 0
    player.send(character.description(), PlayerCreate(guid=player.guid))
    world.add(player)
    for item in (*player.pack.items, *player.pack.packs, *player.pack.equipped):
        player.send(item.description())
        send_contents(player, item)
    await_arrival(world, player)
    on_entering.fire(world, player)
    return player


def await_arrival(world: World, player: Player) -> None:
    """Logs the player off unless its client sends LoginComplete in time."""
    trip = player.stamps["teleport"]

    def check() -> None:
        if player.is_teleporting and player.stamps["teleport"] == trip:
            log_off(world, player)

    world.after(ARRIVAL_TIMEOUT, player, check)


@in_world(login.LogOff)
def _log_off(world: World, player: Player, request: login.LogOff) -> None:
    log_off(world, player)


def log_off(world: World, player: Player) -> None:
    def leave() -> None:
        player.character.pose = player.body.pose
        player.character.seconds_played += world.clock.now - player.entered_at
        on_leaving.fire(world, player)
        world.remove(player)
        player.session.player = None
        player.send(login.LoggedOff())
        _send_character_list(world, player.session)

    if not player.is_logging_off:
        player.is_logging_off = True
        world.broadcast(player, player.posture_update(motions.LOG_OUT))
        world.after(LOGOFF_TIME, player, leave)
