"""Compiles a filter's terms: a word by itself, or a name compared with values."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

from protocol.capture.entities import has_subjects
from protocol.capture.log import LoggedMessage
from protocol.codec import Message
from protocol.codec.message import identify
from protocol.codec.tree import guids_in, walk
from protocol.filter.fields import FieldQuery, has_text
from protocol.filter.names import message_names, messages_called
from protocol.filter.predicate import Filter, any_of, only_if
from protocol.filter.tokens import FilterError, Token, TokenType, error_at, fold, resembling
from protocol.filter.values import Test, ValueType, is_pattern, make_test, read_integer

_NUMBER, _CODE, _TEXT = ValueType(int), ValueType(int, is_hex=True), ValueType(str)
_DIRECTIONS = {"c2s": "c2s", "out": "c2s", "sent": "c2s", "s2c": "s2c", "received": "s2c"}
_DESCRIPTIONS = {int: "a whole number", float: "a number", str: "text", bytes: "bytes in hexadecimal"}


class _Operand(NamedTuple):
    """The left side of a comparison. A message may have any number of values for it."""

    kinds: list[ValueType]
    values: Callable[[LoggedMessage], Iterable[tuple[Any, ValueType]]]
    is_in: Callable[[type[Message]], bool] = lambda _: True
    """Whether a message of a class can have any value for it."""
    is_same_for_class: bool = False

    def filter(self, test: Callable[[LoggedMessage], bool]) -> Filter:
        """Makes a filter of a test that fails if there is no value."""
        return Filter(test, test) if self.is_same_for_class else only_if(self.is_in, test)


def _single_valued(kind: ValueType, read: Callable[[LoggedMessage], Any]) -> _Operand:
    return _Operand([kind], lambda logged: [] if (value := read(logged)) is None else [(value, kind)])


def _of_class(kind: ValueType, read: Callable[[LoggedMessage], Any]) -> _Operand:
    return _single_valued(kind, read)._replace(is_same_for_class=True)


def _names(logged: LoggedMessage) -> list[tuple[str, ValueType]]:
    return [(each.name, _TEXT) for each in logged.subjects() if each]


def _guids(logged: LoggedMessage) -> list[tuple[int, ValueType]]:
    if isinstance(logged.message, Message):
        return [(guid, _CODE) for guid in guids_in(logged.message)]
    return []


def _classes(logged: LoggedMessage) -> list[tuple[int, ValueType]]:
    return [(each.wcid, _NUMBER) for each in logged.subjects() if each]


_BUILT_INS = {
    "name": _of_class(_TEXT, lambda logged: logged.name),
    "direction": _of_class(_TEXT, lambda logged: logged.direction),
    "opcode": _of_class(_CODE, lambda logged: identify(logged.body, logged.direction)[0]),
    "sub_opcode": _of_class(_CODE, lambda logged: identify(logged.body, logged.direction)[1]),
    "time": _single_valued(ValueType(float), lambda logged: logged.time),
    "packet": _single_valued(_NUMBER, lambda logged: logged.packet),
    "length": _single_valued(_NUMBER, lambda logged: len(logged.body)),
    "hex": _single_valued(ValueType(bytes), lambda logged: logged.body),
    "guid": _Operand([_CODE], _guids),
    "wcid": _Operand([_NUMBER], _classes, has_subjects),
    "entity": _Operand([_TEXT], _names, has_subjects),
    "landblock": _single_valued(_CODE, lambda logged: logged.landblock),
    "connection": _single_valued(_NUMBER, lambda logged: logged.connection),
    "file": _single_valued(_TEXT, lambda logged: logged.file),
    "stale": _single_valued(_TEXT, lambda logged: logged.stale),
    "unknown": _of_class(_TEXT, lambda logged: None if logged.declared_as else logged.error),
    "malformed": _single_valued(_TEXT, lambda logged: logged.error if logged.declared_as else None),
}
_ALIASES = {"dir": "direction", "len": "length", "message": "name", "subopcode": "sub_opcode"}


def built_in_name(token: Token) -> str:
    return _ALIASES.get(fold(token.text), fold(token.text))


def _operand(token: Token) -> _Operand:
    if built_in := _BUILT_INS.get(built_in_name(token)):
        return built_in
    query = FieldQuery(token, _BUILT_INS)
    return _Operand(query.kinds, query.values, query.is_in)


def bare_term(token: Token) -> Filter:
    """Compiles a lone token: text to find, a direction, a message name, a guid, an opcode or a required field."""
    if token.type is TokenType.QUOTED:
        return text_search("contains", token)
    word = fold(token.text)
    if word in _DIRECTIONS:
        return comparison(token._replace(text="direction"), "==", [[token]])
    if messages_called(word) or is_pattern(token):
        return comparison(token._replace(text="name"), "==", [[token]])
    if any(map(str.isdigit, word)) and (numbers := read_integer(_CODE, token.text)):
        operands = ("guid",) if numbers[0] > 0xFFFF else ("opcode", "sub_opcode")
        return any_of([comparison(token._replace(text=operand), "==", [[token]]) for operand in operands])
    operand = _operand(token)
    return operand.filter(lambda logged: any(True for _ in operand.values(logged)))


def text_search(sign: str, typed: Token) -> Filter:
    """Compiles a test that any text in a message contains or matches what was typed."""
    test = cast(Test, make_test(_TEXT, sign, [typed]))

    def holds_text(logged: LoggedMessage) -> bool:
        values = (node.value for _, node in walk(logged.message)) if isinstance(logged.message, Message) else ()
        return any(isinstance(value, str) and test(value) for value in values)

    return only_if(has_text, holds_text)


def comparison(left: Token, sign: str, choices: list[list[Token]]) -> Filter:
    """Compiles a test that any of the operand's values matches any choice. `!=` needs some values, and none equal."""
    operand, built_in = _operand(left), built_in_name(left)
    positive = "==" if sign == "!=" else sign
    tests: dict[ValueType, list[Test]] = {kind: [] for kind in operand.kinds}
    for typed in (each for choice in choices for each in _normalised(built_in, positive, choice)):
        made = {kind: test for kind in operand.kinds if (test := make_test(kind, positive, typed))}
        if not made:
            raise _type_error(left, operand.kinds, sign, typed)
        for kind, test in made.items():
            tests[kind].append(test)

    def fits(logged: LoggedMessage) -> bool:
        return any(test(value) for value, kind in operand.values(logged) for test in tests.get(kind, ()))

    if sign == "!=":
        return operand.filter(lambda logged: any(True for _ in operand.values(logged)) and not fits(logged))
    if built_in == "guid" and sign == "==" and all(len(typed) == 1 for typed in choices):
        return _with_guid_prefilter([guid for (token,) in choices for guid in read_integer(_CODE, token.text)], fits)
    return operand.filter(fits)


def _with_guid_prefilter(guids: list[int], fits: Callable[[LoggedMessage], bool]) -> Filter:
    """Looks for the guids in the raw bytes before decoding. For an unreadable message, that test alone decides."""
    patterns = [guid.to_bytes(4, "little") for guid in guids if 0 <= guid < 1 << 32]

    def holds_guid(logged: LoggedMessage) -> bool:
        return any(map(logged.body.__contains__, patterns)) and (logged.error is not None or fits(logged))

    return Filter(holds_guid)


def _normalised(built_in: str, sign: str, typed: list[Token]) -> list[list[Token]]:
    """Returns the choices that a typed one stands for. Raises `FilterError` for one that could never match."""
    token, *rest = typed
    if sign == "matches":
        return [typed]
    if built_in == "direction":
        direction = "s2c" if token.text.lower() == "in" else _DIRECTIONS.get(token.text.lower())
        if direction is None:
            raise error_at("A direction is c2s or s2c.", token)
        texts = [direction]
    elif built_in == "landblock":
        texts = [_landblock(token)]
    elif built_in == "name":
        texts = _message_names(sign, token)
    else:
        return [typed]
    return [[token._replace(text=text, type=TokenType.WORD), *rest] for text in texts]


def _landblock(token: Token) -> str:
    """Reads a landblock's four hexadecimal digits, or the id of a cell in it."""
    numbers = read_integer(_CODE, f"0x{token.text}" if len(token.text) == 4 else token.text)
    if not (numbers := numbers or read_integer(_CODE, token.text)):
        raise error_at("A landblock is four hexadecimal digits, such as 0xA9B4, or a cell in it.", token)
    return hex(numbers[0] >> 16 if numbers[0] > 0xFFFF else numbers[0])


def _message_names(sign: str, token: Token) -> list[str]:
    if sign == "==" and (called := messages_called(fold(token.text))):
        return [each.__name__ for each in called]
    typed, names = token._replace(text=fold(token.text), type=TokenType.WORD), ["Unknown", *message_names()]
    if (test := make_test(_TEXT, sign, [typed])) and not any(map(test, names)):
        reason = f"No message's name {'is' if sign == '==' else 'contains'} {token.text!r}."
        advice = "For an entity's name, compare entity or game.name."
        raise error_at(f"{reason} {advice}", token, resembling(typed.text, names))
    return [typed.text]


def _type_error(left: Token, kinds: list[ValueType], sign: str, typed: list[Token]) -> FilterError:
    comparable = [kind for kind in kinds if kind.base is not object]
    if not comparable:
        return error_at(f"{left.text} is made of other fields: name one of them.", left)
    if not any(make_test(kind, "==" if sign == "!=" else sign, [left._replace(text="00")]) for kind in comparable):
        return error_at(f"{left.text} is {_DESCRIPTIONS[comparable[0].base]}, so {sign!r} does not apply to it.", left)
    wrong = next((each for each in typed if not any(make_test(kind, "==", [each]) for kind in comparable)), typed[-1])
    if names := [name for kind in comparable for name in kind.names]:
        return error_at(f"{left.text} has no value called {wrong.text!r}.", wrong, resembling(wrong.text, names))
    return error_at(f"{left.text} is {_DESCRIPTIONS[comparable[0].base]}, which {wrong.text!r} is not.", wrong)
