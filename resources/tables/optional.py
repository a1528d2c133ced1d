from typing import TypeVar

from resources.dat.catalog import Record
from resources.library import Library

R = TypeVar("R", bound=Record)


def optional_table(library: Library | None, table: type[R], table_id: int) -> R | None:
    """Game data may well lack a table, so only a damaged one is listed as damage."""
    return None if library is None or library.data.lacks(table, table_id) else library.find(table, table_id)
