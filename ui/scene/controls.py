"""The view's keys, mouse and menu entries."""

from functools import partial

from ui.input.keymap import Action
from ui.input.mouse import Mouse
from ui.workbench import Workbench

_SWING_LEFT = Action("camera_left", "Swing left", ("Num 4",))
_SWING_RIGHT = Action("camera_right", "Swing right", ("Num 6",))
_RAISE = Action("camera_up", "Raise", ("Num 8",))
_LOWER = Action("camera_down", "Lower", ("Num 2",))
_NEARER = Action("camera_nearer", "Nearer", ("Num -",))
_FARTHER = Action("camera_farther", "Farther", ("Num +",))


def install(bench: Workbench) -> None:
    view, camera, axis = bench.view, bench.view.stage.camera, bench.controls.axis

    def steer() -> None:
        drift = (axis(_SWING_LEFT, _SWING_RIGHT), axis(_RAISE, _LOWER), axis(_NEARER, _FARTHER))
        if drift != camera.drift:
            camera.drift = drift
            view.refresh()

    def reset() -> None:
        camera.reset()
        view.refresh()

    def switch(option: str, on: bool) -> None:
        setattr(view.stage, option, on)
        view.refresh()

    Mouse(view, bench.board.send)
    bench.controls.watch(steer)
    bench.bind("Camera", _SWING_LEFT, _SWING_RIGHT, _RAISE, _LOWER, _NEARER, _FARTHER)
    bench.bind("Camera", Action("camera_reset", "Reset", ("Num 0",), reset))
    for title, option in (("Target indicator", "indicating"), ("Names", "labelling")):
        bench.add_switch("View", title, partial(switch, option), on=True)
    bench.add_command("View", "Reset the camera", reset)
