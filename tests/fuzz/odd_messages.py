"""Server messages that are well formed, and that no sound server would send."""

import math
from collections import defaultdict
from types import NoneType
from typing import Literal, get_args, get_origin

from annotated_types import Interval

from protocol.codec import EncodeError, Hashed, Message, SizeOfRest, Struct, declared_messages, decode
from protocol.codec.layout import last_mark, layout_of, unwrap
from protocol.codec.marks import IS_GUID, Counted
from protocol.messages.login import AccountBanned, AccountBoot, CharacterError, LoggedOff
from protocol.messages.objects import ObjectDescription
from protocol.messages.patching import DDDBegin

FLOATS = (math.nan, math.inf, -math.inf, 3e38, -3e38, 9e5, -9e5, 1e-40, 0.0, -1.0, 1.0, 0.5, 191.99, 200.0, 5000.0)
TEXTS = ("", " ", "<b>x</b><img src=x>", "{0} {sender} %s %1", "\0\x1b[2J\n\r\t", "+", "Zoë ²", "W" * 3000, "a " * 900)
CELLS = (0, 1, 0xFFFFFFFF, 0xFFFF0001, 0xFEFE0040, 0x00000001, 0xA9B40000, 0xA9B40041, 0xA9B40100, 0xA9B4FFFE)
FAREWELLS = (AccountBanned, AccountBoot, CharacterError, DDDBegin, LoggedOff)
"""They end the connection, as they should. A patch does so because the sandbox has no data to patch."""

_SAMPLES = 40


class OddMessages:
    """Learns guids and plausible values from ordinary messages, so that odd ones get past the first checks."""

    def __init__(self, dice):
        self.guids = [0]
        self.player = 0
        self._dice = dice
        self._kinds = [each for each in declared_messages() if each.direction == "s2c" and each not in FAREWELLS]
        self._kinds.sort(key=lambda kind: kind.__name__)
        self._seen = []
        self._numbers = defaultdict(list)
        self._instances = {}
        self._stamp = 100

    def learn(self, message):
        if isinstance(message, ObjectDescription):
            self.guids.append(message.guid)
            self._instances[message.guid] = message.physics.stamps.instance
        if isinstance(message, Message) and not isinstance(message, FAREWELLS):
            self._seen.append(message)
            self._note_numbers(message)

    def guid(self):
        """Few enough favourites that they meet one another, as containers and their contents must for a cycle."""
        return self._dice.choice(self._dice.choice([[self.player], self.guids[:6], self.guids[-4:], self.guids]))

    def message(self, wanted):
        """An invented one of a wanted kind, or a changed copy of one seen."""
        dice = self._dice
        while True:
            try:
                if self._seen and dice.random() < 0.5:
                    message = dice.choice(self._seen)
                    for _ in range(dice.randint(1, 3)):
                        message = self._changed(message)
                else:
                    message = self._record(dice.choice([kind for kind in self._kinds if wanted(kind)]))
                body = self._made_current(message).encode()
            except (EncodeError, ValueError):
                continue
            if isinstance(message := decode(body, "s2c"), Message):
                return message

    def _made_current(self, message):
        """Most would otherwise be dropped as stale."""
        values, dice = message.__dict__, self._dice
        if dice.random() < 0.1:
            return message
        self._stamp += 1
        stamps = {name: self._stamp % 0x100 for name in values if name == "stamp"}
        stamps |= {name: self._stamp % 0x10000 for name in values if name.endswith("_stamp")}
        if "instance_stamp" in values:
            stamps["instance_stamp"] = self._instances.get(values.get("guid"), 0)
        if isinstance(message, ObjectDescription) and dice.random() < 0.7:
            instance = self._instances[message.guid] = (self._instances.get(message.guid, 0) + 1) % 0x10000
            stamps["physics"] = message.physics.replace(stamps=message.physics.stamps.replace(instance=instance))
        return message.replace(**stamps)

    def _note_numbers(self, record):
        for name, value in record.__dict__.items():
            for part in value[:3] if isinstance(value, tuple) else (value,):
                if isinstance(part, Struct):
                    self._note_numbers(part)
                elif isinstance(part, int) and part not in self._numbers[name] and len(self._numbers[name]) < _SAMPLES:
                    self._numbers[name].append(part)

    def _changed(self, record):
        fields = _free_fields(type(record))
        if not fields:
            return record
        nested = [field for field in fields if isinstance(getattr(record, field.name), Struct)]
        field = self._dice.choice(fields + nested * 3)
        old = getattr(record, field.name)
        if isinstance(old, Struct) and self._dice.random() < 0.9:
            return record.replace(**{field.name: self._changed(old)})
        if isinstance(old, tuple) and old and isinstance(old[0], Struct):
            at = self._dice.randrange(len(old))
            return record.replace(**{field.name: (*old[:at], self._changed(old[at]), *old[at + 1 :])})
        return record.replace(**self._fresh(field))

    def _record(self, kind):
        values = {}
        for field in _free_fields(kind):
            if field.condition is None or self._dice.random() < 0.4:
                values |= self._fresh(field)
        return kind(**values)

    def _fresh(self, field):
        if field.switch:
            tag, choice = self._dice.choice(list(field.switch.choices.items()))
            return {field.switch.field: tag, field.name: self._value(field.name, *unwrap(choice))}
        return {field.name: self._value(field.name, field.annotation, field.marks)}

    def _value(self, name, core, marks):
        dice, parts = self._dice, get_args(core)
        counted = last_mark(Counted, marks)
        count = counted.by if counted and isinstance(counted.by, int) else dice.choice([0, 1, 1, 2, 3, 8])
        if core is int:
            return self._integer(name, marks)
        if core is float:
            return dice.choice(FLOATS) if dice.random() < 0.6 else dice.uniform(0, 100)
        if core is str:
            return dice.choice(TEXTS)
        if core is bytes:
            return dice.randbytes(count)
        if last_mark(Hashed, marks):
            return {self._value("key", *unwrap(parts[0])): self._value(name, *unwrap(parts[1])) for _ in range(count)}
        if get_origin(core) is tuple and ... in parts:
            return tuple(self._value(name, *unwrap(parts[0])) for _ in range(count))
        if get_origin(core) is tuple:
            odd_at = dice.randrange(len(parts) + 1)
            return tuple(dice.choice(FLOATS) if at >= odd_at else dice.uniform(60, 110) for at in range(len(parts)))
        return self._record(dice.choice([part for part in parts if part not in (NoneType, bytes)] or [core]))

    def _integer(self, name, marks):
        dice, span = self._dice, last_mark(Interval, marks) or Interval(ge=0, lt=1 << 31)
        if IS_GUID in marks and dice.random() < 0.95:
            return self.guid()
        odd = CELLS if name == "cell" else (0, 1, span.ge, span.lt - 1, span.lt // 2, 1 << dice.randrange(32))
        choices = (odd, self._numbers[name] or odd, range(12), range(dice.choice([60, 400])))
        return min(max(dice.choice(dice.choice(choices)), span.ge), span.lt - 1)


def _free_fields(kind):
    """Not the flags, counts, sizes and tags that follow from the others."""
    fields = layout_of(kind).fields
    bound = {name for field in fields for name in field.controlled_by()}
    bound |= {field.switch.field for field in fields if field.switch}
    bound |= {field.name for field in fields if last_mark(SizeOfRest, field.marks)}
    bound |= {field.name for field in fields if get_origin(field.annotation) is Literal}
    return [field for field in fields if field.name not in bound or _is_required(kind, field)]


def _is_required(kind, field):
    return kind.model_fields[field.name].is_required()
