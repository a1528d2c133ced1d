"""The audio device, and the thread that decodes sounds for it."""

import atexit
import logging
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

from resources.library import Library
from ui.sound.mixer import MAX_VOICES, SAMPLE_RATE, Gains, Mixer
from ui.sound.waves import samples_of

BACKENDS = ("WASAPI", "DSOUND", "COREAUDIO", "PULSEAUDIO", *(["ALSA"] if any(Path("/dev/snd").glob("pcm*p")) else []))
"""The audio systems to try. With no sound card, ALSA would fill the terminal with complaints."""

_BUFFER_MS = 50

log = logging.getLogger(__name__)


class Output:
    """Opens the device at the first sound. With no device, sounds are dropped."""

    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self._thread = ThreadPoolExecutor(1, "acdream-sound")
        self._jobs: list[Future[None]] = []

    def play(self, library: Library, wave: int, gains: Gains) -> None:
        self._jobs = [job for job in self._jobs if not job.done() or job.result()]
        if len(self._jobs) < MAX_VOICES:
            self._jobs.append(self._thread.submit(self._play, library, wave, gains))

    def close(self) -> None:
        self._thread.shutdown()
        if device := vars(self).get("_device"):
            device.close()

    def _play(self, library: Library, wave: int, gains: Gains) -> None:
        if self._device and (samples := samples_of(library, wave)) is not None:
            self._mixer.play(samples, gains)

    @cached_property
    def _device(self) -> Any:
        import miniaudio

        stream = self._stream()
        next(stream)
        try:
            backends = [miniaudio.Backend[name] for name in BACKENDS]
            device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32, 2, SAMPLE_RATE, _BUFFER_MS, backends=backends, app_name="acdream"
            )
            device.start(stream)
        except miniaudio.MiniaudioError:
            log.info("There is no audio device, so there is no sound.")
            return None
        atexit.register(device.close)  # Its thread must not call into Python while that shuts down.
        return device

    def _stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            frames = yield self._mixer.render(frames).tobytes()
