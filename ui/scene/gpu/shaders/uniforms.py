"""What every shader is told of a shot."""

import numpy as np

from physics.coordinates import LANDBLOCK_SIZE
from ui.scene.assets.lamps import MOST_LAMPS
from ui.scene.render_frame import RenderFrame
from ui.scene.terrain import guessed_ground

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
    "ROWS",  # Of the textures that hold the bodies and the bank.
)
"""The rows of the one array of uniforms. Each lamp follows with two: its place and reach, and its colour."""


def uniforms_of(shot: RenderFrame, body_rows: int, bank_rows: int) -> bytes:
    view, day, origin = shot.view, shot.daylight, np.zeros(3) if shot.origin is None else shot.origin
    rows = np.zeros((len(UNIFORMS) + 2 * MOST_LAMPS, 4))
    row = dict(zip(UNIFORMS, rows, strict=False))
    rows[:4] = view.world_to_clip
    rows[:4, 3] += view.world_to_clip[:, :3] @ origin
    rows[4:7, :3] = view.axes * np.array([*view.lens, 1.0])[:, None]
    row["EYE"][:] = *(view.eye - origin).tolist(), shot.clock % 10_000
    row["ORIGIN"][:] = *(origin[:2] / LANDBLOCK_SIZE).tolist(), *day.fog
    row["SUN"][:], row["ZENITH"][:] = (*day.sun.tolist(), len(shot.lamps)), (*day.zenith.tolist(), day.clouds)
    row["SUNLIGHT"][:3], row["AMBIENT"][:3], row["HORIZON"][:3] = day.sunlight, day.ambient, day.horizon
    row["TINT"][:3], row["ROWS"][:2] = [channel / 255 for channel in shot.mark_color], (body_rows, bank_rows)
    if shot.shadows:
        row["SHADED"][:] = *(shot.shadows.centre - origin).tolist(), 1
    if shot.sheet:
        row["SHEET"][:] = *(shot.sheet[0] - origin).tolist(), guessed_ground.RADIUS
    if len(shot.lamps):
        lamps = rows[len(UNIFORMS) :].reshape(MOST_LAMPS, 8)[: len(shot.lamps)]
        lamps[:, :7] = shot.lamps
        lamps[:, :3] -= origin
    return rows.astype(np.float32).tobytes()
