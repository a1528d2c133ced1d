"""Generates the functions that complete a new record and write it. `inspect.getsource(layout.writer)` shows one:

    def write_Sound(out, record):
        values = record.__dict__
        out += pack_IIf(values['guid'], values['sound'], values['volume'])

A writer does not explain a failure: it raises one of `WRITE_FAILURES`, and the caller then asks the interpreter.
"""

import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from protocol.codec.containers import Measured
from protocol.codec.cursor import Siblings
from protocol.codec.field import Field, runs_of
from protocol.codec.marks import ALIGN_AFTER, SUB_OPCODE_AFTER, IfBytesRemain, IfFlag
from protocol.codec.primitives import Number
from protocol.codec.source import Source

WRITE_FAILURES = (struct.error, OverflowError, ValueError, TypeError)


def compile_writer(model: type, fields: Sequence[Field]) -> Callable[[bytearray, Any], None]:
    source = Source("write", model, "out, record")
    source.add("values = record.__dict__")
    for run in runs_of(fields):
        first, last = run[0], run[-1]
        with source.block(f"if {presence(source, first)}" if first.condition else None):
            if first.struct_code:
                _write_run(source, run)
            else:
                _write_by_kind(source, first)
        if first.condition:
            source.add(f"elif {_has_value(source, first)}: raise ValueError")
        if last.followed_by is ALIGN_AFTER:
            source.add("out += bytes(-len(out) % 4)")
        elif last.followed_by is SUB_OPCODE_AFTER:
            source.add("out += record.sub_opcode.to_bytes(4, 'little')")
    return source.compile()


def presence(source: Source, field: Field) -> str:
    """Returns `Field.is_present` as an expression."""
    if isinstance(field.condition, IfBytesRemain):
        return _has_value(source, field)
    return field.condition.source if field.condition else "True"


def _has_value(source: Source, field: Field) -> str:
    if field.default is None:
        return f"{field.source} is not None"
    return f"{field.source} != {source.refer(f'default_{field.name}', field.default)}"


def _write_run(source: Source, run: list[Field]) -> None:
    code, arguments = "", []
    for field in run:
        code += field.struct_code
        arguments.append(field.source if isinstance(field.kind, Number) else f"*{field.source}")
        if field.followed_by is SUB_OPCODE_AFTER and field is not run[-1]:
            code += "I"
            arguments.append("record.sub_opcode")
    source.add(f"out += {source.refer(f'pack_{code}', struct.Struct('<' + code).pack)}({', '.join(arguments)})")


def _write_by_kind(source: Source, field: Field) -> None:
    if not isinstance(field.kind, Measured):
        source.add(f"if {field.source} is None: raise ValueError")
    source.add(f"{source.refer(f'write_field_{field.name}', field.kind.write)}(out, {field.source}, values)")


def compile_filler(model: type, controllers: Mapping[str, list[Field]]) -> Callable[[Siblings, set[str]], None]:
    """Generates the function that adds `Field.implied_bits` to each flag word or count that a record was not given."""
    source = Source("fill_in", model, "values, given")
    for name, controlled in controllers.items():
        with source.block(f"if {name!r} not in given"):
            source.add(f"bits = values[{name!r}] or 0")
            for field in controlled:
                if isinstance(flag := field.condition, IfFlag) and flag.field == name:
                    if_given, if_not = flag.implied_bits(True), flag.implied_bits(False)
                    source.add(f"bits |= {if_given:#x} if {_has_value(source, field)} else {if_not:#x}")
                if (counted := field.counted) and counted.by == name:
                    count = f"(len({field.source}) + {counted.excess}) << {counted.shift}"
                    source.add(f"if {field.source} is not None: bits |= {count}")
            source.add(f"values[{name!r}] = bits or values[{name!r}]")
    source.add("return")
    return source.compile()
