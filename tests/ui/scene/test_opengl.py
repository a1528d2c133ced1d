"""The renderer keeps within macOS's OpenGL 2.1, and calls the library that Qt uses."""

import ctypes.util
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ui.scene.assets.geometry import CELL_ROWS, VERTEX
from ui.scene.assets.terrain import _MAX_LAYERS
from ui.scene.assets.textures import _LAYERS
from ui.scene.entities.animator import POSES_WIDTH
from ui.scene.gpu.shaders import effects, surfaces
from ui.scene.gpu.shaders.common import SAMPLERS, SHADOW_MAP_SIDE, Shader

SHADERS = [each for module in (effects, surfaces) for each in vars(module).values() if isinstance(each, Shader)]
OPTIONS = "FINE", "CUT_OUT", "MASKED", "DIM"

ON_MACOS = {
    "GL_ARB_framebuffer_object",
    "GL_ARB_texture_float",
    "GL_EXT_texture_array",
    "GL_EXT_texture_filter_anisotropic",
}
"""The extensions that we use. macOS's OpenGL 2.1 has them all."""
FRAMEBUFFER_FUNCTIONS = {"glGenFramebuffers", "glBindFramebuffer", "glFramebufferTexture2D"}
UNWRAPPED = {"glBufferData", "glBufferSubData", "glGenBuffers", "glGenTextures", "glGetProgramiv", "glGetShaderiv"}
UNWRAPPED |= {"glMultiDrawElements", "glShaderSource"}
"""Functions of OpenGL 2.1 that PySide6's class for that version leaves out."""


def draw_everything():
    """Draws a bare landblock and compiles every shader. Prints the version, and each function that was looked up."""
    from vispy.gloo import gl

    from actors.messages.entity import Kind
    from app.sandbox.village import DUNGEON
    from tests.ui.factories import entity
    from tests.ui.scene.harness import ME, At, WindowedScene
    from tests.ui.scene.worlds import village
    from ui.application import qt_application
    from ui.scene.gpu import gl as objects

    def printing(resolve):
        return lambda name, *types: print(name) or resolve(name, *types)

    objects.resolve, objects._gl2._get_gl_func = printing(objects.resolve), printing(objects._gl2._get_gl_func)
    qt_application()
    scene = WindowedScene(village(), DUNGEON, size=(320, 240))
    scene.place((entity(ME, Kind.PLAYER), At(96, 60, 0)))
    assert scene.render().std() > 30
    for shader in SHADERS:
        objects.Program(*shader.sources(*OPTIONS), SAMPLERS)
    print(gl.glGetParameter(gl.GL_VERSION))
    scene.close()


@pytest.mark.skipif(sys.platform != "linux", reason="it sets Mesa's version")
def test_opengl_2_1_is_enough_even_if_the_systems_library_is_another(display):
    from PySide6.QtOpenGL import QOpenGLFunctions_2_1

    limited = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120", "LIBGL_ALWAYS_SOFTWARE": "1"}
    environment = os.environ | limited | {"VISPY_GL_LIB": ctypes.util.find_library("m")}
    command = [sys.executable, "-c", "from tests.ui.scene.test_opengl import *; draw_everything()"]
    ran = subprocess.run(command, cwd=Path(__file__).parents[3], env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    used = set(re.findall(r"^gl\w+", ran.stdout, re.MULTILINE))
    assert "\n2.1 Mesa" in ran.stdout
    assert "glMultiDrawElements" in used
    assert used - {*dir(QOpenGLFunctions_2_1), *UNWRAPPED} == FRAMEBUFFER_FUNCTIONS


def test_every_extension_that_we_name_is_on_macos():
    sources = [*(Path(__file__).parents[3] / "ui").rglob("*.py")]
    named = {
        name for path in sources for name in re.findall(r"GL_(?:ARB|EXT|NV|ATI|AMD|KHR)_\w+", path.read_text("utf-8"))
    }
    assert "GL_EXT_texture_array" in named <= ON_MACOS


def test_the_shaders_and_textures_keep_well_within_the_limits_of_a_mac():
    for shader in SHADERS:
        vertex, _ = shader.sources()
        varyings = re.findall(r"varying (\w+)", vertex)
        assert vertex.startswith("#version 120\n")
        assert len(varyings) <= 8
        assert set(varyings) <= {"float", "vec2", "vec3", "vec4"}
        assert 4 * int(re.search(r"u_scene\[(\d+)\];", vertex)[1]) <= 512
    assert max(len(VERTEX.names), len(SAMPLERS)) <= 16
    assert all(offset % 4 == 0 for _, offset in VERTEX.fields.values())
    assert max(*_LAYERS.values(), _MAX_LAYERS) <= 64
    assert max(SHADOW_MAP_SIDE, POSES_WIDTH, CELL_ROWS) <= 4096
