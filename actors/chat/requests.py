"""A script's speech, tells and commands. Few get a reply that names them, so a ping marks the end of each answer."""

from collections.abc import Iterable

from actors.chat.incoming import Notice, Spoken, to_chat_line
from actors.chat.verbs import VERBS
from actors.messages.chat import (
    UNKNOWN_COMMAND,
    ChatLine,
    LineHandled,
    RunCommand,
    SayInChannel,
    SendEmote,
    SendMessage,
    SendTell,
    Speak,
    TypeLine,
)
from actors.messages.entity import Entity, Kind
from actors.messages.requests import Outcome
from actors.messages.session import Phase
from actors.requests.policy import Policy, Steps, request_steps
from actors.requests.task import RequestError, RequestTask
from protocol import errors
from protocol.codec import ClientMessage
from protocol.enums import ChatType
from protocol.messages.chat import Emote, HearSpeech, Talk, TalkDirect, Tell
from protocol.messages.items import InventoryPutObjInContainer
from protocol.players import plain_name

_POLICY = Policy("chat", receives=(Spoken, Notice, LineHandled, InventoryPutObjInContainer), in_portal_space=True)
_IS_ADMIN = 44
_HELP_SPELLINGS = {"moveto": "MoveTo"}
"""ACE's help is case-sensitive, although its commands are not."""
_GAGGED = "you have been gagged"


@request_steps(_POLICY)
def _speak(request: Speak, task: RequestTask) -> Steps[None]:
    if request.text.startswith("@"):
        yield from _exchange(task, Talk(text=request.text))
        yield from _see_effects(task)
        return
    talk = Talk(text=request.text).redacted()  # Everyone near would hear a password.

    def is_echo(speech: HearSpeech) -> bool:
        """Spell words are ours too. The server may change whatever is not ASCII."""
        letters = iter(speech.text)
        return speech.sender == task.world.player and all(each in letters for each in talk.text if "!" <= each <= "~")

    def is_heard() -> bool:
        return any(map(is_echo, task.received(HearSpeech)))

    task.send(talk)
    if not (yield from task.look_for(is_heard, give_up=task.refusals)):
        raise _refusal(task, "The server did not repeat it.")


@request_steps(_POLICY)
def _tell(request: SendTell, task: RequestTask) -> Steps[None]:
    text, who = request.text, request.who
    lines = yield from _exchange(
        task, Tell(text=text, name=who) if isinstance(who, str) else TalkDirect(text=text, target=who)
    )
    if not _was_told(task, lines) and isinstance(who, str) and (npc := _npc_called(task, who)):
        lines = yield from _exchange(task, TalkDirect(text=text, target=npc.guid))
    # To a player who is addressed by guid, ACE echoes the tell before it checks for a squelch or a gag.
    if blocked := task.errors_among({errors.MESSAGE_BLOCKED}):
        raise RequestError(Outcome.REFUSED, *blocked.values())
    if gag := next((each for each in task.refusals() if _GAGGED in each), None):
        raise RequestError(Outcome.REFUSED, gag)
    if not _was_told(task, lines):
        if task.errors_among({errors.NOT_AVAILABLE}):
            raise RequestError(Outcome.GONE, "They are not there.")
        raise _refusal(task, "The server did not pass it on.")


def _was_told(task: RequestTask, lines: list[ChatLine]) -> bool:
    to_ourselves = (ChatType.TELL, task.world.player)
    return any(
        each.chat_type == ChatType.OUTGOING_TELL or (each.chat_type, each.sender_guid) == to_ourselves for each in lines
    )


def _npc_called(task: RequestTask, name: str) -> Entity | None:
    """The server finds only players by name."""
    creatures = (each for each in task.world.entities.values() if each.kind in (Kind.NPC, Kind.MONSTER))
    return next((each for each in creatures if plain_name(each.name) == plain_name(name)), None)


@request_steps(_POLICY)
def _emote(request: SendEmote, task: RequestTask) -> Steps[None]:
    lines = yield from _exchange(task, Emote(text=request.text))
    if not any((line.chat_type, line.sender_guid) == (ChatType.EMOTE, task.world.player) for line in lines):
        raise _refusal(task, "The server did not repeat it.")


@request_steps(_POLICY)
def _say_in(request: SayInChannel, task: RequestTask) -> Steps[None]:
    lines = yield from _type(task, request.text)
    if not any((line.channel, line.sender) == (request.channel, _own_name(task)) for line in lines):
        raise _refusal(task, f"We did not hear ourselves in {request.channel}.")


@request_steps(_POLICY)
def _run_command(request: RunCommand, task: RequestTask) -> Steps[tuple[ChatLine, ...]]:
    name, *arguments = request.text[1:].casefold().split() or [""]
    wanted = arguments[0] if name == "sudo" and arguments else name
    is_ours = any(name.partition(",")[0] in verb.names for verb in VERBS)
    was_admin = _is_admin(task)
    is_withheld = not is_ours and (yield from _is_withheld(task, wanted))
    notices = tuple(line for line in (yield from _type(task, request.text)) if not line.sender)
    if unknown := _unknown(name, notices):
        raise RequestError(Outcome.REFUSED, unknown)
    if was_admin and not is_ours and _is_admin(task) is False:  # The news of losing the rights crossed the command.
        is_withheld = yield from _is_withheld(task, wanted)
    if is_withheld:
        raise RequestError(Outcome.REFUSED, f"This account does not have the rights for @{wanted}.")
    if request.text.startswith("@"):
        yield from _see_effects(task)
    return notices


def _unknown(name: str, lines: Iterable[ChatLine]) -> str:
    """Returns the notice that calls a command unknown, or ""."""
    notices = (line.text for line in lines if not line.sender)
    return next((text for text in notices if text.casefold() == UNKNOWN_COMMAND + name), "")


def _is_admin(task: RequestTask) -> bool | None:
    """Returns None if the character has left the world."""
    player = task.world.entities.get(task.world.player or 0)
    return None if player is None else bool(player.properties.bools.get(_IS_ADMIN))


def _is_withheld(task: RequestTask, name: str) -> Steps[bool]:
    """Returns whether the server's help denies knowing a command.

    ACE says nothing to a command that is above the account's level, as it does to many that work. But its help calls
    such a command unknown, where running it would not.
    """
    world = task.world
    if not name or _is_admin(task) or name in world.allowed_commands:
        return False
    lines = yield from _exchange(task, Talk(text=f"@acehelp {_HELP_SPELLINGS.get(name, name)}"))
    task.check_stop()
    if _unknown(name, lines):
        return True
    world.allowed_commands.add(name)
    return False


def _see_effects(task: RequestTask) -> Steps[None]:
    """Waits for what a server command did to the world, which follows its notices. A teleport need only have begun."""
    for due in task.catch_up():
        if task.world.phase is Phase.PORTAL_SPACE:
            return
        yield due
    placed = [each.guid for each in task.received(InventoryPutObjInContainer) if each.container == task.world.player]
    yield from task.look_for(lambda: all(map(task.world.inventory.find, placed)))


@request_steps(_POLICY)
def _send(request: SendMessage, task: RequestTask) -> Steps[None]:
    yield from _exchange(task, request.message)


def _exchange(task: RequestTask, message: ClientMessage) -> Steps[list[ChatLine]]:
    """Sends a message, and returns the lines that came before the end of the server's answer."""
    task.is_answered_in_text = True
    task.send(message)
    yield from task.ping()
    return _lines(task)


def _type(task: RequestTask, text: str) -> Steps[list[ChatLine]]:
    """Has Chat interpret a line as if it had been typed, and returns the lines that answer it."""
    task.is_answered_in_text = True
    task.log.clear()
    task.world.emit(typed := TypeLine(text=text))
    while not (handled := next((each for each in task.received(LineHandled) if each.typed is typed), None)):
        yield None
    if handled.refusal:
        raise RequestError(Outcome.NOT_SENT, handled.refusal)
    if not handled.was_sent:
        return list(handled.lines)
    yield from task.ping()
    return _lines(task)


def _lines(task: RequestTask) -> list[ChatLine]:
    return [line for each in task.received(Spoken | Notice) if (line := to_chat_line(each, _own_name(task)))]


def _own_name(task: RequestTask) -> str:
    return task.entity(task.world.player or 0).name


def _refusal(task: RequestTask, otherwise: str) -> RequestError:
    notices = task.refusals() or [line.text for line in _lines(task) if not line.sender]
    return RequestError(Outcome.REFUSED, " ".join((otherwise, *dict.fromkeys(notices))))
