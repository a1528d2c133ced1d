"""The view's keys, mouse and menu entries."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup

from actors.messages.shell import Showing
from ui.context import WindowContext
from ui.input import playing
from ui.input.keymap import Action
from ui.input.mouse import Mouse
from ui.scene.camera import Mode

_SWING_LEFT = Action("camera_left", "Swing left", ("Num 4",))
_SWING_RIGHT = Action("camera_right", "Swing right", ("Num 6",))
_RAISE = Action("camera_up", "Raise", ("Num 8",))
_LOWER = Action("camera_down", "Lower", ("Num 2",))
_NEARER = Action("camera_nearer", "Nearer", ("Num -",))
_FARTHER = Action("camera_farther", "Farther", ("Num +",))
_STEER = Action("camera_steer", "Give the movement keys to the camera, while held", ("F2", "Num /"))

_MODES = {
    Mode.FIRST_PERSON: ("camera_first_person", "First person", ("Num .", "Num ,", "Num Del")),
    Mode.LOOK_DOWN: ("camera_look_down", "Look down", ("Num 5", "Num Clear")),
    Mode.MAP: ("camera_map", "Map view", ("Num Enter",)),
    Mode.FREE: ("camera_free", "Free flight", ("V",)),
}
_TIMES = {"The server's": None, "Morning": 0.32, "Noon": 0.5, "Evening": 0.78, "Midnight": 0.0}
_SLOW_FLIGHT = 0.15


def install(context: WindowContext) -> None:
    view = context.view

    def switch(option: str, value: object) -> None:
        setattr(view.composer, option, value)
        view.refresh()

    Mouse(view, context.bus.send)
    for title, option in (("Target indicator", "show_indicator"), ("Names", "show_names")):
        context.add_switch("View", title, partial(switch, option), on=True)
    times = context.menu("View").addMenu("Time of day")
    group = QActionGroup(times)
    for title, time_of_day in _TIMES.items():
        action = QAction(title, group, checkable=True, checked=time_of_day == view.composer.time_of_day)
        action.triggered.connect(lambda _, chosen=time_of_day: switch("time_of_day", chosen))
    times.addActions(group.actions())
    context.menu("View").addSeparator()
    _install_camera(context)


def _install_camera(context: WindowContext) -> None:
    view, camera, controls, axis = context.view, context.view.composer.camera, context.controls, context.controls.axis
    entries: dict[Mode, QAction] = {}

    def steer() -> None:
        flying = camera.mode is Mode.FREE
        controls.divert(flying or controls.is_held(_STEER))
        forward = axis(playing.FORWARD, playing.BACK) * controls.diverted
        turn = axis(playing.TURN_RIGHT, playing.TURN_LEFT) * controls.diverted
        pace = flying * (_SLOW_FLIGHT if controls.is_held(playing.WALK) else 1.0)
        swing, rise = axis(_SWING_LEFT, _SWING_RIGHT), axis(_RAISE, _LOWER)
        key_axes = (turn - swing, -rise) if flying else (swing - turn, rise or forward)
        thrust = (axis(playing.STEP_RIGHT, playing.STEP_LEFT) * pace, forward * pace)
        if (camera.key_axes, camera.thrust) != (steering := ((*key_axes, axis(_NEARER, _FARTHER)), thrust)):
            camera.key_axes, camera.thrust = steering
            view.refresh()

    def show_mode() -> None:
        for mode, entry in entries.items():
            entry.setChecked(camera.mode is mode)
        steer()

    def choose(mode: Mode | None) -> None:
        if mode:
            camera.toggle(mode)
        else:
            camera.reset()
        show_mode()
        view.refresh()

    controls.watch(steer)
    context.bus.on(Showing, lambda _: choose(Mode.FREE) if camera.mode is Mode.FREE else None)
    view.camera_changed.connect(show_mode)
    context.menu("View").aboutToShow.connect(show_mode)
    context.bind("Camera", _SWING_LEFT, _SWING_RIGHT, _RAISE, _LOWER, _NEARER, _FARTHER, _STEER)
    for mode, (name, title, keys) in _MODES.items():
        context.bind("Camera", Action(name, title, keys, partial(choose, mode)))
        entries[mode] = context.add_command("View", title, partial(choose, mode))
        entries[mode].setCheckable(True)
    context.bind("Camera", Action("camera_reset", "Reset the camera", ("Num 0",), partial(choose, None)))
    context.add_command("View", "Reset the camera", partial(choose, None))
