"""The GLSL declarations and functions that every shader begins with."""

from typing import NamedTuple

from ui.scene.assets.lamps import MAX_LAMPS
from ui.scene.gpu.shaders.uniforms import UNIFORMS
from ui.scene.terrain.scenery import SHADOW_REACH

SHADOW_MAP_SIDE = 2048
SAMPLERS = ("u_page", "u_shadows", "u_noise", "u_bodies", "u_poses")

_COMMON = f"""
uniform vec4 u_scene[{len(UNIFORMS) + 2 * MAX_LAMPS}];
{"".join(f"#define {name} u_scene[{row}]{chr(10)}" for row, name in enumerate(UNIFORMS))}
const vec3 INDOOR_AMBIENT = vec3(0.52, 0.5, 0.5);

// Where the sunbeam through a point crosses the shadow map, and how far down that beam the point is; all 0 to 1.
vec3 along_sunbeam(vec3 point) {{
    vec3 offset = point - SHADED.xyz;
    return vec3((offset.xy - SUN.xy * offset.z / SUN.z) / {2 * SHADOW_REACH}, -offset.z / 256.0) + 0.5;
}}

vec3 lamplight(vec3 point, vec3 facing) {{
    vec3 light = vec3(0.0);
    for (int lamp = 0; lamp < int(SUN.w); lamp++) {{
        vec4 place = u_scene[{len(UNIFORMS)} + 2 * lamp];
        vec3 toward = place.xyz - point;
        float gap = length(toward) + 1e-4, near = max(1.0 - gap / (1.3 * place.w), 0.0);
        float lit = near * (0.4 + 0.6 * near) * max(0.3 + 0.7 * dot(facing, toward) / gap, 0.0);
        light += u_scene[{len(UNIFORMS) + 1} + 2 * lamp].rgb * lit;
    }}
    light *= 0.7 / (0.7 + 0.5 * (light.r + light.b));  // Many lamps never wash a room out.
    return INDOOR_AMBIENT * (1.0 + dot(facing, vec3(0.1, -0.06, 0.1))) + 0.85 * light;
}}
"""

_VERTEX = """
attribute vec3 position;
attribute vec2 uv;
attribute vec3 normal;
attribute vec4 color;
attribute vec4 finish;
attribute vec2 owner;

vec3 in_landblock() {
    return position + vec3((owner - ORIGIN.xy) * 192.0, 0.0);
}

vec4 projected(vec3 point) {
    return vec4(point, 1.0) * mat4(CLIP_X, CLIP_Y, CLIP_Z, CLIP_W);
}

float fog_at(vec3 point) {
    float share = clamp((distance(point, EYE.xyz) - ORIGIN.z) / (ORIGIN.w - ORIGIN.z), 0.0, 1.0);
    return share * (1.5 - 0.5 * share);
}

vec3 skylight(vec3 facing) {
    return AMBIENT.rgb * (mix(vec3(1.08, 0.98, 0.84), vec3(1.14, 1.18, 1.26), facing.z * 0.5 + 0.5)
        + 0.13 * dot(facing.xy, vec2(0.45, -0.9)));
}
"""

_FRAGMENT = f"""
uniform sampler2DArray u_page;
uniform sampler2DShadow u_shadows;
uniform sampler2D u_noise;

float sunniness(vec3 beam) {{
#ifdef FINE
    vec3 a = vec3(0.9, 0.4, 0.0) / {SHADOW_MAP_SIDE}.0, b = vec3(-a.y, a.x, 0.0);
    float sun = 0.25 * (shadow2D(u_shadows, beam + a).r + shadow2D(u_shadows, beam - a).r
        + shadow2D(u_shadows, beam + b).r + shadow2D(u_shadows, beam - b).r);
#else
    float sun = shadow2D(u_shadows, beam).r;
#endif
    vec2 edge = abs(beam.xy - 0.5);
    return max(sun, clamp(12.0 * max(edge.x, edge.y) - 5.0 * SHADED.w + 1.0 - SHADED.w, 0.0, 1.0));
}}

// Samples the texture page. The result has premultiplied alpha.
vec4 texel_at(vec3 place) {{
    vec4 texel = texture2DArray(u_page, place);
#ifdef CUT_OUT
    if (texel.a < 0.4) discard;
    texel /= texel.a;
#endif
    return texel;
}}
"""


class Shader(NamedTuple):
    varyings: str
    vertex: str
    fragment: str

    def sources(self, *options: str) -> tuple[str, str]:
        head = "#version 120\n#extension GL_EXT_texture_array : require\n"
        head += "".join(f"#define {option}\n" for option in options) + _COMMON + self.varyings
        return head + _VERTEX + self.vertex, head + _FRAGMENT + self.fragment
