"""The keys that move the character, select things and act on them."""

from actors.messages.interaction import ActOnSelection, Group, SelectNearby, SelectPrevious, Verb
from actors.messages.movement import ChargeJump, Escape, Halt, HoldKeys, ReleaseJump, ToggleAutoRun
from physics.motion.locomotion import Keys
from ui.bus import Send
from ui.input.controls import Controls
from ui.input.keymap import Action

FORWARD = Action("forward", "Forward", ("W", "Up"))
BACK = Action("back", "Back", ("X", "S", "Down"))
TURN_LEFT = Action("turn_left", "Turn left", ("A", "Left"))
TURN_RIGHT = Action("turn_right", "Turn right", ("D", "Right"))
STEP_LEFT = Action("step_left", "Sidestep left", ("Z",))
STEP_RIGHT = Action("step_right", "Sidestep right", ("C",))
SIDESTEP = Action("sidestep", "Sidestep instead of turning, while held", ("Alt",))
WALK = Action("walk", "Walk instead of running, while held", ("Shift",))

_NEARBY = (
    (Group.RADAR, "radar object", ("Backspace", "-", "=")),
    (Group.ITEM, "item", ("\\", "[", "]")),
    (Group.MONSTER, "monster", ("'", "L", ";")),
    (Group.PLAYER, "player", ("/", ",", ".")),
)
_ACTIONS = {
    "Moving": (
        *(FORWARD, BACK, TURN_LEFT, TURN_RIGHT, STEP_LEFT, STEP_RIGHT, SIDESTEP, WALK),
        Action("stop", "Stop", (), Halt()),
        Action("auto_run", "Auto-run", ("Q",), ToggleAutoRun()),
        Action("jump", "Jump: hold to charge", ("Space",), ChargeJump(), ReleaseJump(), ReleaseJump(jump=False)),
    ),
    "Acting": (
        Action("use", "Use the selection, or pick it up if it is loose", ("R",), ActOnSelection(verb=Verb.INTERACT)),
        Action("pick_up", "Pick up the selection", ("F",), ActOnSelection(verb=Verb.PICK_UP)),
        Action("cancel", "Cancel a walk to a target, or clear the selection", ("Esc",), Escape()),
    ),
    "Selecting": (
        Action("last_selection", "What was selected before", ("P",), SelectPrevious()),
        *(
            Action(title.lower().replace(" ", "_"), title, (key,), SelectNearby(group=group, step=step))
            for group, noun, keys in _NEARBY
            for which, step, key in zip(("Nearest", "Previous", "Next"), (0, -1, 1), keys, strict=True)
            for title in [f"{which} {noun}"]
        ),
    ),
}


def bind_playing_keys(controls: Controls, send: Send) -> None:
    sent = Keys()

    def send_if_changed() -> None:
        nonlocal sent
        turn, sidestep = controls.axis(TURN_RIGHT, TURN_LEFT), controls.axis(STEP_RIGHT, STEP_LEFT)
        if controls.is_held(SIDESTEP):
            turn, sidestep = 0, sidestep or turn
        keys = Keys(controls.axis(FORWARD, BACK), sidestep, turn, run=not controls.is_held(WALK))
        keys = Keys() if controls.diverted else keys
        if keys != sent:
            sent = keys
            send(HoldKeys(keys=keys))

    controls.watch(send_if_changed)
    for heading, actions in _ACTIONS.items():
        for action in actions:
            controls.keymap.add(heading, action)
