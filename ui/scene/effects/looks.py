"""The changes that hooks make to how bodies look: their parts' translucency and luminosity, and their size."""

import math

import numpy as np
from numpy.typing import NDArray

from resources.dat import hooks
from resources.dat.hooks import Hook, HookType
from ui.scene.assets.geometry import Floats
from ui.scene.entities.bodies import Slots
from ui.scene.entities.instances import PART_LOOKS, SIZE, SLOTS_PER_ROW, EntityInstances

_TRANSLUCENCY, _LUMINOSITY = range(2)
_CHANNELS = {
    HookType.TRANSPARENT: _TRANSLUCENCY,
    HookType.TRANSPARENT_PART: _TRANSLUCENCY,
    HookType.LUMINOUS: _LUMINOSITY,
    HookType.LUMINOUS_PART: _LUMINOSITY,
}
_SECONDS = 3
"""A ramp is four numbers: its start, its end, when it begins and how long it takes."""
_SCALES = (0.01, 100.0)


def _value_of(ramps: Floats, now: float) -> Floats:
    start, end, begins, seconds = np.moveaxis(ramps, -1, 0)
    share = np.where(seconds > 0, ((now - begins) / np.maximum(seconds, 1e-9)).clip(0, 1), 1)
    return np.asarray(start + (end - start) * share)


class _Look:
    def __init__(self, parts: int) -> None:
        self.ramps = np.zeros((parts, 2, 4))
        self.scale: Floats | None = None
        """The ramp of the scale that replaces the server's."""
        self.hidden = False
        self.ends = -math.inf
        self.texels = np.zeros((parts, 4), np.float32)
        """Each part's translucency and luminosity, as the body shader reads them."""


class Looks:
    def __init__(self, instances: EntityInstances) -> None:
        self._instances = instances
        self._looks: dict[int, _Look] = {}
        self._changing: set[int] = set()

    @property
    def changing(self) -> bool:
        return bool(self._changing)

    def apply(self, slot: int, parts: int, hook: Hook, time: float) -> None:
        """Applies a hook that fired at `time`, if it is one of those that change a look."""
        is_known = hook.type in _CHANNELS or hook.type in (HookType.SCALE, HookType.NO_DRAW)
        if not (is_known and np.isfinite(hook.body).all()):
            return
        look = self._looks.get(slot)
        if look is None or len(look.ramps) != parts:
            look = self._looks[slot] = _Look(parts)
        seconds = 0.0
        match hook.body:
            case hooks.Fade(start, end, seconds):
                look.ramps[:, _CHANNELS[hook.type]] = start, end, time, seconds
            case hooks.PartFade(part, start, end, seconds):
                look.ramps[part : part + 1, _CHANNELS[hook.type]] = start, end, time, seconds
            case hooks.Scale(end, seconds):
                now = self._instances.bodies.scale[slot] if look.scale is None else _value_of(look.scale, time)
                look.scale = np.array([now, np.clip(end, *_SCALES), time, seconds])
            case hooks.Switch(on):
                look.hidden = on
        look.ends = max(look.ends, time + seconds)
        self._changing.add(slot)

    def remove(self, slot: int) -> None:
        self._looks.pop(slot, None)
        self._changing.discard(slot)

    def finish(self) -> None:
        for slot in self._changing:
            look = self._looks[slot]
            look.ramps[..., _SECONDS], look.ends = 0, -math.inf
            if look.scale is not None:
                look.scale[_SECONDS] = 0

    def advance(self, now: float) -> None:
        bodies = self._instances.bodies
        for slot in list(self._changing):
            look = self._looks[slot]
            look.texels[:, :2] = 1 if look.hidden else _value_of(look.ramps, now).clip(0, 1)
            translucency = look.texels[:, _TRANSLUCENCY]
            bodies.faded[slot] = translucency.min(initial=1)
            if bodies.see_through[slot] != (see_through := ((translucency > 0) & (translucency < 1)).any()):
                bodies.see_through[slot] = see_through
                self._instances.meshes.invalidate()
            if now >= look.ends:
                self._changing.remove(slot)
                if look.scale is None and not look.texels.any():
                    del self._looks[slot]

    def added_to(self, texels: NDArray[np.float32], slots: Slots, now: float) -> NDArray[np.float32]:
        """Returns the body texture with the looks of these slots. Their parts' texels follow the last slot's."""
        pieces, used = [texels.reshape(-1, 4)], 4 * len(texels)
        for slot in sorted(self._looks.keys() & slots.tolist()) if self._looks else ():
            look = self._looks[slot]
            if look.scale is not None:
                texels[slot, SIZE] *= _value_of(look.scale, now) / self._instances.bodies.scale[slot]
            texels[slot, PART_LOOKS], used = used, used + len(look.texels)
            pieces.append(look.texels)
        if len(pieces) == 1:
            return texels
        return np.concatenate([*pieces, np.zeros((-used % (4 * SLOTS_PER_ROW), 4), np.float32)]).reshape(-1, 16)
