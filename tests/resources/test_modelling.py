"""Meshes and motion tables made in code."""

import numpy as np
import pytest

from protocol.enums import Command
from resources.dat.models import motion_key
from resources.modelling.mesh import Mesh
from resources.modelling.paint import Material
from resources.modelling.rig import Joint, MotionTableBuilder, Rig


def test_a_capped_lathe_encloses_its_volume():
    mesh = Mesh()
    mesh.lathe(Material((0, 0, 0)), (1, 1), (4, 1), sides=4, capped=True)
    [(_, corners)] = mesh.faces
    triangles = corners[:, [(0, 1, 2), (0, 2, 3)], :3]
    assert np.linalg.det(triangles).sum() / 6 == pytest.approx(2 * 3, rel=1e-4)


def test_a_motion_table_can_be_built_without_data_files():
    style, rig = Command.NON_COMBAT, Rig(Joint(None, (0, 0, 0)), Joint(0, (0, 2, 0)))
    builder = MotionTableBuilder(rig)
    builder.cycle(style, Command.OFF, builder.clip(rig.hold({})))
    builder.state(style, Command.ON, builder.clip(rig.keyframes({}, (0.5, {0: (0, 0, 90)}))))
    table = builder.table()
    [opening] = table.links[motion_key(style, Command.OFF)][Command.ON].clips
    [held] = table.cycles[motion_key(style, Command.ON)].clips
    assert (opening, held) == ((1, 0, -1, 30), (1, 14, 14, 0))
    assert builder.animations[1][14, 1, :3] == pytest.approx((2, 0, 0))
