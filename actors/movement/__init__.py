from actors.movement.controller import STEP, MovementController
from actors.movement.navigator import Navigator

__all__ = ["STEP", "MovementController", "Navigator"]
