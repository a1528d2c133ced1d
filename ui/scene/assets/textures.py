"""Textures as layers of a few array textures, or pages. Unlike an atlas, a layer repeats and never bleeds."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image

from resources.dat.pixels import Pixels

SMALLEST_SIDE, LARGEST_SIDE = 32, 512
SMALLEST_MIPMAP = 4
MOST_BYTES = 768 << 20
"""Of all pages together, mipmaps included."""

_OPAQUE = np.uint32(0xFF000000)
_LAYERS = {32: 64, 64: 64, 128: 64, 256: 32, 512: 8}
"""By side. A larger page would take most of a frame to allocate."""


class Slot(NamedTuple):
    page: int
    layer: int


BLANK = Slot(0, 0)
"""White, for solid colours."""


class Page(NamedTuple):
    side: int
    layers: int

    @property
    def levels(self) -> int:
        return max(1, (self.side // SMALLEST_MIPMAP).bit_length())

    @property
    def size(self) -> int:
        return self.side**2 * self.layers * 16 // 3


class Upload(NamedTuple):
    slot: Slot
    page: Page
    levels: tuple[Pixels, ...]
    """The largest first. Colours are multiplied by alpha."""


class TextureAtlas:
    """Says where each texture lives. One that nobody claims stays until its layer is needed."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.uploads: deque[Upload] = deque()
        self.stocked = 0
        """How many uploads there have ever been."""
        self._lock = threading.Lock()
        self._slots: dict[Hashable, Slot] = {}
        self._keys: dict[Slot, Hashable] = {}
        self._claims: Counter[Slot] = Counter()
        self._unused: dict[int, list[Slot]] = {side: [] for side in _LAYERS}
        self._idle: dict[int, dict[Slot, None]] = {side: {} for side in _LAYERS}
        self.fill(Slot(self.add_page(Page(1, 1)), 0), np.full((1, 1, 4), 255, np.uint8))

    def __len__(self) -> int:
        return len(self._slots)

    def add_page(self, page: Page) -> int:
        self.pages.append(page)
        return len(self.pages) - 1

    def fill(self, slot: Slot, pixels: Pixels, *, repeats: bool = True) -> None:
        page = self.pages[slot.page]
        self.uploads.append(Upload(slot, page, _mipmaps(pixels, page.side, repeats)))
        self.stocked += 1

    def claim(self, key: Hashable, decode: Callable[[], Pixels]) -> Slot | None:
        """None when the shelf is full. One thread claims, while any may release."""
        with self._lock:
            if slot := self._slots.get(key):
                self._idle[self.pages[slot.page].side].pop(slot, None)
                self._claims[slot] += 1
                return slot
        pixels = decode()
        side = min(max(1 << (max(pixels.shape[:2]) - 1).bit_length(), SMALLEST_SIDE), LARGEST_SIDE)
        with self._lock:
            if (slot := self._vacancy(side)) is None:
                return None
            self._slots[key], self._keys[slot], self._claims[slot] = slot, key, 1
        self.fill(slot, pixels)
        return slot

    def release(self, slots: Iterable[Slot]) -> None:
        with self._lock:
            for slot in slots:
                self._claims[slot] -= 1
                if not self._claims[slot]:
                    self._idle[self.pages[slot.page].side][slot] = None

    def _vacancy(self, side: int) -> Slot | None:
        unused, idle, page = self._unused[side], self._idle[side], Page(side, _LAYERS[side])
        if not unused and idle:
            oldest = next(iter(idle))
            del idle[oldest], self._slots[self._keys[oldest]]
            return oldest
        if not unused and sum(each.size for each in (*self.pages, page)) <= MOST_BYTES:
            number = self.add_page(page)
            unused += [Slot(number, layer) for layer in reversed(range(page.layers))]
        return unused.pop() if unused else None


def opaque(pixels: Pixels) -> Pixels:
    return np.asarray(pixels.view("<u4") | _OPAQUE).view(np.uint8)


def _mipmaps(pixels: Pixels, side: int, repeats: bool) -> tuple[Pixels, ...]:
    height, width, _ = pixels.shape
    margin = int(repeats and min(height, width) < side)  # So that stretching it leaves no seam.
    if margin:
        pixels = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), "wrap")
    if pixels.view("<u4").min() < _OPAQUE:
        pixels = _pixels_of(Image.fromarray(pixels).convert("RGBa"))
    picture = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)  # Four plain channels.
    if picture.size != (side, side) or margin:
        picture = picture.resize(
            (side, side), Image.Resampling.BILINEAR, (margin, margin, width + margin, height + margin)
        )
        pixels = _pixels_of(picture)
    levels = [pixels]
    while picture.width > SMALLEST_MIPMAP:
        picture = picture.reduce(2)
        levels.append(_pixels_of(picture))
    return tuple(levels)


def _pixels_of(picture: Image.Image) -> Pixels:
    return np.frombuffer(picture.tobytes(), np.uint8).reshape(picture.height, picture.width, 4)
