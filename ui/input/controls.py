"""Which actions are held, and what follows from that."""

from collections.abc import Callable

from actors.messages.movement import HoldKeys
from physics.locomotion import Keys
from ui.input import keymap
from ui.input.keymap import Action, Keymap
from ui.scene.camera import Camera
from ui.switchboard import Send


class Controls:
    """A key is known by a code of its own, as its name can change while it is down."""

    def __init__(self, send: Send, camera: Camera, camera_moved: Callable[[], None]) -> None:
        self.keymap: Keymap = keymap.PRESETS["Default"]
        self._send, self._camera, self._camera_moved = send, camera, camera_moved
        self._held: dict[int, Action] = {}
        self._sent = Keys()

    def press(self, code: int, name: str) -> None:
        action = self.keymap.get(name)
        if action is None or code in self._held:
            return
        self._held[code] = action
        if action is keymap.RESET_CAMERA:
            self._camera.reset()
            self._camera_moved()
        self._sample()
        if action.pressed:
            self._send(action.pressed)

    def release(self, code: int) -> None:
        if action := self._held.pop(code, None):
            self._sample()
            if action.released:
                self._send(action.released)

    def release_all(self) -> None:
        held, self._held = self._held, {}
        self._sample()
        for action in held.values():
            if action.abandoned:
                self._send(action.abandoned)

    def _sample(self) -> None:
        held = self._held.values()

        def axis(positive: Action, negative: Action) -> int:
            return (positive in held) - (negative in held)

        turn, sidestep = axis(keymap.TURN_RIGHT, keymap.TURN_LEFT), axis(keymap.STEP_RIGHT, keymap.STEP_LEFT)
        if keymap.SIDESTEP in held:
            turn, sidestep = 0, sidestep or turn
        keys = Keys(axis(keymap.FORWARD, keymap.BACK), sidestep, turn, run=keymap.WALK not in held)
        if keys != self._sent:
            self._sent = keys
            self._send(HoldKeys(keys=keys))
        drift = (
            axis(keymap.SWING_LEFT, keymap.SWING_RIGHT),
            axis(keymap.RAISE, keymap.LOWER),
            axis(keymap.NEARER, keymap.FARTHER),
        )
        if drift != self._camera.drift:
            self._camera.drift = drift
            self._camera_moved()
