"""Draws a shot with gloo: one call for the landscape, one for each kind of figure, the sky and the sprites."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy import gloo

from physics.coordinates import CELL_SIZE
from resources.meshes import Mesh, repeated_indices
from resources.rigs import Figure
from ui.scene import shaders
from ui.scene.landscape import InferredLandscape, KnownLandscape, Landscape
from ui.scene.shot import Shot

_SHADOW_REACH = 64.0
_NOISE_SIZE = 256
_WHOLE_VIEW = np.array([((-1, -1),), ((3, -1),), ((-1, 3),)], [("corner", np.float32, 2)])


class Renderer:
    def __init__(self) -> None:
        self.draw_calls = 0
        """In the latest picture."""
        self._scenery, self._grid, self._shadows = map(_Program, (shaders.SCENERY, shaders.GRID, shaders.SHADOWS))
        self._sky, self._sprites = _Program(shaders.SKY), _Program(shaders.SPRITES)
        size = (shaders.SHADOW_MAP_SIZE, shaders.SHADOW_MAP_SIZE)
        self._shadow_map = gloo.Texture2D(np.zeros((*size, 4), np.uint8))
        self._shadow_buffer = gloo.FrameBuffer(self._shadow_map, gloo.RenderBuffer(size, "depth"))
        self._shaded = (0.0, 0.0, 0.0, _SHADOW_REACH)
        self._noise = gloo.Texture2D(_noise(), interpolation="linear", wrapping="repeat")
        self._land: Mesh | None = None
        self._land_vertices, self._land_indices = gloo.VertexBuffer(), gloo.IndexBuffer()
        self._sprite_vertices = gloo.VertexBuffer()
        self._sky.bind(gloo.VertexBuffer(_WHOLE_VIEW))
        self._troupes: dict[Figure, _Troupe] = {}

    def draw(self, shot: Shot, physical_size: tuple[int, int]) -> None:
        self.draw_calls = 0
        landscape, view = shot.landscape, shot.view
        weather = landscape.weather
        gloo.set_state(depth_test=True, depth_mask=True, depth_func="lequal", cull_face=True, blend=False)
        if shot.ground and shot.ground is not self._land:
            self._load(landscape, shot.ground)
        gloo.set_viewport(0, 0, *physical_size)
        gloo.clear(color=(*weather.horizon, 1.0), depth=True)

        to_clip = view.world_to_clip.copy()
        to_clip[:, 3] += to_clip[:, :3] @ landscape.origin
        uniforms = {
            "u_to_clip": to_clip.T,
            "u_eye": (*(view.eye - landscape.origin), weather.visibility),
            "u_lens": view.axes * np.array([*view.lens, 1.0])[:, None],
            "u_horizon": weather.horizon,
            "u_zenith": (*weather.zenith, weather.clouds),
            "u_tint": np.divide(shot.mark_color, 255),
            "u_sheet": (*landscape.origin[:2] % CELL_SIZE, InferredLandscape.radius),
            "u_shaded": self._shaded,
            "u_shadows": self._shadow_map,
            "u_noise": self._noise,
        }
        if shot.ground is None:
            self._draw(self._sky, uniforms)
            return
        if isinstance(landscape, KnownLandscape):
            self._draw(self._scenery, uniforms, self._land_indices)
            self._draw(self._sky, uniforms)
        else:  # A guessed ground is a backdrop: it hides nothing that stands below it.
            gloo.set_state(depth_mask=False)
            self._draw(self._sky, uniforms)
            self._draw(self._grid, uniforms, self._land_indices)
            gloo.set_state(depth_mask=True)
        for figure, texels in shot.batches:
            troupe = self._troupes.get(figure) or self._troupes.setdefault(figure, _Troupe(figure.mesh))
            self._draw(troupe.program, uniforms, troupe.load(texels))
        if len(shot.sprites):
            gloo.set_state(depth_mask=False, blend=True, blend_func=("one", "one_minus_src_alpha"))
            self._sprite_vertices.set_data(shot.sprites)
            self._sprites.bind(self._sprite_vertices)
            self._draw(self._sprites, uniforms)

    def _draw(self, program: "_Program", uniforms: dict[str, Any], indices: Any = None) -> None:
        program.set(uniforms)
        program.draw(indices)
        self.draw_calls += 1

    def _load(self, landscape: Landscape, mesh: Mesh) -> None:
        self._land = mesh
        self._land_vertices.set_data(mesh.vertices)
        self._land_indices.set_data(mesh.indices)
        if not isinstance(landscape, KnownLandscape):
            self._grid.bind(self._land_vertices)
            return
        self._scenery.bind(self._land_vertices)
        self._shadows.bind(self._land_vertices)
        x, y, z = landscape.heart
        self._shaded = (x, y, z, _SHADOW_REACH)
        with self._shadow_buffer:  # The sun stands still, so once is enough.
            gloo.set_viewport(0, 0, shaders.SHADOW_MAP_SIZE, shaders.SHADOW_MAP_SIZE)
            gloo.clear(color=(0, 0, 0, 1), depth=True)
            self._draw(self._shadows, {"u_shaded": self._shaded}, self._land_indices)


class _Program:
    """Takes from a buffer or a set of uniforms only what its shader declares, and only what has changed."""

    def __init__(self, shader: shaders.Shader) -> None:
        self._program = gloo.Program(*shader)
        self._names = {name for kind, _, name in self._program.variables if kind in ("attribute", "uniform")}
        self._values: dict[str, Any] = {}

    def bind(self, buffer: Any) -> None:
        for name in self._names.intersection(buffer.dtype.names):
            self._program[name] = buffer[name]

    def set(self, uniforms: dict[str, Any]) -> None:
        for name in self._names.intersection(uniforms):
            value = uniforms[name]
            mark = value.tobytes() if isinstance(value, np.ndarray) else value
            if self._values.get(name) != mark:
                self._program[name], self._values[name] = value, mark

    def draw(self, indices: Any) -> None:
        self._program.draw("triangles", indices)


class _Troupe:
    """Copies of one figure's mesh, each of which reads its own row of a float texture.

    OpenGL 2.1 has no instancing. The number drawn goes up in powers of two, and the spare copies shrink to a point.
    """

    def __init__(self, mesh: Mesh) -> None:
        self.program = _Program(shaders.FIGURES)  # Its own, as binding buffers anew costs more than drawing them.
        self._vertices, self._numbers = gloo.VertexBuffer(), gloo.VertexBuffer()
        self._texture = gloo.Texture2D(shape=(1, 1, 4), internalformat="rgba32f")
        self._mesh = mesh
        self._copies = 0
        self._indices: dict[int, Any] = {}

    def load(self, texels: NDArray[np.float32]) -> Any:
        """Returns the index buffer to draw."""
        count = 1 << (len(texels) - 1).bit_length()
        if count > self._copies:
            self._copies = count
            self._vertices.set_data(np.tile(self._mesh.vertices, count))
            numbers = np.arange(count, dtype=np.float32).repeat(len(self._mesh.vertices))
            self._numbers.set_data(numbers.view([("body", np.float32)]))
            self.program.bind(self._vertices)
            self.program.bind(self._numbers)
        if count not in self._indices:
            self._indices[count] = gloo.IndexBuffer(repeated_indices(self._mesh, count))
        padded = np.zeros((count, *texels.shape[1:]), np.float32)
        padded[: len(texels)] = texels
        self._texture.set_data(padded)
        self.program.set({"u_bodies": self._texture, "u_bodies_size": (texels.shape[1], count)})
        return self._indices[count]


def _noise() -> NDArray[np.uint8]:
    """Two that tile: a fine one for grass in red, and a soft one for clouds in green."""
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(_NOISE_SIZE, 1 / _NOISE_SIZE)] * 2))
    white = np.fft.fft2(np.random.default_rng(7).normal(size=frequencies.shape))
    layers = [np.fft.ifft2(white / np.hypot(frequencies, 4) ** power).real for power in (1.3, 2.1, 1, 1)]
    return np.dstack([np.clip(128 + 40 * (each - each.mean()) / each.std(), 0, 255) for each in layers]).astype(
        np.uint8
    )
