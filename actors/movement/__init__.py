from actors.movement.controller import STEP, MovementController

__all__ = ["STEP", "MovementController"]
