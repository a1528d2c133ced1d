"""The message filter language of the Messages dock and `acdream decode --filter`. It never evaluates Python."""

from protocol.filter.parser import MAX_DEPTH, parse_filter
from protocol.filter.predicate import Filter
from protocol.filter.tokens import MAX_LENGTH, FilterError

__all__ = ["MAX_DEPTH", "MAX_LENGTH", "Filter", "FilterError", "parse_filter"]
