"""A turning picture of the character being created, drawn by the scene's renderer."""

import math
import time
from typing import Any

import numpy as np
from pydantic import ValidationError
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget
from vispy import app

from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame
from protocol.enums import Command
from protocol.messages.login import Looks
from protocol.messages.objects import GameDescription
from resources.dat.creation import Body
from resources.library import Library
from resources.tables.creation import portrait_of
from ui.scene.assets.daylight import UNKNOWN_WORLD
from ui.scene.camera import viewpoint
from ui.scene.entities.instances import EntityInstances
from ui.scene.entities.model_cache import ModelCache
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.gpu.renderer import Renderer
from ui.scene.loader import Loader
from ui.scene.render_frame import RenderFrame

_GUID = 1
_FRAME_MS = 40
_FACING_US, _DEGREES_A_SECOND, _SWAY = 180.0, 30.0, 35.0
_LIGHT = UNKNOWN_WORLD._replace(sun=np.array([-0.4, -0.75, 0.53]), ambient=np.full(3, 0.66))
_WHOLE, _CLOSE = (0.5, 1.3), (0.9, 0.45)
"""The camera's height and its distance, in the character's heights."""
_ORIGIN = np.zeros(3)


class CharacterPreview(QWidget):
    def __init__(self) -> None:
        super().__init__(toolTip="Drag to turn")
        self.setMinimumWidth(220)
        self.entity: Entity | None = None
        self._library: Library | None = None
        self._loader, self._allocator = Loader(), GpuAllocator()
        self._instances: EntityInstances
        self._renderer = Renderer(high_quality=True)
        self.canvas = app.Canvas(app="pyside6", parent=self, autoswap=False, config={"samples": 4}, dpi=96)
        self.canvas.events.draw.connect(self._draw)
        self.canvas.native.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.canvas.native.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self.canvas.native.update)
        self._is_close = False
        self._turned = self._dragged = self._dragged_from = self._drawn_at = 0.0

    def show_character(self, library: Library, body: Body, looks: Looks) -> None:
        try:
            setup, appearance = portrait_of(library, body, looks)
        except ValidationError:
            library.report(f"The CharGen table's looks for {body.name} name records that cannot exist.")
            return
        if library is not self._library:
            self._loader.cancel_all()
            self._library, self._allocator = library, GpuAllocator()
            models = ModelCache(library, self._allocator, self._loader)
            self._instances = EntityInstances(self._allocator, models, has_data=True)
        self.entity = Entity(
            guid=_GUID,
            kind=Kind.PLAYER,
            game=GameDescription(name="", class_id=0, item_type=0),
            appearance=appearance,
            state=0,
            setup=setup,
            scale=body.scale / 100,
            motion_table=body.motion_table,
        )

    def set_close(self, is_close: bool) -> None:
        """Shows the face, which only sways, or else the whole body, which turns."""
        self._is_close, self._turned, self._dragged = is_close, 0.0, 0.0

    def showEvent(self, event: QShowEvent) -> None:
        self._turned = self._dragged = 0.0
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.canvas.native.setGeometry(self.rect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._dragged += self._dragged_from - event.position().x()
        self._dragged_from = event.position().x()

    def _draw(self, _event: Any) -> None:
        if self.entity is None:
            return
        scale = self.devicePixelRatioF()
        size = int(self.width() * scale + 0.5), int(self.height() * scale + 0.5)
        self._renderer.draw(self._compose(self.entity), size)
        self._renderer.keep_only((self._allocator,))

    def _compose(self, entity: Entity) -> RenderFrame:
        now, instances = time.monotonic(), self._instances
        seconds, self._drawn_at = min(now - self._drawn_at, 0.2), now
        self._turned += seconds * _DEGREES_A_SECOND
        turn = _SWAY * math.sin(self._turned / _SWAY) if self._is_close else self._turned
        movement = _standing(_FACING_US + self._dragged + turn)
        instances.update(entity)
        self._allocator.begin_frame(unlimited=True)
        instances.meshes.take_loaded()
        instances.place(movement, 0.0)
        instances.animate(movement, seconds, instantly=True)
        bodies = instances.bodies
        slots = (bodies.placed & bodies.has_model).nonzero()[0]
        tall = max((float(instances.meshes.model(each).high[2] * bodies.scale[each]) for each in slots), default=1.0)
        height, distance = np.multiply(_CLOSE if self._is_close else _WHOLE, tall)
        view = viewpoint(np.array([0, -distance, height]), 0, 0, self.width() / max(self.height(), 1))
        frame = RenderFrame((self.width(), self.height()), view, self._allocator, instances.animator.poses, _ORIGIN)
        frame.daylight, frame.bodies = _LIGHT, instances.meshes.draws(slots, np.zeros(len(bodies)))
        frame.texels = instances.texels(slots, _ORIGIN, faded=np.zeros(len(bodies), bool), tinted=None)
        return frame


def _standing(heading: float) -> Frame:
    return Frame(
        step=1.0,
        player=None,
        guids=np.array([_GUID], np.uint32),
        cells=np.ones(1, np.uint32),
        positions=np.zeros((1, 3)),
        headings=np.array([heading % 360]),
        travel=np.zeros((1, 3)),
        turned=np.zeros(1),
        commands=np.array([Command.READY.short], np.uint16),
        speeds=np.array([(1.0, 0.0, 0.0)]),
        stances=np.array([Command.NON_COMBAT.short], np.uint16),
        grounded=np.ones(1, bool),
        actions={},
    )
