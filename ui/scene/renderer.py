"""Draws a shot: one call for each texture page and kind of surface, however many things there are."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from vispy.gloo import gl

from physics.coordinates import LANDBLOCK_SIZE
from resources.drawing.geometry import VERTEX, Coat
from resources.drawing.lamps import MOST_LAMPS
from resources.drawing.textures import Upload
from ui.scene import gl as objects
from ui.scene import guessed_ground, shaders
from ui.scene.animator import BANK_ROWS, BANK_WIDTH, Bank
from ui.scene.crowd import MOST_SLOTS, SLOTS_PER_ROW
from ui.scene.scenery import Shadows
from ui.scene.shaders import Shader
from ui.scene.shot import Shot
from ui.scene.store import Draws, Store

_PAGE, _SHADOWS, _NOISE, _BODIES, _BANK = range(len(shaders.SAMPLERS))
_NOISE_SIDE = 256
_OPTIONS = {Coat.CUT_OUT: "CUT_OUT", Coat.MASKED_TERRAIN: "MASKED"}
_SOLID = (Coat.OPAQUE, Coat.CUT_OUT)
_WHOLE_VIEW = np.zeros(3, VERTEX)
_WHOLE_VIEW["uv"] = (-1, -1), (3, -1), (-1, 3)


class _Card:
    """The graphics card's copy of a store and a bank."""

    def __init__(self, store: Store, *, fine: bool) -> None:
        self.store, self._fine = store, fine
        self.arenas: list[objects.Buffers] = []
        self.pages: dict[int, objects.Layers] = {}
        self.bank = objects.Numbers(_BANK, BANK_ROWS, BANK_WIDTH)
        self._banked = (0, 0)

    def update(self, bank: Bank) -> None:
        for arena in self.store.arenas[len(self.arenas) :]:
            self.arenas.append(objects.Buffers(arena.vertices.size, arena.indices.size))
        for each in self.store.take_pending():
            if isinstance(each, Upload):
                if each.slot.page not in self.pages:
                    self.pages[each.slot.page] = objects.Layers(_PAGE, each.page, fine=self._fine)
                self.pages[each.slot.page].write(each)
            else:
                self.arenas[each.arena].write(*each[1:])
        if self._banked != (bank.edition, bank.used):
            first, last = self._banked[1] // BANK_WIDTH * (self._banked[0] == bank.edition), -(-bank.used // BANK_WIDTH)
            self.bank.write(first, bank.texels[first * BANK_WIDTH : last * BANK_WIDTH])
            self._banked = bank.edition, bank.used

    def delete(self) -> None:
        for arena in self.arenas:
            arena.delete()
        for texture in (*self.pages.values(), self.bank):
            texture.delete()


class _Kit(NamedTuple):
    """Made at the first draw, when there is a context."""

    shadow_map: objects.DepthMap
    noise: objects.Picture
    bodies: objects.Numbers
    scratch: objects.Buffers


class Renderer:
    """`fine` filtering is for real cards and for screenshots."""

    def __init__(self, *, fine: bool) -> None:
        self.draw_calls = 0
        """In the latest picture."""
        self._fine = fine
        self._programs: dict[tuple[int, str], objects.Program] = {}
        self._cards: dict[Store, _Card] = {}
        self._attached: objects.Buffers | None = None
        self._shadows: Shadows | None = None
        self._scene = b""

    @cached_property
    def _kit(self) -> _Kit:
        return _Kit(
            objects.DepthMap(_SHADOWS, shaders.SHADOW_MAP_SIDE),
            objects.Picture(_NOISE, _noise()),
            objects.Numbers(_BODIES, MOST_SLOTS // SLOTS_PER_ROW, 4 * SLOTS_PER_ROW),
            objects.Buffers(),
        )

    def keep_only(self, stores: tuple[Store, ...]) -> None:
        for store in self._cards.keys() - stores:
            self._cards.pop(store).delete()

    def draw(self, shot: Shot, physical_size: tuple[int, int]) -> None:
        if shot.store not in self._cards:
            self._cards[shot.store] = _Card(shot.store, fine=self._fine)
        self._card = self._cards[shot.store]
        self._card.update(shot.bank)
        self.draw_calls, self._scene, self._attached = 0, _uniforms(shot), None
        self._prepare(shot)
        gl.glViewport(0, 0, *physical_size)
        gl.glClearColor(*(shot.daylight.horizon * shot.outlook.land), 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glColorMask(True, True, True, False)
        if shot.outlook.land:
            self._draw_land(shot)
        self._draw(shaders.INDOORS, shot.indoors, *_SOLID)
        _blend(True)
        self._draw_loose(shaders.SPRITES, shot.blots)
        _blend(False)
        self._draw(shaders.BODIES, shot.bodies, *_SOLID)
        _blend(True)
        if not shot.outlook.indoors:
            self._draw(shaders.OUTDOORS, shot.outdoors, Coat.BLENDED)
        self._draw(shaders.INDOORS, shot.indoors, Coat.BLENDED)
        self._draw(shaders.BODIES, shot.bodies, Coat.BLENDED)
        self._draw_loose(shaders.SPRITES, shot.glows)
        if len(shot.lines):
            gl.glLineWidth(1.5 * physical_size[0] / shot.viewport[0])
            self._draw_loose(shaders.LINES, shot.lines, gl.GL_LINES)
            gl.glDepthFunc(gl.GL_GREATER)
            self._draw_loose(shaders.LINES, shot.lines, gl.GL_LINES, "DIM")
        _blend(False)
        gl.glColorMask(True, True, True, True)

    def _prepare(self, shot: Shot) -> None:
        objects.enable_attributes()
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        _blend(False)
        for texture in (self._kit.shadow_map, self._kit.noise, self._card.bank):
            texture.bind()
        if len(shot.texels):
            self._kit.bodies.write(0, shot.texels)
        if shot.shadows and shot.shadows is not self._shadows:
            self._shadows = shot.shadows
            gl.glDisable(gl.GL_CULL_FACE)
            with self._kit.shadow_map:
                self._draw(shaders.SHADOWS, shot.shadows.casters, *_SOLID)
        gl.glEnable(gl.GL_CULL_FACE)

    def _draw_land(self, shot: Shot) -> None:
        """Terrain runs through rooms and over cellar stairs, so its depth is wiped wherever a cell is being seen."""
        self._draw(shaders.OUTDOORS, shot.outdoors, *_SOLID)
        gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
        gl.glPolygonOffset(1.0, 4.0)  # Floors and paving that are level with it come first.
        self._draw(shaders.TERRAIN, shot.outdoors, Coat.TERRAIN)
        _blend(True)
        self._draw(shaders.TERRAIN, shot.outdoors, Coat.MASKED_TERRAIN)
        gl.glDisable(gl.GL_POLYGON_OFFSET_FILL)
        self._draw_loose(shaders.SKY, _WHOLE_VIEW)
        if shot.sheet:  # A guess is a backdrop: it hides nothing that stands below it.
            self._draw_loose(shaders.SHEET, shot.sheet[1])
        if shot.outlook.indoors:
            self._draw(shaders.OUTDOORS, shot.outdoors, Coat.BLENDED)
        _blend(False)
        if shot.outlook.indoors or Coat.EXIT in shot.indoors:
            self._wipe_depth(shot.indoors, from_inside=shot.outlook.indoors)

    def _wipe_depth(self, cells: Draws, *, from_inside: bool) -> None:
        """From outside, within the doorways and windows. From inside, everywhere else."""
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glColorMask(False, False, False, False)
        gl.glDepthMask(False)
        gl.glStencilFunc(gl.GL_ALWAYS, 1, 1)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
        gl.glCullFace(gl.GL_FRONT if from_inside else gl.GL_BACK)
        self._draw(shaders.OPENINGS, cells, Coat.EXIT)
        gl.glCullFace(gl.GL_BACK)
        gl.glDepthMask(True)
        gl.glDepthFunc(gl.GL_ALWAYS)
        gl.glStencilFunc(gl.GL_NOTEQUAL if from_inside else gl.GL_EQUAL, 1, 1)
        self._draw_loose(shaders.FAR_PLANE, _WHOLE_VIEW)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glColorMask(True, True, True, False)
        gl.glDisable(gl.GL_STENCIL_TEST)

    def _draw(self, shader: Shader, draws: Draws, *coats: Coat) -> None:
        for coat in coats:
            if coat in draws:
                self._use(shader, _OPTIONS.get(coat, ""))
                for draw in draws[coat]:
                    self._attach(self._card.arenas[draw.arena])
                    self._card.pages[draw.page].bind()
                    objects.draw_ranges(draw.offsets, draw.counts)
                    self.draw_calls += 1

    def _draw_loose(
        self, shader: Shader, vertices: NDArray[np.void], mode: int = gl.GL_TRIANGLES, option: str = ""
    ) -> None:
        if len(vertices):
            self._use(shader, option)
            self._attach(self._kit.scratch)
            self._kit.scratch.replace(vertices)
            gl.glDrawArrays(mode, 0, len(vertices))
            self.draw_calls += 1

    def _use(self, shader: Shader, option: str) -> None:
        key = id(shader), option
        if key not in self._programs:
            options = filter(None, (option, "FINE" if self._fine else ""))
            self._programs[key] = objects.Program(*shader.sources(*options), shaders.SAMPLERS)
        self._programs[key].use(self._scene)

    def _attach(self, buffers: objects.Buffers) -> None:
        if buffers is not self._attached:
            buffers.attach()
            self._attached = buffers


def _blend(on: bool) -> None:
    (gl.glEnable if on else gl.glDisable)(gl.GL_BLEND)
    gl.glDepthMask(not on)


def _uniforms(shot: Shot) -> bytes:
    view, day, origin = shot.view, shot.daylight, np.zeros(3) if shot.origin is None else shot.origin
    rows = np.zeros((len(shaders.UNIFORMS) + 2 * MOST_LAMPS, 4))
    row = dict(zip(shaders.UNIFORMS, rows, strict=False))
    rows[:4] = view.world_to_clip
    rows[:4, 3] += view.world_to_clip[:, :3] @ origin
    rows[4:7, :3] = view.axes * np.array([*view.lens, 1.0])[:, None]
    row["EYE"][:] = *(view.eye - origin), shot.clock % 10_000
    row["ORIGIN"][:] = *origin[:2] / LANDBLOCK_SIZE, *day.fog
    row["SUN"][:], row["ZENITH"][:] = (*day.sun, len(shot.lamps)), (*day.zenith, day.clouds)
    row["SUNLIGHT"][:3], row["AMBIENT"][:3], row["HORIZON"][:3] = day.sunlight, day.ambient, day.horizon
    row["TINT"][:3] = np.divide(shot.mark_color, 255)
    if shot.shadows:
        row["SHADED"][:] = *(shot.shadows.centre - origin), 1
    if shot.sheet:
        row["SHEET"][:] = *(shot.sheet[0] - origin), guessed_ground.RADIUS
    lamps = rows[len(shaders.UNIFORMS) :].reshape(MOST_LAMPS, 8)[: len(shot.lamps)]
    lamps[:, :7] = shot.lamps
    lamps[:, :3] -= origin
    return rows.astype(np.float32).tobytes()


def _noise() -> NDArray[np.uint8]:
    """Two that tile: a fine one for the ground in red, and a soft one for clouds in green."""
    frequencies = np.hypot(*np.meshgrid(np.fft.rfftfreq(_NOISE_SIDE), np.fft.fftfreq(_NOISE_SIDE))) * _NOISE_SIDE
    white = np.fft.rfft2(np.random.default_rng(7).normal(size=(_NOISE_SIDE, _NOISE_SIDE)))
    pixels = np.zeros((_NOISE_SIDE, _NOISE_SIDE, 4), np.uint8)
    for channel, power in enumerate((1.3, 2.1)):
        layer = np.fft.irfft2(white / np.hypot(frequencies, 4) ** power)
        pixels[..., channel] = np.clip(128 + 40 * (layer - layer.mean()) / layer.std(), 0, 255)
    return pixels
