"""A ParticleEmitterInfo describes particles, a PhysicsScript times hooks, and a PhysicsScriptTable picks a script."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated, NamedTuple

from resources.dat.cursor import Double, Id, Signed, Vector
from resources.dat.hooks import Hook, read_hook


class EmitterType(IntEnum):
    PER_SECOND = 1
    PER_METRE = 2


class ParticleType(IntEnum):
    """How a particle moves. L is local to the emitter and G global; V is velocity, A acceleration and R rotation."""

    STILL = 1
    LOCAL_VELOCITY = 2
    PARABOLIC_LVGA = 3
    PARABOLIC_LVGAGR = 4
    SWARM = 5
    EXPLODE = 6
    IMPLODE = 7
    PARABOLIC_LVLA = 8
    PARABOLIC_LVLALR = 9
    PARABOLIC_GVGA = 10
    PARABOLIC_GVGAGR = 11
    GLOBAL_VELOCITY = 12


class RandomVector(NamedTuple):
    """A direction, which each particle multiplies by its own number from `low` to `high`."""

    direction: Vector = (0.0, 0.0, 0.0)
    low: float = 1.0
    high: float = 1.0


class RandomRamp(NamedTuple):
    """A value at a particle's birth and at its death. Each is off by up to `spread`."""

    start: float
    end: float
    spread: float = 0.0


class ParticleEmitterInfo(NamedTuple):
    unused: int = 0
    emitter_type: Signed = EmitterType.PER_SECOND
    particle_type: Signed = ParticleType.STILL
    software_model: Id = 0
    model: Id = 0
    """A particle's GfxObj. With 0, nothing is emitted."""
    interval: Double = 0.0
    """The seconds, or metres, between births."""
    max_particles: Signed = 1
    initial_particles: Signed = 0
    total_particles: Signed = 0
    total_seconds: Double = 0.0
    """With `total_particles`, when the emitter stops. 0 is no limit."""
    lifespan: Double = 1.0
    lifespan_spread: Double = 0.0
    offset: RandomVector = RandomVector(low=0.0, high=0.0)
    """Particles start from `low` to `high` metres away, at right angles to the direction."""
    a: RandomVector = RandomVector()
    b: RandomVector = RandomVector()
    c: RandomVector = RandomVector()
    """For most types of particle, `a` is the velocity, `b` the acceleration and `c` the spin."""
    scale: RandomRamp = RandomRamp(1.0, 1.0)
    translucency: RandomRamp = RandomRamp(0.0, 0.0)
    follows_parent: bool = False


class TimedHook(NamedTuple):
    seconds: Double
    hook: Annotated[Hook, read_hook]


class PhysicsScript(NamedTuple):
    hooks: tuple[TimedHook, ...]


class ScriptChoice(NamedTuple):
    max_intensity: float
    script: Id


class PhysicsScriptTable(NamedTuple):
    scripts: Mapping[int, tuple[ScriptChoice, ...]]
    """By `PlayScript`, the scripts for it from the weakest to the strongest."""

    def choose(self, effect: int, intensity: float) -> int | None:
        """Returns the id of the first script that is strong enough, if any is."""
        return next((each.script for each in self.scripts.get(effect, ()) if intensity <= each.max_intensity), None)
