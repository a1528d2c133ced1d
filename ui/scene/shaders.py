"""GLSL 1.20, which is all that macOS gives vispy. Positions are measured from the landscape's origin."""

from typing import NamedTuple


class Shader(NamedTuple):
    vertex: str
    fragment: str


_SUN = """
const vec3 SUN = vec3(-0.48, -0.56, 0.675);
uniform vec4 u_shaded;  // The middle of what casts shadows, and how far from it they reach.

// Where the sunbeam through a point crosses the shadow map, and how high on that beam the point is; all 0 to 1.
vec3 along_sunbeam(vec3 point) {
    vec3 offset = point - u_shaded.xyz;
    return vec3((offset.xy - SUN.xy * offset.z / SUN.z) / (2.0 * u_shaded.w), offset.z / 64.0) + 0.5;
}
"""

_FOG = """
uniform mat4 u_to_clip;
uniform vec4 u_eye;  // And the visibility.

float fog_at(vec3 point) {
    float share = min(distance(point, u_eye.xyz) / u_eye.w, 1.0);
    return share * (0.25 + share * (2.5 - 1.75 * share));
}
"""

_SURFACE = """
varying vec4 v_shade;  // The colour out of the sun, and the fog.
varying vec3 v_sunlight;
varying vec3 v_beam;
"""

_LIGHT = f"""{_SUN}{_FOG}{_SURFACE}
attribute vec3 position;
attribute vec3 normal;
attribute vec3 color;
attribute float glow;
attribute float varied;

void light(vec3 point, vec3 facing, vec3 paint, float glowing) {{
    vec3 ambient = mix(vec3(0.70, 0.62, 0.52), vec3(0.68, 0.71, 0.78), facing.z * 0.5 + 0.5);
    ambient += 0.09 * dot(facing.xy, vec2(0.45, -0.9));
    v_shade = vec4(paint * mix(ambient, vec3(1.0), glowing), fog_at(point));
    v_sunlight = paint * vec3(0.54, 0.48, 0.33) * max(dot(facing, SUN), 0.0) * (1.0 - glowing);
    v_beam = along_sunbeam(point + facing * 0.1);
    gl_Position = u_to_clip * vec4(point, 1.0);
}}
"""

SHADOW_MAP_SIZE = 2048

_LIT = f"""{_SURFACE}
uniform sampler2D u_shadows;
uniform vec3 u_horizon;
const float SIZE = {SHADOW_MAP_SIZE}.0;

float caster(vec2 texel) {{
    return dot(texture2D(u_shadows, texel / SIZE).rg, vec2(1.0, 1.0 / 255.0));
}}

vec3 lit_color() {{
    vec2 at = v_beam.xy * SIZE - 0.5, share = fract(at), first = at - share + 0.5;
    vec4 casters = vec4(
        caster(first), caster(first + vec2(1.0, 0.0)), caster(first + vec2(0.0, 1.0)), caster(first + 1.0));
    vec4 sunny = step(casters, vec4(v_beam.z + 0.0004));
    vec2 rows = mix(sunny.xz, sunny.yw, share.x), edge = abs(v_beam.xy - 0.5);
    float sun = max(mix(rows.x, rows.y, share.y), clamp(20.0 * max(edge.x, edge.y) - 9.0, 0.0, 1.0));
    return v_shade.rgb + v_sunlight * sun;
}}
"""

SHADOWS = Shader(
    f"""{_SUN}
attribute vec3 position;
varying float v_height;

void main() {{
    vec3 beam = along_sunbeam(position);
    v_height = beam.z;
    gl_Position = vec4(beam.xy * 2.0 - 1.0, 1.0 - beam.z * 2.0, 1.0);
}}
""",
    """
varying float v_height;

void main() {
    gl_FragColor = vec4(floor(v_height * 255.0) / 255.0, fract(v_height * 255.0), 0.0, 1.0);
}
""",
)

SCENERY = Shader(
    f"""{_LIGHT}
varying vec3 v_mottling;

void main() {{
    light(position, normal, color, glow);
    v_mottling = vec3(position.xy / 48.0, varied);
}}
""",
    f"""{_LIT}
uniform sampler2D u_noise;
varying vec3 v_mottling;

void main() {{
    float noise = (texture2D(u_noise, v_mottling.xy).r - 0.5) * v_mottling.z;
    gl_FragColor = vec4(mix(lit_color() * (1.0 + noise * vec3(0.62, 0.36, 0.2)), u_horizon, v_shade.a), 1.0);
}}
""",
)

FIGURES = Shader(
    f"""{_LIGHT}
attribute float part;
attribute float body;
uniform sampler2D u_bodies;
uniform vec2 u_bodies_size;
uniform vec3 u_tint;

vec4 texel(float column) {{
    return texture2DLod(u_bodies, (vec2(column, body) + 0.5) / u_bodies_size, 0.0);
}}

void main() {{
    vec4 place = texel(0.0), turn = texel(1.0), dye = texel(2.0);
    vec4 x = texel(3.0 + 3.0 * part), y = texel(4.0 + 3.0 * part), z = texel(5.0 + 3.0 * part);
    mat3 to_world = mat3(turn.x, -turn.y, 0.0, turn.y, turn.x, 0.0, 0.0, 0.0, place.w);
    mat3 posing = mat3(x.xyz, y.xyz, z.xyz);
    vec3 point = place.xyz + to_world * (position * posing + vec3(x.w, y.w, z.w));
    vec3 paint = mix(color * mix(vec3(1.0), dye.rgb, varied), u_tint, 0.16 * dye.a);
    light(point, normalize(to_world * (normal * posing) + 1e-9), paint, max(max(glow, turn.z), 0.3 * dye.a));
    v_shade.a = max(v_shade.a, 0.72 * turn.w);
}}
""",
    f"""{_LIT}
void main() {{
    gl_FragColor = vec4(mix(lit_color(), u_horizon, v_shade.a), 1.0);
}}
""",
)

GRID = Shader(
    """
attribute vec3 position;
attribute vec3 normal;
uniform mat4 u_to_clip;
varying vec3 v_place;  // And how bright the slope is.

void main() {
    v_place = vec3(position.xy, 0.35 + 0.9 * dot(normalize(normal), vec3(-0.48, -0.56, 0.675)));
    gl_Position = u_to_clip * vec4(position, 1.0);
}
""",
    """
uniform vec3 u_horizon;
uniform vec3 u_sheet;  // The origin's place within its 24 m cell, and the sheet's radius.
varying vec3 v_place;

float lines(float gap) {
    vec2 at = (v_place.xy + u_sheet.xy) / gap, pixel = fwidth(at);
    vec2 line = (1.0 - min(abs(fract(at + 0.5) - 0.5) / pixel, 1.0)) * (1.0 - min(pixel * 3.0, 1.0));
    return max(line.x, line.y);
}

void main() {
    vec3 ground = vec3(0.22, 0.28, 0.31) * v_place.z + vec3(0.7, 0.9, 1.0) * (0.1 * lines(1.0) + 0.2 * lines(8.0));
    gl_FragColor = vec4(mix(ground, u_horizon, smoothstep(0.25, 1.0, length(v_place.xy) / u_sheet.z)), 1.0);
}
""",
)

SKY = Shader(
    """
attribute vec2 corner;
uniform mat3 u_lens;
varying vec3 v_sight;

void main() {
    v_sight = u_lens * vec3(corner, 1.0);
    gl_Position = vec4(corner, 1.0, 1.0);
}
""",
    """
uniform vec3 u_horizon;
uniform vec4 u_zenith;  // And how cloudy it is.
uniform sampler2D u_noise;
varying vec3 v_sight;

void main() {
    vec3 sight = normalize(v_sight);
    float up = max(sight.z, 0.0);
    float cloud = smoothstep(0.54, 0.72, texture2D(u_noise, sight.xy / (up + 0.22) * 0.21).g);
    vec3 sky = mix(u_zenith.rgb, u_horizon, pow(1.0 - up, 3.5));
    gl_FragColor = vec4(mix(sky, vec3(1.0, 0.99, 0.96), cloud * u_zenith.a * min(up * 6.0, 0.9)), 1.0);
}
""",
)

SPRITES = Shader(
    f"""{_FOG}
attribute vec3 position;
attribute vec2 corner;
attribute vec4 color;
varying vec2 v_corner;
varying vec4 v_color;

void main() {{
    v_corner = corner;
    v_color = color * (1.0 - fog_at(position));
    gl_Position = u_to_clip * vec4(position, 1.0);
}}
""",
    """
varying vec2 v_corner;
varying vec4 v_color;

void main() {
    float inside = max(1.0 - dot(v_corner, v_corner), 0.0);
    gl_FragColor = v_color * inside * inside;
}
""",
)
