"""The frame of a scene that holds one body, for previews."""

import numpy as np

from actors.messages.movement import Action, Frame
from protocol.enums import Command

GUID = 1
_PLACE, _CELL = (12.0, 12.0, 0.0), 0x00000001


def lone_frame(
    command: int = Command.READY.short, stance: int = Command.NON_COMBAT.short, *actions: Action, heading: float = 0.0
) -> Frame:
    return Frame(
        step=0.0,
        player=GUID,
        guids=np.array([GUID], np.uint32),
        cells=np.array([_CELL], np.uint32),
        positions=np.array([_PLACE]),
        headings=np.array([heading]),
        travel=np.zeros((1, 3)),
        turned=np.zeros(1),
        commands=np.array([command], np.uint16),
        speeds=np.array([(1.0, 0.0, 0.0)]),
        stances=np.array([stance], np.uint16),
        grounded=np.ones(1, bool),
        actions={GUID: actions},
    )
