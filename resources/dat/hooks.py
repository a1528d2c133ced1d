"""Animation hooks: events that fire at a frame, such as a sound, a fade or a door that stops blocking."""

from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from resources.dat.cursor import Byte, Cursor, Frame, Id, Vector
from resources.dat.errors import LayoutError


class HookType(IntEnum):
    NOTHING = 0
    SOUND = 1
    SOUND_TABLE = 2
    ATTACK = 3
    ANIMATION_DONE = 4
    REPLACE_PART = 5
    ETHEREAL = 6
    TRANSPARENT_PART = 7
    LUMINOUS = 8
    LUMINOUS_PART = 9
    DIFFUSE = 10
    DIFFUSE_PART = 11
    SCALE = 12
    CREATE_PARTICLES = 13
    DESTROY_PARTICLES = 14
    STOP_PARTICLES = 15
    NO_DRAW = 16
    DEFAULT_SCRIPT = 17
    DEFAULT_SCRIPT_PART = 18
    CALL_SCRIPT = 19
    TRANSPARENT = 20
    TWEAKED_SOUND = 21
    SPIN = 22
    TEXTURE_VELOCITY = 23
    TEXTURE_VELOCITY_PART = 24
    LIGHTS = 25
    CREATE_BLOCKING_PARTICLES = 26


class Empty(NamedTuple):
    pass


class Switch(NamedTuple):
    on: bool


class Sound(NamedTuple):
    wave: Id


class TableSound(NamedTuple):
    sound: int


class TweakedSound(NamedTuple):
    wave: Id
    probability: float
    """ACE's loader calls this the priority, and the next field the probability."""
    priority: float
    volume: float


SoundHook = Sound | TableSound | TweakedSound


class AttackCone(NamedTuple):
    part: int
    left_x: float
    left_y: float
    right_x: float
    right_y: float
    radius: float
    height: float


class PartSwap(NamedTuple):
    part: Byte
    model: Annotated[Id, lambda cursor: cursor.packed_id(0x01000000)]


class Fade(NamedTuple):
    start: float
    end: float
    seconds: float


class PartFade(NamedTuple):
    part: int
    start: float
    end: float
    seconds: float


class Scale(NamedTuple):
    end: float
    seconds: float


class NewEmitter(NamedTuple):
    info: Id
    part: int
    offset: Frame
    emitter: int


class Emitter(NamedTuple):
    emitter: int


class Part(NamedTuple):
    part: int


class ScriptCall(NamedTuple):
    script: Id
    pause: float


class Spin(NamedTuple):
    axis: Vector


class Scroll(NamedTuple):
    u_speed: float
    v_speed: float


class PartScroll(NamedTuple):
    part: int
    u_speed: float
    v_speed: float


_BODIES: dict[int, type[tuple[Any, ...]]] = {
    HookType.NOTHING: Empty,
    HookType.SOUND: Sound,
    HookType.SOUND_TABLE: TableSound,
    HookType.ATTACK: AttackCone,
    HookType.ANIMATION_DONE: Empty,
    HookType.REPLACE_PART: PartSwap,
    HookType.ETHEREAL: Switch,
    HookType.TRANSPARENT_PART: PartFade,
    HookType.LUMINOUS: Fade,
    HookType.LUMINOUS_PART: PartFade,
    HookType.DIFFUSE: Fade,
    HookType.DIFFUSE_PART: PartFade,
    HookType.SCALE: Scale,
    HookType.CREATE_PARTICLES: NewEmitter,
    HookType.DESTROY_PARTICLES: Emitter,
    HookType.STOP_PARTICLES: Emitter,
    HookType.NO_DRAW: Switch,
    HookType.DEFAULT_SCRIPT: Empty,
    HookType.DEFAULT_SCRIPT_PART: Part,
    HookType.CALL_SCRIPT: ScriptCall,
    HookType.TRANSPARENT: Fade,
    HookType.TWEAKED_SOUND: TweakedSound,
    HookType.SPIN: Spin,
    HookType.TEXTURE_VELOCITY: Scroll,
    HookType.TEXTURE_VELOCITY_PART: PartScroll,
    HookType.LIGHTS: Switch,
    HookType.CREATE_BLOCKING_PARTICLES: NewEmitter,
}


class Hook(NamedTuple):
    type: HookType
    direction: int
    """1 fires only when playing forward, -1 only backward, and 0 either way."""
    body: tuple[Any, ...]
    """The hook's arguments: the tuple from this module that goes with its type."""


def read_hook(cursor: Cursor) -> Hook:
    code = cursor.u32()
    if code not in _BODIES:
        raise LayoutError(f"it has a hook of the unknown type {code:,} at offset {cursor.offset - 4:,}")
    hook = Hook(HookType(code), cursor.i32(), cursor.read(_BODIES[code]))
    cursor.align()
    return hook
