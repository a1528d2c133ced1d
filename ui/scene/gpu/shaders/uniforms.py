"""Packs a render frame's camera and lighting into the one uniform array that all shaders read."""

import numpy as np

from physics.coordinates import LANDBLOCK_SIZE
from ui.scene.assets.lamps import MAX_LAMPS
from ui.scene.render_frame import RenderFrame
from ui.scene.terrain import guessed_ground

UNIFORMS = (
    *("CLIP_X", "CLIP_Y", "CLIP_Z", "CLIP_W"),
    *("RIGHT", "UP", "AHEAD"),  # Camera axes. The first two are scaled to reach the edges of the view.
    "EYE",  # w: the clock.
    "ORIGIN",  # xy: the origin's landblock column and row. zw: where the fog begins and ends.
    "SUN",  # w: the number of lamps.
    *("SUNLIGHT", "AMBIENT", "HORIZON"),
    "ZENITH",  # w: the cloudiness.
    "SHADED",  # The middle of the shadow map, and whether there is one.
    "TINT",
    "GRID",  # The centre of a guessed ground, and its radius.
    "DETAIL",  # How many times the detail textures of buildings and of cells repeat across a surface's texture.
    "ROWS",  # The heights of the body texture and the pose texture.
)
"""The names of the uniform array's rows. Two rows follow for each lamp: its position and range, and its colour."""


def uniforms_of(frame: RenderFrame, body_rows: int, pose_rows: int) -> bytes:
    view, day, origin = frame.view, frame.daylight, np.zeros(3) if frame.origin is None else frame.origin
    rows = np.zeros((len(UNIFORMS) + 2 * MAX_LAMPS, 4))
    row = dict(zip(UNIFORMS, rows, strict=False))
    rows[:4] = view.world_to_clip
    rows[:4, 3] += view.world_to_clip[:, :3] @ origin
    rows[4:7, :3] = view.axes * np.array([*view.lens, 1.0])[:, None]
    row["EYE"][:] = *(view.eye - origin).tolist(), frame.clock % 10_000
    row["ORIGIN"][:] = *(origin[:2] / LANDBLOCK_SIZE).tolist(), *day.fog
    row["SUN"][:], row["ZENITH"][:] = (*day.sun.tolist(), len(frame.lamps)), (*day.zenith.tolist(), day.clouds)
    row["SUNLIGHT"][:3], row["AMBIENT"][:3], row["HORIZON"][:3] = day.sunlight, day.ambient, day.horizon
    row["TINT"][:3], row["ROWS"][:2] = [channel / 255 for channel in frame.mark_color], (body_rows, pose_rows)
    if frame.detail:
        row["DETAIL"][:2] = frame.detail.tilings
    if frame.shadows:
        row["SHADED"][:] = *(frame.shadows.centre - origin).tolist(), 1
    if frame.grid:
        row["GRID"][:] = *(frame.grid[0] - origin).tolist(), guessed_ground.RADIUS
    if len(frame.lamps):
        lamps = rows[len(UNIFORMS) :].reshape(MAX_LAMPS, 8)[: len(frame.lamps)]
        lamps[:, :7] = frame.lamps[:, :7]
        lamps[:, :3] -= origin
    return rows.astype(np.float32).tobytes()
