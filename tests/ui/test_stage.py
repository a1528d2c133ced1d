"""What goes into a picture, without Qt."""

import itertools

import numpy as np
import pytest

from actors.messages.entity import Kind
from actors.messages.interaction import SelectionChanged
from actors.messages.world import EntityChanged, EntityRemoved, SceneryKnown
from physics.coordinates import landblock_origin
from physics.ground import Terrain
from physics.rays import pick
from physics.solids import obstacles_of
from protocol.enums import Command, PhysicsState
from resources import village
from resources.rigs import Clip
from tests.ui.made_up import ME, entity, frame
from ui.scene.crowd import Crowd
from ui.scene.landscape import terrain_mesh
from ui.scene.looks import look_of
from ui.scene.shot import Pace
from ui.scene.stage import HIDDEN, NOTHING_TO_SHOW, Stage
from ui.switchboard import Switchboard
from ui.world_view import WorldView

CORNER = np.array([*landblock_origin(village.LANDBLOCK), village.GROUND])
AHEAD = (96.0, 65.0, 180.0)


class Theatre:
    def __init__(self, *entities, scenery=True):
        self.board = Switchboard(None)
        self.stage = Stage(self.board, WorldView(self.board))
        self.now = 0.0
        if scenery:
            self.board.deliver(SceneryKnown(scenery=village.village()))
        for each in (entity(ME, Kind.PLAYER), *entities):
            self.board.deliver(EntityChanged(entity=each))

    def shoot(self, *messages, after=0.1, settled=False):
        for message in messages:
            self.board.deliver(message)
        self.now += after
        return self.stage.shoot(self.now, (800, 600), settled=settled)


def drawn(shot):
    return sum(len(batch.texels) for batch in shot.batches)


def test_the_drawn_terrain_is_the_walked_terrain():
    centres = terrain_mesh(village.village()).vertices["position"].reshape(-1, 3, 3).mean(axis=1)
    terrain = Terrain(village.village().heights)
    walked = [terrain.at(CORNER[0] + x, CORNER[1] + y)[0] for x, y, _ in centres.tolist()]
    assert centres[:, 2] == pytest.approx(walked, abs=1e-3)


def test_a_body_is_drawn_between_its_last_two_steps():
    theatre = Theatre()
    moved = frame({ME: village.SPAWN}, travel={ME: (0, 0.3, 0)})
    shots = [theatre.shoot(moved), theatre.shoot(after=1 / 60), theatre.shoot(after=0.1)]
    assert [shot.batches[0].texels[0, 0, 1] for shot in shots] == pytest.approx([59.7, 59.85, 60.0])


@pytest.mark.parametrize(
    ("more", "clip"),
    [
        ({}, Clip.IDLE),
        ({"travel": {ME: (0, 0.1, 0)}}, Clip.WALK),
        ({"travel": {ME: (0, -0.1, 0)}}, Clip.WALK),
        ({"travel": {ME: (0, 0.3, 0)}}, Clip.RUN),
        ({"travel": {ME: (0.1, 0, 0)}}, Clip.SHUFFLE),
        ({"commands": {ME: Command.RUN_FORWARD}}, Clip.RUN),
        ({"commands": {ME: Command.RUN_FORWARD}, "airborne": [ME]}, Clip.FALL),
        ({"commands": {ME: Command.PICKUP_10}}, Clip.BEND),
        ({"commands": {ME: Command.DEAD}}, Clip.LIE),
    ],
)
def test_the_clip_follows_the_command_and_the_travel(more, clip):
    crowd = Crowd(look_of)
    crowd.note(entity(ME, Kind.PLAYER))
    assert crowd.advance(frame({ME: village.SPAWN}, **more), 0, 0.1).clips[0] == clip


def test_a_door_swings_but_is_first_seen_as_it_is():
    crowd = Crowd(look_of)
    crowd.note(entity(2, Kind.DOOR))
    opened, shut = (frame({2: AHEAD}, commands={2: command}) for command in (Command.ON, Command.OFF))
    phases = [crowd.advance(each, 0, 0.35).phases[0] for each in (opened, shut, shut, opened)]
    assert phases == pytest.approx([1, 0.5, 0, 0.5])


def test_no_draw_is_at_once_and_hiding_takes_a_moment():
    def becomes(state):
        return EntityChanged(entity=entity(2, Kind.NPC, state=state))

    theatre = Theatre(entity(2, Kind.NPC))
    plain = theatre.shoot(frame({ME: village.SPAWN, 2: AHEAD}))
    assert drawn(plain) == 2
    assert drawn(theatre.shoot(becomes(PhysicsState.NO_DRAW))) == 1
    assert theatre.shoot(becomes(0)).looks_like(plain)
    assert len(theatre.shoot(becomes(PhysicsState.LIGHTING)).sprites) > len(plain.sprites)

    hiding = theatre.shoot(becomes(PhysicsState.HIDDEN))
    assert (drawn(hiding), hiding.pace, hiding.labels) == (2, Pace.MOVING, [])
    assert len(hiding.sprites) > len(plain.sprites)
    gone = theatre.shoot(settled=True)
    assert (drawn(gone), gone.pace) == (1, Pace.STILL)


def test_a_body_without_an_entity_is_left_out():
    theatre = Theatre(entity(2, Kind.NPC))
    shot = theatre.shoot(frame({ME: village.SPAWN, 2: AHEAD, 3: AHEAD}), EntityRemoved(guid=2, reason="deleted"))
    assert (drawn(shot), shot.labels) == (1, [])


def test_the_view_explains_what_it_lacks():
    theatre = Theatre()
    assert theatre.shoot().remark == theatre.shoot(frame({})).remark == NOTHING_TO_SHOW
    assert theatre.shoot().ray((400, 300)).is_zero
    assert theatre.shoot(frame({ME: village.SPAWN})).remark == ""
    hidden = EntityChanged(entity=entity(ME, Kind.PLAYER, state=PhysicsState.HIDDEN))
    assert theatre.shoot(hidden, settled=True).remark == HIDDEN


def test_with_no_body_of_our_own_the_camera_looks_at_the_others():
    theatre = Theatre(entity(2, Kind.NPC), entity(3, Kind.DOOR), scenery=False)
    assert drawn(theatre.shoot(frame({2: (900, 900, 0), 3: (890, 880, 0)}, player=None))) == 2


def test_the_camera_stays_out_of_walls_and_above_the_ground():
    theatre, obstacles = Theatre(), obstacles_of(village.village())
    walls = [each for each in obstacles if hasattr(each, "half_width")]
    spots = ((96, 71), (90.8, 79.3), (96, 69.3), (89.5, 75), (78, 64))
    for (x, y), heading, elevation in itertools.product(spots, range(0, 360, 45), (-25, 14, 60)):
        theatre.stage.camera.elevation = elevation
        east, north, up = theatre.shoot(frame({ME: (x, y, heading)}), settled=True).view.eye
        assert up > village.GROUND + 0.25
        assert not any(wall.z < up < wall.z + wall.height and wall.overlaps(east, north, 0.2) for wall in walls)


def test_names_do_not_show_through_walls():
    theatre = Theatre(entity(2, Kind.NPC, "Tirenia"), entity(3, Kind.ITEM, "Taper"))
    others = {2: (93.0, 77.0, 0.0), 3: village.TAPER}
    assert [label.text for label in theatre.shoot(frame({ME: village.SPAWN} | others)).labels] == ["Taper"]
    assert [label.text for label in theatre.shoot(frame({ME: (95, 74, 0)} | others)).labels] == ["Tirenia"]


def test_the_door_behind_the_camera_does_not_take_the_click():
    door, innkeeper = entity(2, Kind.DOOR), entity(3, Kind.NPC)
    inside = frame({ME: (96, 73, 0), 2: village.INN_DOOR, 3: village.INNKEEPER})
    shot = Theatre(door, innkeeper).shoot(inside)
    centres = inside.positions[1:] + [(0, 0, each.size.pick_height) for each in (door, innkeeper)]
    assert np.linalg.norm(shot.view.eye - centres[0]) < door.size.pick_radius
    assert pick(shot.ray((400, 370)), inside.guids[1:], centres, np.array([1.5, 1.0])) == 3


def test_the_indicator_leaves_out_ourselves_and_what_is_carried():
    theatre = Theatre(entity(2, Kind.ITEM), entity(3, Kind.ITEM, container=ME))
    theatre.shoot(frame({ME: village.SPAWN, 2: AHEAD, 3: AHEAD}))
    assert [len(theatre.shoot(SelectionChanged(guid=guid)).marks) for guid in (2, 3, ME, 99, None)] == [4, 0, 0, 0, 0]


def test_the_guessed_ground_keeps_to_our_storey_and_stays_put_during_a_jump():
    theatre = Theatre(entity(2, Kind.NPC), entity(3, Kind.NPC), scenery=False)
    spots, heights = {ME: village.SPAWN, 2: (96, 72, 0), 3: (97, 62, 0)}, {2: 2.0, 3: 6.0}
    theatre.shoot(frame(spots, heights=heights))
    ground = theatre.shoot(frame(spots, heights=heights | {ME: 1.2}, airborne=[ME])).landscape
    rises = [ground.height(CORNER[0] + x, CORNER[1] + y) - village.GROUND for x, y, _ in spots.values()]
    assert rises == pytest.approx([0, 2, 0], abs=0.05)


def test_what_moves_out_of_sight_changes_nothing():
    theatre = Theatre(entity(2, Kind.MONSTER))
    first, second = (
        theatre.shoot(frame({ME: village.SPAWN, 2: (96, y, 0)}, travel={2: (0, 0.1, 0)})) for y in (30.0, 30.1)
    )
    assert second.looks_like(first)
    assert second.pace is Pace.STILL
