"""Which bodies pass through which."""

from physics.body import Body
from protocol.enums import DescriptionFlag, PhysicsState

# Plain numbers: enum arithmetic would dominate a physics step.
_ETHEREAL = PhysicsState.ETHEREAL.value
_MISSILE = PhysicsState.MISSILE.value
_STATIC = PhysicsState.STATIC.value
_PLAYER = DescriptionFlag.PLAYER.value
_PLAYER_KILLER_KINDS = (DescriptionFlag.PLAYER_KILLER | DescriptionFlag.PK_LITE).value
_IMPENETRABLE = DescriptionFlag.FREE_PK.value


def passes_through(mover: Body, obstacle: Body) -> bool:
    """Whether `mover` ignores `obstacle`. ETHEREAL suffices, as on ACE's open doors; IGNORE_COLLISIONS alone blocks."""
    if obstacle.state & (_ETHEREAL | _MISSILE):  # Only the server knows a missile's target, and it reports a hit.
        return True
    if mover.state & _ETHEREAL and not obstacle.state & _STATIC:
        return True
    both, either = mover.flags & obstacle.flags, mover.flags | obstacle.flags
    return bool(both & _PLAYER) and not (both & _PLAYER_KILLER_KINDS or either & _IMPENETRABLE)
