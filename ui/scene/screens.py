"""Upright boxes that cannot be seen through, to keep the camera out of and to hide labels behind."""

from typing import NamedTuple

import numpy as np

from resources.meshes import Floats


class Screens(NamedTuple):
    centres: Floats
    halves: Floats
    """Half the width, depth and height."""
    headings: Floats

    def plus(self, other: "Screens") -> "Screens":
        return Screens(*(np.concatenate(pair) for pair in zip(self, other, strict=True)))

    def near(self, point: Floats, reach: float) -> "Screens":
        kept = np.linalg.norm(self.centres - point, axis=1) < reach + np.linalg.norm(self.halves, axis=1)
        return Screens(*(column[kept] for column in self))

    def clearance(self, start: Floats, ends: Floats, margin: float = 0.0) -> Floats:
        """For each end, the share of the way from `start` that is open. A box around `start` does not count."""
        sin, cos = np.sin(np.radians(self.headings)), np.cos(np.radians(self.headings))

        def in_box_axes(points: Floats) -> Floats:
            x, y, z = np.moveaxis(points - self.centres, -1, 0)
            return np.stack([x * cos - y * sin, x * sin + y * cos, z], axis=-1)

        origin = in_box_axes(start)
        along = in_box_axes(ends[:, None]) - origin
        along[along == 0] = 1e-12
        # From within its margin, a box is kept at the distance that it already has.
        gap = (np.abs(origin) - self.halves).max(axis=-1, keepdims=True)
        halves = self.halves + np.clip(gap * 0.9, 0, margin)
        first, second = (-halves - origin) / along, (halves - origin) / along
        enters, leaves = np.minimum(first, second).max(axis=-1), np.maximum(first, second).min(axis=-1)
        shares: Floats = np.where((enters > 0) & (enters < leaves), enters, 1.0).min(axis=-1, initial=1.0)
        return shares


NO_SCREENS = Screens(np.empty((0, 3)), np.empty((0, 3)), np.empty(0))
