"""Places sounds between the ears, and adds up those that are playing."""

import math
import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ui.scene.assets.geometry import Floats

SAMPLE_RATE = 44_100
MAX_VOICES = 16
Samples = NDArray[np.float32]
Gains = tuple[float, float]
"""The factors for the left and the right ear."""

_FULL_WITHIN = 5.0
"""Beyond this many metres, a sound's gain falls with the square of its distance."""
_QUIETEST = 10 ** (-50 / 20)
_FAR_EAR_DECIBELS = 15.0


def gains_of(offset: Floats, right: Floats, volume: float) -> Gains | None:
    """Returns the gains of a sound at an offset from the listener, or None if it is too quiet to play."""
    distance = max(math.hypot(*offset), _FULL_WITHIN)
    gain = min(volume * (_FULL_WITHIN / distance) ** 2, 1.0)
    if not gain >= _QUIETEST:
        return None
    side = float(offset @ right) / distance
    far_ear = gain * 10 ** (-abs(side) * _FAR_EAR_DECIBELS / 20)
    return (far_ear, gain) if side > 0 else (gain, far_ear)


@dataclass(eq=False, slots=True)
class _Voice:
    samples: Samples
    """Those still to play."""
    gains: Gains


class Mixer:
    """Any thread may add a sound while another renders."""

    def __init__(self) -> None:
        self.volume = 1.0
        self._voices: list[_Voice] = []
        self._lock = threading.Lock()

    def play(self, samples: Samples, gains: Gains) -> None:
        """Starts a sound of one channel. If that makes too many, the quietest is dropped."""
        with self._lock:
            self._voices.append(_Voice(samples, gains))
            if len(self._voices) > MAX_VOICES:
                self._voices.remove(min(self._voices, key=lambda voice: max(voice.gains)))

    def render(self, frames: int) -> Samples:
        """Returns the next frames of the mix, as rows of left and right from -1 to 1."""
        mix = np.zeros((frames, 2), np.float32)
        with self._lock:
            if not self._voices:
                return mix
            heard = np.zeros((len(self._voices), frames), np.float32)
            for row, voice in zip(heard, self._voices, strict=True):
                row[: len(voice.samples)], voice.samples = voice.samples[:frames], voice.samples[frames:]
            gains = np.array([voice.gains for voice in self._voices], np.float32) * self.volume
            self._voices = [voice for voice in self._voices if len(voice.samples)]
        return np.einsum("vf,ve->fe", heard, gains, out=mix).clip(-1, 1)
