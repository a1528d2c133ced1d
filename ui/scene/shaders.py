"""GLSL 1.20, which is all that macOS gives vispy, with array textures. Positions are from the shot's origin."""

from typing import NamedTuple

from resources.drawing.lamps import MOST_LAMPS
from ui.scene.animator import BANK_ROWS, BANK_WIDTH
from ui.scene.crowd import MOST_SLOTS, SLOTS_PER_ROW
from ui.scene.scenery import SHADOW_REACH

SHADOW_MAP_SIDE = 2048
SAMPLERS = ("u_page", "u_shadows", "u_noise", "u_bodies", "u_bank")
UNIFORMS = (
    *("CLIP_X", "CLIP_Y", "CLIP_Z", "CLIP_W"),
    *("RIGHT", "UP", "AHEAD"),  # The first two reach the edges of the view.
    "EYE",  # And the clock.
    "ORIGIN",  # Its landblock's column and row; then where the fog begins and ends.
    "SUN",  # And how many lamps there are.
    *("SUNLIGHT", "AMBIENT", "HORIZON"),
    "ZENITH",  # And how cloudy it is.
    "SHADED",  # The middle of the shadow map, and whether there is one.
    "TINT",
    "SHEET",  # The centre of a guessed ground, and its radius.
)
"""The rows of the one array of uniforms. Each lamp follows with two: its place and reach, and its colour."""

_COMMON = f"""
uniform vec4 u_scene[{len(UNIFORMS) + 2 * MOST_LAMPS}];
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

// Its colour is multiplied by its alpha.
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


_SUNLIT = """
varying vec4 v_texel;  // And the opacity.
varying vec4 v_shade;  // The colour out of the sun, and the fog.
varying vec4 v_sunlight;  // And whether it covers what is behind it, rather than adding to it.
varying vec3 v_beam;
"""

_LIGHT = """
void light(vec3 point, vec3 facing, vec3 paint, float glow, vec3 ambient, float outdoors) {
    v_texel = vec4(uv, finish.x, color.a);
    v_shade = vec4(paint * mix(ambient, vec3(1.0), glow), fog_at(point) * outdoors);
    float sun = max(dot(facing, SUN.xyz), 0.0) * (1.0 - glow) * outdoors;
    v_sunlight = vec4(paint * SUNLIGHT.rgb * sun, 1.0 - finish.z / 255.0);
    v_beam = along_sunbeam(point + facing * 0.12);
    gl_Position = projected(point);
}
"""

_SURFACE = """
void main() {
    vec4 texel = texel_at(v_texel.xyz) * v_texel.w;
    float cover = texel.a * v_sunlight.w;
    vec3 lit = texel.rgb * (v_shade.rgb + v_sunlight.rgb * sunniness(v_beam));
    gl_FragColor = vec4(mix(lit, HORIZON.rgb * cover, v_shade.a), cover);
}
"""

OUTDOORS = Shader(
    _SUNLIT,
    f"""{_LIGHT}
void main() {{
    light(in_landblock(), normal, color.rgb, finish.y / 255.0, skylight(normal), 1.0);
}}
""",
    _SURFACE,
)

BODIES = Shader(
    _SUNLIT,
    f"""{_LIGHT}
uniform sampler2D u_bodies;
uniform sampler2D u_bank;

vec4 nth(sampler2D table, vec2 size, float number) {{
    float row = floor((number + 0.5) / size.x);
    return texture2DLod(table, (vec2(number - row * size.x, row) + 0.5) / size, 0.0);
}}

vec4 trait(float number) {{
    return nth(u_bodies, vec2({4 * SLOTS_PER_ROW}, {MOST_SLOTS // SLOTS_PER_ROW}), 4.0 * owner.y + number);
}}

vec4 pose(vec4 frames, float row) {{
    vec2 size = vec2({BANK_WIDTH}, {BANK_ROWS}), at = frames.xy + 3.0 * owner.x + row;
    return mix(nth(u_bank, size, at.x), nth(u_bank, size, at.y), frames.z);
}}

void main() {{
    vec4 place = trait(0.0);  // And the height's scale.
    vec4 turn = trait(1.0);  // Cosine and sine, times the width's scale; glow; whether it is on another storey.
    vec4 frames = trait(2.0);  // Two frames, the share of the second, and whether it is indoors.
    vec4 look = trait(3.0);  // Whether it is selected, and its opacity.
    vec4 x = pose(frames, 0.0), y = pose(frames, 1.0), z = pose(frames, 2.0);
    mat3 to_world = mat3(turn.x, -turn.y, 0.0, turn.y, turn.x, 0.0, 0.0, 0.0, place.w);
    mat3 posing = mat3(x.xyz, y.xyz, z.xyz);
    vec3 point = place.xyz + to_world * (position * posing + vec3(x.w, y.w, z.w));
    vec3 facing = normalize(to_world * (normal * posing) + 1e-9);
    vec3 ambient = frames.w > 0.5 ? lamplight(point, facing) : skylight(facing);
    float glow = max(max(finish.y / 255.0, turn.z), 0.3 * look.x);
    light(point, facing, color.rgb + TINT.rgb * 0.2 * look.x, glow, ambient, 1.0 - frames.w);
    v_shade.a = max(v_shade.a, 0.72 * turn.w);
    v_texel.w *= look.y;
}}
""",
    _SURFACE,
)

INDOORS = Shader(
    """
varying vec4 v_texel;  // And the opacity.
varying vec4 v_point;  // And the glow.
varying vec4 v_facing;  // And whether it covers what is behind it.
varying vec3 v_paint;
""",
    """
void main() {
    v_texel = vec4(uv, finish.x, color.a);
    v_point = vec4(in_landblock(), finish.y / 255.0);
    v_facing = vec4(normal, 1.0 - finish.z / 255.0);
    v_paint = color.rgb;
    gl_Position = projected(v_point.xyz);
}
""",
    """
void main() {
    vec4 texel = texel_at(v_texel.xyz) * v_texel.w;
    vec3 light = mix(lamplight(v_point.xyz, v_facing.xyz), vec3(1.0), v_point.w);
    gl_FragColor = vec4(texel.rgb * v_paint * light, texel.a * v_facing.w);
}
""",
)

TERRAIN = Shader(
    f"""{_SUNLIT}
varying vec3 v_mask;
varying vec4 v_ground;  // Where it is in the noise; how much sky it mirrors; whether it is water.
""",
    f"""{_LIGHT}
void main() {{
    vec3 point = in_landblock();
    float water = finish.w / 255.0, grazing = 1.0 - abs(normalize(EYE.xyz - point).z);
    light(point, normal, vec3(1.0), 0.0, skylight(normal), 1.0);
    v_texel.xy += water * EYE.w * vec2(0.013, 0.007);
    v_mask = vec3(color.xy * 0.984 + 0.008, color.z * 255.0);
    vec2 mottling = mix(point.xy / 96.0, point.xy / 12.0 - EYE.w * vec2(0.012, 0.02), water);
    v_ground = vec4(mottling, water * (0.08 + 0.42 * pow(grazing, 3.0)), water);
}}
""",
    """
void main() {
    float noise = texture2D(u_noise, v_ground.xy).r - 0.5, sun = sunniness(v_beam);
    vec3 ground = texel_at(v_texel.xyz).rgb * (1.0 + noise * mix(vec3(0.42, 0.28, 0.16), vec3(0.2), v_ground.w));
    vec3 lit = mix(ground * (v_shade.rgb + v_sunlight.rgb * sun), HORIZON.rgb, v_ground.z * (1.0 + 2.0 * noise));
    float cover = 1.0;
#ifdef MASKED
    cover -= texture2DArray(u_page, v_mask).a;
#endif
    gl_FragColor = vec4(mix(lit, HORIZON.rgb, v_shade.a), 1.0) * cover;
}
""",
)

SHADOWS = Shader(
    "varying vec3 v_texel;",
    """
void main() {
    v_texel = vec3(uv, finish.x);
    gl_Position = vec4(along_sunbeam(in_landblock() - SUN.xyz * 0.05) * 2.0 - 1.0, 1.0);
}
""",
    "void main() { gl_FragColor = texel_at(v_texel); }",
)

_NO_COLOR = "void main() { gl_FragColor = vec4(0.0); }"
OPENINGS = Shader("", "void main() { gl_Position = projected(in_landblock()); }", _NO_COLOR)
FAR_PLANE = Shader("", "void main() { gl_Position = vec4(uv, 1.0, 1.0); }", _NO_COLOR)

SHEET = Shader(
    "varying vec3 v_place;  // And how bright the slope is.\n",
    """
void main() {
    v_place = vec3(position.xy, 0.35 + 0.9 * dot(normal, SUN.xyz));
    gl_Position = projected(position + SHEET.xyz);
}
""",
    """
float lines(float gap) {
    vec2 at = (v_place.xy + SHEET.xy) / gap, pixel = fwidth(at);
    vec2 line = (1.0 - min(abs(fract(at + 0.5) - 0.5) / pixel, 1.0)) * (1.0 - min(pixel * 3.0, 1.0));
    return max(line.x, line.y);
}

void main() {
    vec3 ground = vec3(0.22, 0.28, 0.31) * v_place.z + vec3(0.7, 0.9, 1.0) * (0.1 * lines(1.0) + 0.2 * lines(8.0));
    gl_FragColor = vec4(mix(ground, HORIZON.rgb, smoothstep(0.25, 1.0, length(v_place.xy) / SHEET.w)), 1.0);
}
""",
)

SKY = Shader(
    "varying vec3 v_sight;",
    """
void main() {
    v_sight = RIGHT.xyz * uv.x + UP.xyz * uv.y + AHEAD.xyz;
    gl_Position = vec4(uv, 1.0, 1.0);
}
""",
    """
void main() {
    vec3 sight = normalize(v_sight);
    float up = max(sight.z, 0.0), low = (1.0 - up) * (1.0 - up), lifted = min(up * 6.0, 1.0) * ZENITH.w;
    float noise = texture2D(u_noise, sight.xy / (up + 0.22) * 0.21 + EYE.w * vec2(0.0006, 0.0002)).g;
    float sunward = max(dot(sight, SUN.xyz), 0.0);
    vec3 sky = mix(ZENITH.rgb, HORIZON.rgb, low * low);
    sky += SUNLIGHT.rgb * lifted * (0.4 * pow(sunward, 24.0) + 3.0 * smoothstep(0.9991, 0.9996, sunward));
    vec3 cloud = min(0.6 * HORIZON.rgb + 0.62 * HORIZON.g * vec3(1.1, 1.0, 0.85), 1.0);
    cloud *= 1.0 - vec3(0.9, 0.8, 0.5) * max(noise - 0.72, 0.0);
    gl_FragColor = vec4(mix(sky, cloud, smoothstep(0.54, 0.72, noise) * 0.9 * lifted), 1.0);
}
""",
)

SPRITES = Shader(
    "varying vec2 v_corner;\nvarying vec4 v_color;",
    """
void main() {
    v_corner = uv;
    v_color = color * (1.0 - fog_at(position));
    // Moved toward the eye, which leaves it where it was in the picture, but clear of sloping ground.
    vec3 toward = EYE.xyz - position;
    gl_Position = projected(position + toward * min(0.3 / max(abs(toward.z), 0.2 * length(toward)), 0.3));
}
""",
    """
void main() {
    float inside = max(1.0 - dot(v_corner, v_corner), 0.0);
    gl_FragColor = v_color * inside * inside;
}
""",
)

LINES = Shader(
    "varying vec4 v_color;",
    """
void main() {
    v_color = vec4(color.rgb, 1.0) * color.a;
#ifdef DIM
    v_color *= 0.3;
#endif
    gl_Position = projected(mix(position, EYE.xyz, 0.004));
}
""",
    "void main() { gl_FragColor = v_color; }",
)
