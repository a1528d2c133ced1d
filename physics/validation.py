"""Checks the numbers in an update, so that physics is never handed NaN, infinity or absurd sizes."""

from protocol.messages.movement import Interpreted, Movement, MoveToObject, MoveToPosition, TurnToObject

LIMIT = 1e6


def are_sane(*numbers: float | None) -> bool:
    for number in numbers:  # noqa: SIM110 (`all` with a generator takes three times as long)
        if number is not None and not -LIMIT < number < LIMIT:  # NaN compares false.
            return False
    return True


def is_sane_movement(movement: Movement) -> bool:
    if isinstance(movement, Interpreted):
        return are_sane(movement.forward_speed, movement.sidestep_speed, movement.turn_speed)
    if isinstance(movement, MoveToObject | MoveToPosition) and not are_sane(*movement.origin, movement.run_rate):
        return False
    if isinstance(movement, TurnToObject) and not are_sane(movement.heading):
        return False
    return are_sane(movement.parameters.speed, movement.parameters.desired_heading)
