"""Compares a message's value with one typed in a filter. The field's declaration decides how the text is parsed."""

import operator
import re
import struct
from collections.abc import Callable
from enum import IntFlag
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pydantic_core import SchemaError, SchemaValidator, core_schema

from protocol.codec.layout import Marks, last_mark
from protocol.codec.marks import HEX, Named
from protocol.codec.primitives import Numbers
from protocol.codec.tree import names_for
from protocol.filter.tokens import Token, TokenType, error_at, fold

Test = Callable[[Any], bool]

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DECIMAL = re.compile(r"[+-]?[0-9]{1,20}")
_HEXADECIMAL = re.compile(r"(?:0x)?[0-9a-f]{1,16}", re.IGNORECASE)
_REAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?", re.IGNORECASE)
_BOOLEANS = {"true": 1, "false": 0}


class ValueType(NamedTuple):
    base: type
    """int, float, str or bytes; `object` for a record or a list, which can only be present or absent."""
    named: Named | None = None
    is_hex: bool = False
    is_single: bool = False

    @classmethod
    def of(cls, base: type, marks: Marks) -> "ValueType":
        if base is float:
            number = last_mark(Numbers, marks)
            return cls(float, is_single=bool(number and number.code.endswith("f")))
        if issubclass(base, int):
            return cls(int, names_for(marks), HEX in marks)
        return cls(next((each for each in (str, bytes) if issubclass(base, each)), object))

    @property
    def is_flags(self) -> bool:
        return bool(self.named and issubclass(self.named.names, IntFlag))

    @property
    def names(self) -> list[str]:
        return list(self.named.names.__members__) if self.named else []


def make_test(kind: ValueType, sign: str, typed: list[Token]) -> Test | None:
    """Builds a test of a value, or None if the comparison does not apply. `typed` holds the tokens joined by `|`."""
    if sign == "matches":
        return _test_expression(typed[0]) if kind.base is str and len(typed) == 1 else None
    if kind.base is int:
        return _test_integer(kind, sign, typed)
    if len(typed) > 1:
        return None
    if kind.base is float:
        return _test_real(kind, sign, typed[0].text)
    if kind.base is str:
        return _test_text(sign, typed[0])
    return _test_bytes(sign, typed[0].text) if kind.base is bytes else None


def _test_integer(kind: ValueType, sign: str, typed: list[Token]) -> Test | None:
    readings = [read_integer(kind, part.strip()) for token in typed for part in token.text.split("|")]
    if not all(readings):
        return _test_real(kind, sign, typed[0].text) if len(readings) == 1 else None
    wanted = readings[0][0]
    for other in readings[1:]:
        wanted |= other[0]
    if sign == "==":
        return (readings[0] if len(readings) == 1 else [wanted]).__contains__
    if sign == "&":
        return lambda value: value & wanted != 0
    if sign == "contains":
        return (lambda value: value & wanted == wanted) if kind.is_flags or kind.is_hex else None
    return lambda value: bool(ORDERINGS[sign](value, wanted))


def read_integer(kind: ValueType, text: str) -> list[int]:
    """Lists the integers that `text` may mean, likeliest first. For a hex field, bare digits may be in either base."""
    name = text.rpartition(".")[2]  # ACE's source writes WeenieError.YoureTooBusy.
    if kind.named and (value := values_by_name(kind.named).get(fold(name))) is not None:
        return [value]
    if text.lower() in _BOOLEANS:
        return [_BOOLEANS[text.lower()]]
    decimal = [int(text)] if _DECIMAL.fullmatch(text) else []
    if not (_HEXADECIMAL.fullmatch(text) and (kind.is_hex or text[:2].lower() == "0x")):
        return decimal
    if not decimal or len(text) == 8 or (text[0] == "0" and len(text) > 1):
        return [int(text, 16), *decimal]
    return decimal


@cache
def values_by_name(named: Named) -> dict[str, int]:
    return {fold(name): member.value & named.mask for name, member in named.names.__members__.items()}


def _test_real(kind: ValueType, sign: str, text: str) -> Test | None:
    compare = operator.eq if sign == "==" else ORDERINGS.get(sign)
    if compare is None or not _REAL.fullmatch(text):
        return None
    # What shows as 0.6 is not 0.6 on the wire.
    wanted = struct.unpack("f", struct.pack("f", float(text)))[0] if kind.is_single else float(text)
    return lambda value: bool(compare(value, wanted))


def _test_text(sign: str, typed: Token) -> Test | None:
    wanted = typed.text.casefold()
    if sign == "contains":
        return lambda value: wanted in value.casefold()
    if sign == "==" and is_pattern(typed):
        return lambda value: fnmatchcase(value.casefold(), wanted)
    return (lambda value: value.casefold() == wanted) if sign == "==" else None


def _test_expression(typed: Token) -> Test:
    """Uses the Rust engine that pydantic ships. Unlike `re`, it never backtracks, so its time is linear in the text."""
    try:
        validator = _compiled(typed.text)
    except (SchemaError, UnicodeError) as error:
        cause = str(error).splitlines()[-1].split("rror: ")[-1].strip(" .")
        raise error_at(f"This regular expression cannot be used: {cause}.", typed) from None
    return lambda value: validator.isinstance_python(value.encode(errors="replace"))


@lru_cache(64)
def _compiled(expression: str) -> SchemaValidator:
    return SchemaValidator(core_schema.str_schema(pattern=f"(?i){expression}", regex_engine="rust-regex"))


def is_pattern(typed: Token) -> bool:
    return typed.type is TokenType.WORD and any(each in typed.text for each in "*?")


def _test_bytes(sign: str, text: str) -> Test | None:
    try:
        wanted = bytes.fromhex(text.lower().removeprefix("0x").replace(":", ""))
    except ValueError:
        return None
    if sign == "contains":
        return lambda value: wanted in value
    return (lambda value: value == wanted) if sign == "==" else None
