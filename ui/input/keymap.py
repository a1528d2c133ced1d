"""Every action, and its keys. Keys have Qt's names, with `Num ` before those of the keypad."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import BaseModel

from actors.messages.interaction import ActOnSelection, Group, SelectNearby, SelectPrevious, Verb
from actors.messages.movement import ChargeJump, Escape, Halt, ReleaseJump, ToggleAutoRun


class Action(NamedTuple):
    title: str
    keys: tuple[str, ...]
    pressed: BaseModel | None = None
    released: BaseModel | None = None
    abandoned: BaseModel | None = None
    """Sent in place of `released` when the window loses the keyboard."""


FORWARD = Action("Forward", ("W", "Up"))
BACK = Action("Back", ("X", "S", "Down"))
TURN_LEFT = Action("Turn left", ("A", "Left"))
TURN_RIGHT = Action("Turn right", ("D", "Right"))
STEP_LEFT = Action("Sidestep left", ("Z",))
STEP_RIGHT = Action("Sidestep right", ("C",))
SIDESTEP = Action("Sidestep instead of turning, while held", ("Alt",))
WALK = Action("Walk instead of running, while held", ("Shift",))
STOP = Action("Stop", (), Halt())
SWING_LEFT = Action("Swing left", ("Num 4",))
SWING_RIGHT = Action("Swing right", ("Num 6",))
RAISE = Action("Raise", ("Num 8",))
LOWER = Action("Lower", ("Num 2",))
NEARER = Action("Nearer", ("Num -",))
FARTHER = Action("Farther", ("Num +",))
RESET_CAMERA = Action("Reset", ("Num 0",))

_NEARBY = (
    (Group.RADAR, "radar object", ("Backspace", "-", "=")),
    (Group.ITEM, "item", ("\\", "[", "]")),
    (Group.MONSTER, "monster", ("'", "L", ";")),
    (Group.PLAYER, "player", ("/", ",", ".")),
)
ACTIONS: Mapping[str, tuple[Action, ...]] = {
    "Moving": (
        *(FORWARD, BACK, TURN_LEFT, TURN_RIGHT, STEP_LEFT, STEP_RIGHT, SIDESTEP, WALK, STOP),
        Action("Auto-run", ("Q",), ToggleAutoRun()),
        Action(
            "Jump: hold to charge, release to leap", ("Space",), ChargeJump(), ReleaseJump(), ReleaseJump(leap=False)
        ),
    ),
    "Acting": (
        Action("Use the selection, or pick it up if it is loose", ("R",), ActOnSelection(verb=Verb.INTERACT)),
        Action("Pick up the selection", ("F",), ActOnSelection(verb=Verb.PICK_UP)),
        Action("Cancel a walk to a target, or clear the selection", ("Esc",), Escape()),
    ),
    "Selecting": (
        Action("What was selected before", ("P",), SelectPrevious()),
        *(
            Action(f"{which} {noun}", (key,), SelectNearby(group=group, step=step))
            for group, noun, keys in _NEARBY
            for which, step, key in zip(("Nearest", "Previous", "Next"), (0, -1, 1), keys, strict=True)
        ),
    ),
    "Camera": (SWING_LEFT, SWING_RIGHT, RAISE, LOWER, NEARER, FARTHER, RESET_CAMERA),
}

Keymap = Mapping[str, Action]

_DEFAULT = {key: action for actions in ACTIONS.values() for action in actions for key in action.keys}
PRESETS: Mapping[str, Keymap] = {"Default": _DEFAULT, "Original": _DEFAULT | {"S": STOP}}

_MOUSE = (
    ("Select", "Click"),
    ("Use, or pick up", "Double click"),
    ("Orbit the camera", "Right or middle drag"),
    ("Zoom", "Wheel"),
)


def key_table(keymap: Keymap) -> dict[str, list[tuple[str, str]]]:
    """By heading: what each action does, and its keys."""
    table = {
        heading: [
            (action.title, " or ".join(keys))
            for action in actions
            if (keys := [key for key, bound in keymap.items() if bound is action])
        ]
        for heading, actions in ACTIONS.items()
    }
    return table | {"Mouse": list(_MOUSE)}
