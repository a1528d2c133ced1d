"""Plays effect scripts, and carries out their hooks and those of animations."""

import heapq
import itertools
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from resources.dat import hooks
from resources.dat.cursor import Frame
from resources.dat.effects import PhysicsScript, PhysicsScriptTable
from resources.dat.hooks import Hook, HookType, SoundHook
from resources.dat.models import Setup
from resources.library import Library
from resources.world.placements import is_setup, is_valid_frame, matrix_of
from ui.scene.assets.geometry import Floats
from ui.scene.assets.scripts import WHOLE, Mount
from ui.scene.effects.emitters import Emitter, Host, ParticleKinds
from ui.scene.effects.looks import Looks
from ui.scene.entities.bodies import NO_SLOT
from ui.scene.entities.instances import EntityInstances

LONG_AGO = 30.0
"""Seconds after which a script is taken to have reached its steady state."""
MAX_EMITTERS, MAX_WAITING_HOOKS = 32, 256
"""The limits for one object."""

_HOOKS_PER_FRAME = 1000
_SHORTEST_CALL = 0.1
"""The least seconds between two rounds of a script that calls itself."""
_LONGEST_SCRIPT = 86_400.0
_LATE = 0.5
"""A sound that was due more than this many seconds ago is not played."""


class SoundCue(NamedTuple):
    """A sound to play: a Wave, or else a type of sound from the table of an entity or, failing that, of a Setup."""

    position: Floats
    wave: int = 0
    sound: int = 0
    guid: int = 0
    setup: int = 0
    volume: float = 1.0
    probability: float = 1.0


class ScriptPlayer:
    def __init__(self, library: Library, instances: EntityInstances, kinds: ParticleKinds) -> None:
        self.looks = Looks(instances)
        self.version = 0
        """Increases whenever an emitter starts, stops or goes."""
        self._library, self._instances, self._kinds = library, instances, kinds
        self._due: list[tuple[float, int, Host, Hook]] = []
        self._numbers = itertools.count()

    @property
    def waiting(self) -> bool:
        return bool(self._due)

    def play(self, host: Host, script_id: int, time: float) -> None:
        script = self._library.find(PhysicsScript, script_id)
        if script is None or host.waiting_hooks >= MAX_WAITING_HOOKS:
            return
        host.busy_until = start = max(time, host.busy_until)
        for seconds, hook in script.hooks[:MAX_WAITING_HOOKS]:
            if abs(seconds) < _LONGEST_SCRIPT:
                self.schedule(host, hook, start + seconds)
                host.busy_until = max(host.busy_until, start + seconds)

    def script_for(self, host: Host, effect: int, intensity: float) -> int | None:
        """Returns the script for an effect, from the table that the server named for the host, or else its Setup's."""
        entity = self._instances.entity(host.key, host.location)
        setup = self._library.find(Setup, host.setup) if is_setup(host.setup) else None
        table_id = (entity and entity.effect_table) or (setup and setup.defaults.script_table)
        table = self._library.optional(PhysicsScriptTable, table_id) if table_id else None
        return table.choose(effect, intensity) if table else None

    def schedule(self, host: Host, hook: Hook, time: float) -> None:
        host.waiting_hooks += 1
        heapq.heappush(self._due, (time, next(self._numbers), host, hook))

    def drop_gone(self) -> None:
        """Drops the hooks of the hosts that have gone."""
        self._due = [each for each in self._due if not each[2].is_gone]
        heapq.heapify(self._due)
        self.version += 1

    def run(self, now: float, on_sound: Callable[[SoundCue], object] | None) -> None:
        """Carries out the hooks that are due, each as of its own time."""
        for _ in range(_HOOKS_PER_FRAME):
            if not self._due or self._due[0][0] > now:
                break
            time, _, host, hook = heapq.heappop(self._due)
            host.waiting_hooks -= 1
            if not isinstance(hook.body, SoundHook):
                self._carry_out(host, hook, time, now)
            elif on_sound and now - time < _LATE:
                on_sound(self._cue(host, hook.body))

    def _carry_out(self, host: Host, hook: Hook, time: float, now: float) -> None:
        match hook.body:
            case hooks.NewEmitter() as new:
                if not (hook.type is HookType.CREATE_BLOCKING_PARTICLES and new.emitter in host.emitters):
                    self._start_emitter(host, new, time)
            case hooks.Emitter(number) if number in host.emitters:
                host.emitters[number].stop = min(host.emitters[number].stop, time)
                if hook.type is HookType.DESTROY_PARTICLES:
                    del host.emitters[number]
                self.version += 1
            case hooks.ScriptCall(script, pause):
                wait = pause * _seed(host, script, time) / 2**32 if 0 < pause < _LONGEST_SCRIPT else 0.0
                self._call(host, script, time, wait, now)
            case hooks.Empty() if hook.type is HookType.DEFAULT_SCRIPT:
                self._call_default(host, time, now)
            case hooks.Part(part):
                if item := next((each for each in host.held if each.mounts[WHOLE].part == part), None):
                    self._call_default(item, time, now)
            case hooks.PartSwap(part, model) if host.is_body:
                self._instances.swap_part(host.slot, part, model)
            case _ if host.is_body:
                self.looks.apply(host.slot, len(host.mounts) - 1, hook, time)

    def _call(self, host: Host, script: int, time: float, wait: float, now: float) -> None:
        if host.last_calls.get(script, -np.inf) > time - _SHORTEST_CALL:
            wait = max(wait, _SHORTEST_CALL)
        host.last_calls[script] = time + wait
        self.play(host, script, max(time + wait, now - LONG_AGO))

    def _call_default(self, host: Host, time: float, now: float) -> None:
        """Plays the effect that the server gave as an entity's default. Its Setup's default script is another thing."""
        entity = self._instances.entity(host.key, host.location)
        effect = entity and entity.default_script
        if entity and effect and (script := self.script_for(host, effect, entity.default_script_intensity)):
            self._call(host, script, time, 0.0, now)

    def _start_emitter(self, host: Host, new: hooks.NewEmitter, time: float) -> None:
        if not is_valid_frame(new.offset):
            return
        part, matrix = host.mounts[new.part if new.part < len(host.mounts) else WHOLE]
        mount = Mount(part, matrix @ matrix_of(Frame(new.offset.origin, (1, 0, 0, 0))))  # The game ignores the turn.
        seed = _seed(host, new.info, time, *new.offset.origin, new.part)
        host.emitters[new.emitter or object()] = Emitter(new.info, host.slot, mount, time, seed)
        if len(host.emitters) > MAX_EMITTERS:
            del host.emitters[next(iter(host.emitters))]
        self._kinds.request(new.info)
        self.version += 1

    def _cue(self, host: Host, sound: SoundHook) -> SoundCue:
        bodies = self._instances.bodies
        position = host.mounts[WHOLE].matrix[:3, 3] if host.slot == NO_SLOT else bodies.position[host.slot].copy()
        if isinstance(sound, hooks.TableSound):
            return SoundCue(position, sound=sound.sound, guid=host.key * host.is_body, setup=host.setup)
        if isinstance(sound, hooks.TweakedSound):
            return SoundCue(position, sound.wave, volume=sound.volume, probability=sound.probability)
        return SoundCue(position, sound.wave)


def _seed(host: Host, *numbers: float) -> int:
    """Returns a number that looks random, but is the same each time that a replay comes to this moment."""
    return zlib.crc32(np.array([host.key, *numbers], float).tobytes())
