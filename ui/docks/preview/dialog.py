"""The preview: a list of records, and the chosen one as a picture or in a scene of its own."""

import itertools
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QStackedWidget, QWidget

from actors.messages.entity import Entity, Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.movement import Action
from actors.messages.world import EntityChanged, EntityRemoved
from protocol.messages.objects import GameDescription
from resources.dat import DatError
from resources.dat.surfaces import SurfaceTexture
from resources.library import Library
from ui.bus import UiBus
from ui.docks.inspector.previewable import IMAGE, TEXTURE
from ui.docks.preview.subjects import Subject
from ui.input.mouse import Mouse
from ui.lone_body import GUID, lone_frame
from ui.scene.view import SceneView
from ui.theme import Tone, plain_label
from ui.widgets import hbox, vbox
from ui.world_view import WorldView

_PICTURE_SIDE = 384
_FROM_THE_FRONT = 150.0
_HINT = "Right-drag to turn, and use the wheel to zoom."


class PreviewDialog(QDialog):
    def __init__(self, parent: QWidget, library: Library, subjects: Sequence[Subject]) -> None:
        super().__init__(parent)
        self._library, self._subjects, self._bus = library, subjects, UiBus(lambda _: None)
        self._shown: Subject | None = None
        self._numbers = itertools.count()
        self.view = SceneView(self._bus, WorldView(self._bus), antialias=False, with_landscape=False)
        self.view.composer.show_names = False
        self.view.frame_drawn.connect(self._fit)
        self._is_fitted = True
        Mouse(self.view, self._bus.send)
        self._bus.deliver(GameDataKnown(library=library))
        self.view.composer.camera.swing = _FROM_THE_FRONT

        self.picture, self.caption = (
            QLabel(alignment=Qt.AlignmentFlag.AlignCenter),
            plain_label("", Tone.MUTED, wrap=True),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.picture)
        self._pages.addWidget(self.view)
        self.list = QListWidget()
        self.list.addItems([each.title for each in subjects])
        self.list.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 32)
        self.list.currentRowChanged.connect(self._show)
        self.list.itemActivated.connect(lambda: self._show(self.list.currentRow()))
        self.setLayout(hbox(self.list, (vbox((self._pages, 1), self.caption), 1)))
        self.resize(780, 480)
        self.finished.connect(lambda: self.view.dispose())
        self.list.setCurrentRow(0)

    def _show(self, row: int) -> None:
        subject = self._subjects[row]
        self.picture.clear()
        if subject.problem or subject.record >> 24 in (TEXTURE, IMAGE):
            self._pages.setCurrentWidget(self.picture)
            self.caption.setText(subject.problem or self._show_picture(subject.record))
        else:
            self._pages.setCurrentWidget(self.view)
            self.caption.setText(_HINT + " Double-click a motion to play it again." * bool(subject.command))
            self._show_model(subject)

    def _show_picture(self, image: int) -> str:
        """Shows a texture, and returns its caption."""
        data = self._library.data
        try:
            image = data.best_image(self._library.load(SurfaceTexture, image)) if image >> 24 == TEXTURE else image
            pixels = np.ascontiguousarray(data.pixels(image))
        except DatError as error:
            return str(error)
        height, width, _ = pixels.shape
        picture = QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGBA8888).copy()
        self.picture.setPixmap(
            QPixmap.fromImage(picture).scaled(_PICTURE_SIDE, _PICTURE_SIDE, Qt.AspectRatioMode.KeepAspectRatio)
        )
        return f"RenderSurface 0x{image:08X}, {width} by {height} pixels."

    def _show_model(self, subject: Subject) -> None:
        if self._shown is None or self._shown.record != subject.record:
            self._bus.deliver(EntityRemoved(guid=GUID, reason="another record was chosen"))
            self._is_fitted = False
        self._shown = subject
        entity = Entity(
            guid=GUID,
            kind=Kind.OTHER,
            game=GameDescription(name="", class_id=0, item_type=0),
            appearance=subject.appearance,
            state=0,
            setup=subject.record,
            motion_table=subject.motion_table,
        )
        self._bus.deliver(EntityChanged(entity=entity))
        once = Action(next(self._numbers), subject.command, 1.0)  # In case the command is one that plays once.
        self._bus.deliver(lone_frame(subject.command, subject.stance, once))

    def _fit(self) -> None:
        """Points the camera at a model, once that has loaded."""
        composer = self.view.composer
        bodies, slot = composer.assets.instances.bodies, composer.assets.instances.slot(GUID)
        if not self._is_fitted and slot and bodies.has_model[slot]:
            self._is_fitted, low, high = True, bodies.low[slot], bodies.high[slot]
            size = float(np.linalg.norm(high - low)) or 3.0  # One that is only particles has no size.
            composer.focus_height = (low[2] + high[2]) / 2 or size / 3
            composer.camera.distance = max(1.4 * size, 1.0)
            self.view.refresh()
