"""A turning picture of the character being created, in a scene of its own."""

import math

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent

from actors.messages.entity import Entity, Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.world import EntityChanged
from protocol.messages.login import Looks
from protocol.messages.objects import GameDescription
from resources.dat.creation import Body
from resources.library import Library
from resources.tables.creation import portrait_of
from ui.bus import UiBus
from ui.lone_body import GUID, lone_frame
from ui.scene.view import SceneView
from ui.world_view import WorldView

_FRAME_MS, _DEGREES_A_FRAME = 40, 1.2
_TO_THE_SUN, _FROM_THE_FRONT, _SWAY = 200.0, 180.0, 35.0
_WHOLE, _CLOSE = (0.36, 1.35), (0.85, 0.5)
"""The height that the camera circles at, and its distance, in the character's heights."""
_NEAREST = 0.85
"""Any nearer, in metres, and the scene takes the camera to be inside the head."""


class CharacterPreview(SceneView):
    def __init__(self) -> None:
        self._bus = UiBus(lambda _: None)
        super().__init__(self._bus, WorldView(self._bus), antialias=False, with_landscape=False)
        self.setMinimumWidth(240)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip("Drag to turn")
        self.composer.show_names = False
        self._turning = QTimer(self, interval=_FRAME_MS)
        self._turning.timeout.connect(self._turn)
        self._is_close = False
        self._turned = self._dragged = self._dragged_from = 0.0

    def show_character(self, library: Library, body: Body, looks: Looks) -> None:
        setup, appearance = portrait_of(library, body, looks)
        if library is not self.composer.assets.library:
            self._bus.deliver(GameDataKnown(library=library))
        entity = Entity(
            guid=GUID,
            kind=Kind.PLAYER,
            game=GameDescription(name="", class_id=0, item_type=0),
            appearance=appearance,
            state=0,
            setup=setup,
            scale=body.scale / 100,
            motion_table=body.motion_table,
        )
        self._bus.deliver(EntityChanged(entity=entity))
        self._bus.deliver(lone_frame(heading=_TO_THE_SUN))

    def set_close(self, is_close: bool) -> None:
        """Shows the face, which only sways, or else the whole body, which turns."""
        self._is_close, self._turned, self._dragged = is_close, 0.0, 0.0

    def showEvent(self, event: QShowEvent) -> None:
        self.set_close(self._is_close)
        self._turning.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._turning.stop()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self._dragged += event.position().x() - self._dragged_from
            self._dragged_from = event.position().x()

    def _turn(self) -> None:
        if self.composer.assets.loading:
            return  # Drawing a frame pauses the loader.
        camera, instances = self.composer.camera, self.composer.assets.instances
        self._turned += _DEGREES_A_FRAME
        turn = _SWAY * math.sin(self._turned / _SWAY) if self._is_close else self._turned
        camera.swing, camera.elevation = _FROM_THE_FRONT + self._dragged + turn, 8.0
        if (slot := instances.slot(GUID)) and instances.bodies.has_model[slot]:
            tall = float(instances.bodies.high[slot][2] * instances.bodies.scale[slot])
            height, distance = _CLOSE if self._is_close else _WHOLE
            self.composer.focus_height, camera.distance = height * tall, max(distance * tall, _NEAREST)
        self.refresh()
