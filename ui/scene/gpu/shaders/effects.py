"""The shaders for untextured things: stencil masks, the guessed ground, the sky, sprites and lines."""

from ui.scene.gpu.shaders.common import Shader

_NO_COLOR = "void main() { gl_FragColor = vec4(0.0); }"
OPENINGS = Shader("", "void main() { gl_Position = projected(in_landblock()); }", _NO_COLOR)
FAR_PLANE = Shader("", "void main() { gl_Position = vec4(uv, 1.0, 1.0); }", _NO_COLOR)

GRID = Shader(
    "varying vec3 v_place;  // z: the slope's brightness.\n",
    """
void main() {
    v_place = vec3(position.xy, 0.35 + 0.9 * dot(normal.xyz, SUN.xyz));
    gl_Position = projected(position + GRID.xyz);
}
""",
    """
float lines(float gap) {
    vec2 at = (v_place.xy + GRID.xy) / gap, pixel = fwidth(at);
    vec2 line = (1.0 - min(abs(fract(at + 0.5) - 0.5) / pixel, 1.0)) * (1.0 - min(pixel * 3.0, 1.0));
    return max(line.x, line.y);
}

void main() {
    vec3 ground = vec3(0.22, 0.28, 0.31) * v_place.z + vec3(0.7, 0.9, 1.0) * (0.1 * lines(1.0) + 0.2 * lines(8.0));
    gl_FragColor = vec4(mix(ground, HORIZON.rgb, smoothstep(0.25, 1.0, length(v_place.xy) / GRID.w)), 1.0);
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
#ifdef OUTLINE
    v_color = vec4(0.0, 0.0, 0.0, 0.7 * color.a);
#endif
#ifdef DIM
    v_color *= 0.3;
#endif
    gl_Position = projected(mix(position, EYE.xyz, 0.004));
}
""",
    "void main() { gl_FragColor = v_color; }",
)
