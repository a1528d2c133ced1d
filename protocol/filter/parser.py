"""Parses a filter. `not` binds tightest, then `and`, then `or`."""

from collections.abc import Callable
from functools import partial

from protocol.filter.predicate import EVERYTHING, Filter, all_of, any_of, negated
from protocol.filter.terms import bare_term, comparison, text_search
from protocol.filter.tokens import FilterError, Token, TokenType, error_at, resembling, tokenize, with_suggestions
from protocol.filter.values import ORDERINGS

MAX_DEPTH = 50
_COMPARISONS = ("==", "!=", "contains", "matches", "&", *ORDERINGS)


def parse_filter(text: str, *, knows_stale: bool = True) -> Filter:
    """Compiles a filter into a predicate, or raises `FilterError`. An empty filter matches every message."""
    try:
        return _Parser(tokenize(text), knows_stale).parse() if text.strip() else EVERYTHING
    except FilterError as error:
        raise with_suggestions(error, partial(_mends, text[: error.start], text[error.end :], knows_stale)) from None


def _mends(before: str, after: str, knows_stale: bool, suggestion: str) -> bool:
    """Whether the filter works with the suggestion in it, or has mistakes only in later terms."""
    tokens = []
    try:
        tokens = tokenize(before + suggestion + after)
        _Parser(tokens, knows_stale).parse()
    except FilterError as error:
        joins = (each for each in tokens if each.operator in ("and", "or"))
        return any(len(before) < each.start < error.start for each in joins)
    return True


class _Parser:
    def __init__(self, tokens: list[Token], knows_stale: bool) -> None:
        self._knows_stale = knows_stale
        self._tokens = tokens[::-1]
        self._depth = 0

    @property
    def _next(self) -> Token:
        return self._tokens[-1]

    def _take(self, *operators: str) -> Token | None:
        return self._tokens.pop() if self._next.operator in operators else None

    def parse(self) -> Filter:
        whole = self._parse_or()
        if self._next.operator == ")":
            raise error_at("This parenthesis closes nothing.", self._next)
        if self._next.type is not TokenType.END:
            raise self._unexpected_token()
        return whole

    def _unexpected_token(self) -> FilterError:
        if self._next.operator:
            return error_at(f"{self._next.text!r} cannot stand here.", self._next)
        advice = "Join the parts with and or or, and put text with spaces in quotes."
        near = resembling(self._next.text, ["contains", "matches"])
        return error_at(f"{self._next.text!r} follows without a join. {advice}", self._next, near)

    def _joined(self, join: str, part: Callable[[], Filter]) -> list[Filter]:
        parts = [part()]
        while self._take(join):
            parts.append(part())
        return parts

    def _parse_or(self) -> Filter:
        return any_of(self._joined("or", self._parse_and))

    def _parse_and(self) -> Filter:
        return all_of(self._joined("and", self._parse_unary))

    def _parse_unary(self) -> Filter:
        opening = self._take("not", "(")
        if opening is None:
            return self._parse_term()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise error_at(f"A filter can nest at most {MAX_DEPTH} deep.", opening)
        unit = negated(self._parse_unary()) if opening.operator == "not" else self._parse_or()
        if opening.operator == "(" and not self._take(")"):
            is_at_end = self._next.type is TokenType.END
            raise error_at("This parenthesis is never closed.", opening) if is_at_end else self._unexpected_token()
        self._depth -= 1
        return unit

    def _parse_term(self) -> Filter:
        if self._take("matches"):
            return text_search("matches", self._parse_word())
        left = self._tokens.pop()
        if left.operator or left.type is TokenType.END:
            raise error_at("A message's name, a field or a guid is missing here.", left)
        if not self._knows_stale and left.type is TokenType.WORD and left.text.lower() == "stale":
            raise error_at("Only playing shows what is stale: use this in acdream replay.", left)
        if sign := self._take(*_COMPARISONS):
            return comparison(left, str(sign.operator), [self._parse_value()])
        if self._take("in"):
            return comparison(left, "==", self._parse_choices())
        if self._next.operator == "not" and self._tokens[-2].operator == "in":
            del self._tokens[-2:]
            return comparison(left, "!=", self._parse_choices())
        return bare_term(left)

    def _parse_value(self) -> list[Token]:
        """Parses one value, or several flags joined by `|`, with or without parentheses."""
        opening = self._take("(")
        parts = [self._parse_word()]
        while self._take("|"):
            parts.append(self._parse_word())
        if opening and not self._take(")"):
            raise error_at("This parenthesis is never closed.", opening)
        return parts

    def _parse_word(self) -> Token:
        if self._next.type in (TokenType.SIGN, TokenType.END) or self._next.operator in ("and", "or"):
            raise error_at("A value is missing here.", self._next)
        return self._tokens.pop()

    def _parse_choices(self) -> list[list[Token]]:
        opening = self._take("{", "(")
        if opening is None:
            raise error_at("Put the choices in braces, as in {1, 2}.", self._next)
        choices = [self._parse_value()]
        while not self._take("}" if opening.operator == "{" else ")"):
            if self._next.type is TokenType.END:
                raise error_at("This list is never closed.", opening)
            self._take(",")
            choices.append(self._parse_value())
        return choices
