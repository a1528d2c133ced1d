import numpy as np
import pytest

from actors.messages.entity import Kind
from protocol.enums import DescriptionFlag as Flag
from tests.ui.factories import entity
from ui.scene.camera import viewpoint
from ui.scene.indicator import blip_color, indicator

VIEWPORT = (800, 600)
NORTHWARD = viewpoint(np.zeros(3), 0, 0, 800 / 600)


@pytest.mark.parametrize(
    ("kind", "flags", "color"),
    [
        (Kind.PORTAL, Flag.VENDOR, (191, 99, 255)),
        (Kind.NPC, Flag.VENDOR | Flag.ATTACKABLE, (255, 255, 128)),
        (Kind.NPC, 0, (255, 255, 128)),
        (Kind.MONSTER, 0, (255, 171, 0)),
        (Kind.PLAYER, Flag.PLAYER_KILLER | Flag.PK_LITE, (255, 64, 99)),
        (Kind.PLAYER, Flag.PK_LITE | Flag.FREE_PK, (255, 168, 191)),
        (Kind.PLAYER, Flag.ATTACKABLE, (255, 255, 255)),
        (Kind.ITEM, Flag.ATTACKABLE, (255, 255, 255)),
        (Kind.PLAYER, Flag.FREE_PK, (255, 171, 0)),
        (Kind.PLAYER, Flag.ADMIN | Flag.PLAYER_KILLER, (0, 255, 255)),
        (Kind.PLAYER, Flag.ADMIN | Flag.HIDDEN_ADMIN, (255, 255, 255)),
    ],
)
def test_colour_follows_the_flags(kind, flags, color):
    assert blip_color(entity(1, kind, flags=flags)) == color


@pytest.mark.parametrize(
    ("sent", "color"), [(1, (64, 168, 255)), (10, (0, 255, 0)), (16, (0, 255, 0)), (0, (191, 99, 255))]
)
def test_a_colour_from_the_server_wins(sent, color):
    assert blip_color(entity(1, Kind.PORTAL, radar_color=sent)) == color


def test_a_fellow_is_green_even_if_an_admin():
    assert blip_color(entity(1, Kind.PLAYER, flags=Flag.ADMIN), fellow=True) == (0, 255, 0)


def marks(feet, kind=Kind.NPC, scale=1.0):
    return np.array(indicator(entity(1, kind, scale=scale), np.array(feet), NORTHWARD.world_to_clip, VIEWPORT))


@pytest.mark.parametrize(
    ("kind", "scale", "metres"),
    [
        (Kind.NPC, 1, 1.8),
        (Kind.MONSTER, 2, 3.6),
        (Kind.DOOR, 1, 2.4),
        (Kind.SIGN, 1, 2.5),
        (Kind.ITEM, 1, 0.8),
        (Kind.OTHER, 1, 1.5),
    ],
)
def test_the_box_is_a_square_from_feet_to_head(kind, scale, metres):
    side = metres / 10 / NORTHWARD.lens[1] * 300
    corners = marks((0, 10, 0), kind, scale)
    assert corners.shape == (4, 3, 2)
    assert corners.min(axis=(0, 1)) == pytest.approx((400 - side / 2, 300 - side))
    assert corners.max(axis=(0, 1)) == pytest.approx((400 + side / 2, 300))
    assert all((second - corner) @ (third - corner) == 0 for corner, second, third in corners)


def test_a_far_target_keeps_16_pixels():
    assert np.ptp(marks((0, 400, 0)), axis=(0, 1)) == pytest.approx((16, 16))


def test_corners_give_way_to_an_arrow_a_fifth_beyond_the_edge():
    edge = 10 * NORTHWARD.lens[0]
    assert len(marks((edge * 1.19, 10, -0.9))) == 4
    assert len(marks((edge * 1.21, 10, -0.9))) == 1


@pytest.mark.parametrize(
    ("feet", "tip"),
    [((30, 5, -0.9), (792, 300)), ((-30, 0, -0.9), (8, 300)), ((0, -10, 0), (400, 592)), ((0, 5, 30), (400, 8))],
)
def test_the_arrow_points_at_what_is_out_of_sight(feet, tip):
    ((point, *wings),) = marks(feet)
    assert point == pytest.approx(tip)
    assert np.linalg.norm(np.mean(wings, axis=0) - (400, 300)) < np.linalg.norm(point - (400, 300))
