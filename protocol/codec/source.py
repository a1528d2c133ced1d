"""Builds a function from lines of Python, for the code that is generated from a declaration.

The lines are kept, so tracebacks, debuggers and `inspect.getsource` show them. They hold only names and numbers from
the declaration, never anything that was received.
"""

import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

_serial_numbers = count(1)


class Source:
    def __init__(self, verb: str, model: type, parameters: str) -> None:
        self._name = f"{verb}_{model.__name__}" if model.__name__.isidentifier() else verb
        self._lines = [f"def {self._name}({parameters}):\n"]
        self._globals: dict[str, Any] = {}
        self._depth = 1

    def add(self, *lines: str) -> None:
        self._lines += (f"{'    ' * self._depth}{line}\n" for line in lines)

    @contextmanager
    def block(self, header: str | None) -> Iterator[None]:
        """Indents the lines that are added meanwhile under a header, such as `if x`. With None it does nothing."""
        if header:
            self.add(f"{header}:")
        self._depth += bool(header)
        yield
        self._depth -= bool(header)

    def refer(self, name: str, value: Any) -> str:
        """Makes an object available to the function, and returns its name there, which starts with `name`."""
        name = name if name.isidentifier() else "constant"
        while self._globals.setdefault(name, value) is not value:
            name += "_"
        return name

    def local(self, name: str) -> str:
        """Returns a variable's name that no enclosing block uses."""
        return name if self._depth == 1 else f"{name}_{self._depth}"

    def compile(self) -> Callable[..., Any]:
        text, file = "".join(self._lines), f"<generated {self._name} {next(_serial_numbers)}>"
        linecache.cache[file] = len(text), None, self._lines, file
        exec(compile(text, file, "exec"), self._globals)
        function: Callable[..., Any] = self._globals[self._name]
        return function
