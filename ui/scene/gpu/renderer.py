"""Draws a shot: one call for each texture page and kind of surface, however many things there are."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from vispy.gloo import gl

from ui.scene.assets.geometry import VERTEX, Coat
from ui.scene.gpu import gl as objects
from ui.scene.gpu.allocator import Draws, GpuAllocator
from ui.scene.gpu.resources import GpuResources, Kit
from ui.scene.gpu.shaders import effects, surfaces
from ui.scene.gpu.shaders.common import SAMPLERS, Shader
from ui.scene.gpu.shaders.uniforms import uniforms_of
from ui.scene.render_frame import RenderFrame
from ui.scene.terrain.scenery import Shadows

_OPTIONS = {Coat.CUT_OUT: "CUT_OUT", Coat.MASKED_TERRAIN: "MASKED"}
_SOLID = (Coat.OPAQUE, Coat.CUT_OUT)
_WHOLE_VIEW = np.zeros(3, VERTEX)
_WHOLE_VIEW["uv"] = (-1, -1), (3, -1), (-1, 3)


class Renderer:
    """`fine` filtering is for real cards and for screenshots."""

    def __init__(self, *, fine: bool) -> None:
        self.draw_calls = 0
        """In the latest picture."""
        self._fine = fine
        self._programs: dict[tuple[int, str], objects.Program] = {}
        self._cards: dict[GpuAllocator, GpuResources] = {}
        self._card: GpuResources
        """That of the shot being drawn."""
        self._attached: objects.Buffers | None = None
        self._page: int | None = None
        self._shadows: Shadows | None = None
        self._scene = b""

    @cached_property
    def _kit(self) -> Kit:
        """Made at the first draw, when there is a context."""
        return Kit()

    def keep_only(self, stores: tuple[GpuAllocator, ...]) -> None:
        for store in self._cards.keys() - stores:
            self._cards.pop(store).delete()

    def draw(self, shot: RenderFrame, physical_size: tuple[int, int]) -> None:
        if shot.store not in self._cards:
            self._cards[shot.store] = GpuResources(shot.store, fine=self._fine)
        self._card = self._cards[shot.store]
        self._card.update(shot.bank)
        self._kit.bodies.write(shot.texels)
        self._scene = uniforms_of(shot, self._kit.bodies.rows, self._card.bank.rows)
        self.draw_calls, self._attached, self._page = 0, None, None
        self._prepare(shot)
        gl.glViewport(0, 0, *physical_size)
        gl.glClearColor(*(shot.daylight.horizon * shot.outlook.land), 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glColorMask(True, True, True, False)
        if shot.outlook.land:
            self._draw_land(shot)
        self._draw(surfaces.INDOORS, shot.indoors, *_SOLID)
        _blend(True)
        self._draw_loose(effects.SPRITES, shot.blots)
        _blend(False)
        self._draw(surfaces.BODIES, shot.bodies, *_SOLID)
        _blend(True)
        if not shot.outlook.indoors:
            self._draw(surfaces.OUTDOORS, shot.outdoors, Coat.BLENDED)
        self._draw(surfaces.INDOORS, shot.indoors, Coat.BLENDED)
        self._draw(surfaces.BODIES, shot.bodies, Coat.BLENDED)
        self._draw_loose(effects.SPRITES, shot.glows)
        if len(shot.lines):
            gl.glLineWidth(1.5 * physical_size[0] / shot.viewport[0])
            self._draw_loose(effects.LINES, shot.lines, gl.GL_LINES)
            gl.glDepthFunc(gl.GL_GREATER)
            self._draw_loose(effects.LINES, shot.lines, gl.GL_LINES, "DIM")
        _blend(False)
        gl.glColorMask(True, True, True, True)

    def _prepare(self, shot: RenderFrame) -> None:
        objects.enable_attributes()
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        _blend(False)
        for texture in (self._kit.shadow_map, self._kit.noise, self._card.bank):
            texture.bind()
        if shot.shadows and shot.shadows is not self._shadows:
            self._shadows = shot.shadows
            gl.glDisable(gl.GL_CULL_FACE)
            with self._kit.shadow_map:
                self._draw(surfaces.SHADOWS, shot.shadows.casters, *_SOLID)
        gl.glEnable(gl.GL_CULL_FACE)

    def _draw_land(self, shot: RenderFrame) -> None:
        """Terrain runs through rooms and over cellar stairs, so its depth is wiped wherever a cell is being seen."""
        self._draw(surfaces.OUTDOORS, shot.outdoors, *_SOLID)
        gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
        gl.glPolygonOffset(1.0, 4.0)  # Floors and paving that are level with it come first.
        self._draw(surfaces.TERRAIN, shot.outdoors, Coat.TERRAIN)
        _blend(True)
        self._draw(surfaces.TERRAIN, shot.outdoors, Coat.MASKED_TERRAIN)
        gl.glDisable(gl.GL_POLYGON_OFFSET_FILL)
        self._draw_loose(effects.SKY, _WHOLE_VIEW)
        if shot.sheet:  # A guess is a backdrop: it hides nothing that stands below it.
            self._draw_loose(effects.SHEET, shot.sheet[1])
        if shot.outlook.indoors:
            self._draw(surfaces.OUTDOORS, shot.outdoors, Coat.BLENDED)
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
        self._draw(effects.OPENINGS, cells, Coat.EXIT)
        gl.glCullFace(gl.GL_BACK)
        gl.glDepthMask(True)
        gl.glDepthFunc(gl.GL_ALWAYS)
        gl.glStencilFunc(gl.GL_NOTEQUAL if from_inside else gl.GL_EQUAL, 1, 1)
        self._draw_loose(effects.FAR_PLANE, _WHOLE_VIEW)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glColorMask(True, True, True, False)
        gl.glDisable(gl.GL_STENCIL_TEST)

    def _draw(self, shader: Shader, draws: Draws, *coats: Coat) -> None:
        for coat in coats:
            if coat in draws:
                self._use(shader, _OPTIONS.get(coat, ""))
                for draw in draws[coat]:
                    self._attach(self._card.arenas[draw.arena])
                    if draw.page != self._page:
                        self._page = draw.page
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
            self._programs[key] = objects.Program(*shader.sources(*options), SAMPLERS)
        self._programs[key].use(self._scene)

    def _attach(self, buffers: objects.Buffers) -> None:
        if buffers is not self._attached:
            buffers.attach()
            self._attached = buffers


def _blend(on: bool) -> None:
    (gl.glEnable if on else gl.glDisable)(gl.GL_BLEND)
    gl.glDepthMask(not on)
