import math

import numpy as np
import pytest

from ui.scene.camera import CLOSE_BEHIND, Camera

HEAD = np.array([0.0, 0.0, 1.65])


def room(**walls):
    """Returns the clearance inside a box with some of the walls `east`, `west`, `south` and `ceiling`."""
    axes = {"east": (0, 1), "west": (0, -1), "south": (1, -1), "ceiling": (2, 1)}

    def clearance(start, end):
        limits = [1.0]
        for name, distance in walls.items():
            axis, sign = axes[name]
            if sign * end[axis] > distance:
                limits.append((distance - sign * start[axis]) / (sign * (end - start)[axis]))
        return min(limits)

    return clearance


def settle(camera, clearance):
    return camera.follow(HEAD, 0, 60, 1.6, clearance)


@pytest.mark.parametrize("wall", ["east", "west"])
def test_a_close_foe_is_seen_past_our_back_from_the_side_that_has_room(wall):
    camera, clearance = Camera(CLOSE_BEHIND), room(**{wall: 1})
    usual = settle(camera, clearance).eye
    camera.foe = rat = np.array([0.0, 1.2, 0.2])
    view = settle(camera, clearance)
    ours, its = ((clip := view.world_to_clip @ (*point, 1))[:2] / clip[3] for point in (HEAD, rat))
    assert abs(its[0] - ours[0]) > 0.1
    assert its[1] > -0.4, "it is above the bars"
    assert math.dist(view.eye, HEAD) == pytest.approx(CLOSE_BEHIND[1])
    for camera.foe in (np.array([0.0, 30.0, 0.0]), None):
        assert settle(camera, clearance).eye == pytest.approx(usual)
    assert camera.settled


@pytest.mark.parametrize("behind", [1, 3, 5, 50])
def test_under_a_roof_the_camera_stays_below_the_beams_unless_the_player_raises_it(behind):
    camera, clearance = Camera(CLOSE_BEHIND), room(ceiling=3.6, south=behind)
    _, north, up = settle(camera, clearance).eye
    assert HEAD[2] < up < 2.35
    assert -behind - 1e-9 <= north < -0.9 * min(behind, CLOSE_BEHIND[1])
    camera.orbit(0, 15)
    assert settle(camera, clearance).eye[2] > up
