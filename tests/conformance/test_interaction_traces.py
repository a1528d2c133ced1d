"""The sandbox against traces of ACE's own handlers: the same messages, in the same order, at the same times."""

import pytest

from app.sandbox.features import login
from app.sandbox.features.doors import Door
from app.sandbox.features.handlers import handle
from app.sandbox.features.population import Taper
from app.sandbox.model import sounds
from app.sandbox.model.accounts import Account, Character
from app.sandbox.model.player import Session
from app.sandbox.model.world import World
from app.sandbox.village import Model
from physics.collision.land import Land
from physics.collision.shapes import Shape
from physics.coordinates import outdoor_pose
from physics.motion.locomotion import Keys, raw_motion
from protocol.codec import decode
from protocol.enums import CombatMode, PhysicsState
from protocol.messages import items, movement
from protocol.messages.login import LoginComplete
from tests.app.sandbox.bare_client import creation
from tests.support.outside_data import load_json

CASES = load_json("physics/interaction_traces.json")
LANDBLOCK = 0xA9B4
SIZES = {Model.HUMAN: Shape(0.48, 1.835), Model.DOOR: Shape(0.5, 2.4), Model.TAPER: Shape(0.1, 0.2)}
OUR_NAMES = {"ObjectDelete": "DeleteObject", "CommunicationTransientString": "TransientText"}
SOUND_NAMES = {sounds.PICK_UP_ITEM: "PickUpItem", sounds.LOCKED: "OpenFailDueToLock"}
STAMPS = movement.ReportStamps()


class BareWorld(World):
    """Level ground, and the sizes with which the traces were made."""

    def __init__(self):
        super().__init__(now=0.0)
        self.mover.land = Land()

    def shape_of(self, model):
        return SIZES[model]

    def add(self, entity):
        entity.body.state &= ~PhysicsState.HAS_PHYSICS_BSP.value  # The traces' door is a cylinder.
        super().add(entity)


class Scene:
    def __init__(self, setup):
        self.world = BareWorld()
        self.paused_for = 0.0
        self.sent = []
        pose = outdoor_pose(LANDBLOCK, *setup["target_xyz"], setup["target_heading"])
        if setup["target"] == "item":
            self.target = Taper(0x80000001)
        else:
            self.target = Door(0x7A9B4001, "Door", pose, locked=setup["target"] == "locked_door")
        self.world.add(self.target)
        self.world.place(self.target, pose)
        start = outdoor_pose(LANDBLOCK, *setup["player_xyz"], setup["player_heading"])
        character = Character(0x50000001, creation("a", "A"), start)
        character.is_player_killer = setup["player_pk"]
        self.session = Session(Account("a", ""), self._transmit, disconnect=None)
        self.player = login.enter_world(self.world, self.session, character)
        handle(self.world, self.session, LoginComplete())
        self.sent.clear()

    def _transmit(self, message):
        self.sent.append((self.world.clock.now - self.paused_for, message.encode()))

    def run_until(self, time):
        self.world.clock.advance(round(time * 60) / 60 + self.paused_for)

    def play(self, event):
        self.run_until(event["t"])
        if event["from"] == "client":
            handle(self.world, self.session, decode(self._request(event).encode(), "c2s"))
        elif event["msg"] == "target removed":
            self.world.remove(self.target)
        elif event["msg"] == "player enters magic combat mode":
            self.player.combat_mode = CombatMode.MAGIC
        else:
            assert event["msg"] == "1.1 s of wall-clock time passes with no world tick"
            self.paused_for += 1.1

    def _request(self, event):
        position = movement.Position(cell=int(event.get("cell", "0"), 16), origin=event.get("xyz", (0, 0, 0)))
        match event["msg"]:
            case "Use":
                return items.UseItem(guid=self.target.guid)
            case "PutItemInContainer":
                return items.PutItemInContainer(guid=self.target.guid, container=self.player.guid)
            case "AutonomousPosition":
                return movement.AutonomousPosition(position=position, stamps=STAMPS, contact=event["contact"])
            case "MoveToState":
                keys = raw_motion(Keys(forward=int(event["forward_run"])))
                return movement.MoveToState(motion=keys, position=position, stamps=STAMPS)
            case "Jump":
                return movement.Jump(
                    extent=event["extent"], velocity=event["velocity"], position=position, stamps=STAMPS
                )

    def fields(self, body):
        """A message's fields, under the names that the traces give them."""
        message = decode(body, "s2c")
        fields = dict(message)
        motion = fields.get("movement")
        fields |= dict(motion or ()) | dict(getattr(motion, "parameters", ()))
        return fields | {
            "opcode": message.opcode,
            "length": len(body),
            "object": {self.player.guid: "player", self.target.guid: "target"}.get(fields.get("guid")),
            "xyz": fields.get("origin"),
            "force_stamp": fields.get("force_position_stamp"),
            "sound": SOUND_NAMES.get(fields.get("sound")),
        }


def as_compared(value):
    if isinstance(value, str) and value.startswith("0x"):
        return int(value, 16)
    return pytest.approx(value, abs=0.001, rel=1e-6) if isinstance(value, float | list) else value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_sandbox_answers_as_ace_did(case, caplog):
    scene = Scene(case["setup"])
    assert scene.player.body.gap_to(scene.target.body) == pytest.approx(case["setup"]["start_cylinder_distance"])
    for event in case["events"]:
        if event["from"] != "server":
            scene.play(event)
    scene.run_until(case["duration"])

    assert not caplog.records
    expected = [event for event in case["events"] if event["from"] == "server"]
    names = [type(decode(body, "s2c")).__name__ for _, body in scene.sent]
    assert names == [OUR_NAMES.get(event["msg"], event["msg"]) for event in expected]
    for (time, body), event in zip(scene.sent, expected, strict=True):
        assert time == pytest.approx(event["t"], abs=0.15), event
        wanted = {name: as_compared(value) for name, value in event.items() if name not in ("t", "from", "msg")}
        fields = scene.fields(body)
        assert {name: fields[name] for name in wanted} == wanted, event
