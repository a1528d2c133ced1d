"""The probes that come with the client."""

from actors.messages.interaction import ActOnSelection, Click, Picked, Verb
from actors.messages.movement import (
    BodyRegistered,
    CellChanged,
    CollisionResolved,
    CycleChanged,
    OrderEnded,
    OrderStarted,
)
from actors.messages.session import Traffic
from actors.probes.registry import Probe
from actors.runtime.actor import handles
from physics.coordinates import Pose, Vector, to_wire
from protocol.enums import DescriptionFlag, MoveFlag
from protocol.messages.chat import WeenieError, WeenieErrorWithString
from protocol.messages.items import InventoryServerSaveFailed, PutItemInContainer, UseItem
from protocol.messages.movement import (
    Interpreted,
    Movement,
    MoveToObject,
    MoveToPosition,
    UpdateMotion,
    UpdatePosition,
    VectorUpdate,
)
from protocol.messages.objects import SetState

_COLLISION_FLAGS = (
    DescriptionFlag.PLAYER | DescriptionFlag.PLAYER_KILLER | DescriptionFlag.PK_LITE | DescriptionFlag.FREE_PK
)


def _point(vector: Vector, between: str = ",") -> str:
    return "(" + between.join(f"{part:.2f}" for part in vector) + ")"


def _local(pose: Pose) -> str:
    return _point(to_wire(pose).origin)


class Actions(Probe, name="actions", title="Picks and uses", variable=None):
    @handles
    def _pick(self, picked: Picked) -> None:
        self.write(f"[pick] guid=0x{picked.guid:08X} name={picked.name}")

    @handles
    def _use(self, traffic: Traffic) -> None:
        if isinstance(traffic.message, UseItem):
            self.write(f"[use] guid=0x{traffic.message.guid:08X} seq={traffic.message.sequence}")


class Input(Probe, name="input", title="Input actions", variable="ACDREAM_DEVTOOLS"):
    """Each click, and each press of the use and pick-up keys."""

    @handles
    def _click(self, click: Click) -> None:
        self.write(f"[input] {'SelectDblLeft' if click.double else 'SelectLeft'} Press")

    @handles
    def _act(self, act: ActOnSelection) -> None:
        self.write(f"[input] {'PickUpSelected' if act.verb is Verb.PICK_UP else 'UseSelected'} Press")


class Building(Probe, name="building", title="Doors and obstacles", variable="ACDREAM_PROBE_BUILDING"):
    """Each object registered for collision, and each change of physics state."""

    _has_shown_bytes = False

    @handles
    def _registered(self, body: BodyRegistered) -> None:
        flags = DescriptionFlag(body.flags & _COLLISION_FLAGS).name
        self.write(
            f"[entity-source] id=0x{body.guid:08X} entityId=0x{body.guid:08X} src=0x{body.model:08X} "
            f"gfxObj=0x{body.model:08X} lb=0x{body.cell:08X} type={body.shape} "
            f"note={'server-spawn-root' if body.guid else 'scenery'} state=0x{body.state:08X} flags={flags} "
            f"name={body.name}"
        )

    @handles
    def _set_state(self, traffic: Traffic) -> None:
        update = traffic.message
        if not isinstance(update, SetState):
            return
        if not self._has_shown_bytes:
            self._has_shown_bytes = True
            first = traffic.body[:32]
            self.write(
                f"[setstate-hex] body.len={len(traffic.body)} first-{len(first)}-bytes: {first.hex(' ').upper()}"
            )
        self.write(
            f"[setstate] guid=0x{update.guid:08X} state=0x{update.state:08X} "
            f"instSeq={update.instance_stamp} stateSeq={update.state_stamp}"
        )


class AutoWalk(Probe, name="autowalk", title="Server-ordered walks", variable="ACDREAM_PROBE_AUTOWALK"):
    """Each request that we send, all that the server says about our body, and how each order starts and ends."""

    @handles
    def _traffic(self, traffic: Traffic) -> None:
        match traffic.message:
            case UseItem(guid=guid, sequence=sequence) | PutItemInContainer(guid=guid, sequence=sequence) as sent:
                self._line(f"[autowalk-out] op={type(sent).__name__} target=0x{guid:08X} seq={sequence}")
            case UpdateMotion(guid=self.probes.player) as update:
                self._line(f"[autowalk-mt] {_movement(update.movement)} autonomous={update.autonomous}")
            case UpdatePosition(guid=self.probes.player) as position:
                self._line(
                    f"[autowalk-up] pos={_point(position.origin, ', ')} cell=0x{position.cell:08X} "
                    f"teleportSeq={position.teleport_stamp} forceSeq={position.force_position_stamp}"
                )
            case VectorUpdate(guid=self.probes.player) as vector:
                self._line(f"[autowalk-vu] velocity={_point(vector.velocity)} omega={_point(vector.angular_velocity)}")
            case WeenieError(error=error) | WeenieErrorWithString(error=error):
                self._line(f"[autowalk-error] WeenieError error=0x{error:04X}")
            case InventoryServerSaveFailed(guid=guid, error=error):
                self._line(f"[autowalk-error] InventoryServerSaveFailed guid=0x{guid:08X} error=0x{error:04X}")

    @handles
    def _started(self, order: OrderStarted) -> None:
        self._line(f"[autowalk] begin order={order.name} target=0x{order.target or 0:08X} run={order.running}")

    @handles
    def _ended(self, order: OrderEnded) -> None:
        self._line(f"[autowalk] end order={order.name} reason={order.ending}")

    def _line(self, text: str) -> None:
        pose = self.probes.own_pose
        self.write(f"{text} own={_local(pose) if pose else None} t={self.probes.elapsed:.3f}")


def _movement(movement: Movement) -> str:
    kind = f"mt=0x{movement.type:02X}"
    if isinstance(movement, Interpreted):
        speed = 1.0 if movement.forward_speed is None else movement.forward_speed
        return f"{kind} isMoveTo=False cmd=0x{movement.forward or 0:04X} speed={speed:.2f}"
    if not isinstance(movement, MoveToObject | MoveToPosition):
        turn = movement.parameters
        return f"{kind} isMoveTo=False heading={turn.desired_heading:.2f} mtSpd={turn.speed:.2f}"
    walk = movement.parameters
    return (
        f"{kind} isMoveTo=True moveTowards={bool(walk.flags & MoveFlag.MOVE_TOWARDS)} "
        f"path=cell=0x{movement.cell:08X},xyz={_point(movement.origin)},minDist={walk.min_distance:.2f},"
        f"objDist={walk.distance_to_object:.2f} mtSpd={walk.speed:.2f} mtRun={movement.run_rate:.2f}"
    )


class Resolve(Probe, name="resolve", title="Collision steps", variable="ACDREAM_PROBE_RESOLVE"):
    """Each step of our own body, and what it slid against."""

    @handles
    def _resolved(self, step: CollisionResolved) -> None:
        hit = "none" if step.hit is None else f"0x{step.hit:08X}" if step.hit else "scenery"
        self.write(
            f"[resolve] in={_local(step.start)} out={_local(step.end)} cell=0x{step.end.cell:08X} "
            f"hit={hit} grounded={step.grounded}"
        )


class Cell(Probe, name="cell", title="Cell changes", variable="ACDREAM_PROBE_CELL"):
    """Each time that our body enters another cell."""

    @handles
    def _changed(self, change: CellChanged) -> None:
        self.write(
            f"[cell-transit] 0x{change.old:08X} -> 0x{change.pose.cell:08X} pos={_local(change.pose)} "
            f"reason={change.reason}"
        )


class Motions(Probe, name="motion", title="Motion updates", variable="ACDREAM_DUMP_MOTION"):
    """Every UpdateMotion, about anything."""

    @handles
    def _motion(self, update: UpdateMotion) -> None:
        self.write(
            f"[motion] guid=0x{update.guid:08X} stance=0x{update.movement.stance:04X} {_movement(update.movement)}"
        )


class Cycles(Probe, name="cycles", title="Others' animations", variable="ACDREAM_REMOTE_VEL_DIAG"):
    """Each time that another's body shows a different motion."""

    @handles
    def _cycle(self, change: CycleChanged) -> None:
        self.write(
            f"[UPCYCLE] guid=0x{change.guid:08X} 0x{change.old:04X} -> 0x{change.new:04X} speed={change.speed:.2f}"
        )
