"""The controls for a new character's face and clothes."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QComboBox, QFormLayout, QPushButton, QSlider, QWidget

from protocol.messages.login import NO_HEADGEAR, Looks
from resources.dat.creation import Body, ClothingTable, Garment
from resources.dat.surfaces import Palette
from resources.library import Library
from resources.tables.creation import EYES, HAIR, portrait_of, shade_of
from ui.widgets import hbox, scrolling, vbox

_STEPS = 100
_FACE_ROWS = {
    "Skin": ("skin_shade",),
    "Hair": ("hair_style",),
    "Hair colour": ("hair_color", "hair_shade"),
    "Eyes": ("eyes",),
    "Eye colour": ("eye_color",),
    "Nose": ("nose",),
    "Mouth": ("mouth",),
}
_CLOTHES_ROWS = {
    each.capitalize(): (f"{each}_style", f"{each}_color", f"{each}_shade")
    for each in ("headgear", "shirt", "trousers", "footwear")
}


class _Choice(NamedTuple):
    title: str
    value: int
    color: QColor | None = None


class LooksChoices(QObject):
    """Two pages of controls, each of which sets the field of `Looks` that it is keyed by."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QComboBox] = {}
        self.sliders: dict[str, QSlider] = {}
        self._offered: tuple[Library, Body] | None = None
        self.face, self.clothes = self._page(_FACE_ROWS), self._page(_CLOTHES_ROWS)

    @property
    def chosen(self) -> Looks:
        indexes = {field: box.currentData() or 0 for field, box in self.boxes.items()}
        return Looks.model_validate(indexes | {field: each.value() / _STEPS for field, each in self.sliders.items()})

    def offer(self, library: Library, body: Body) -> None:
        """Lists what this body can look like, and keeps each choice that it offers too."""
        self._offered = library, body
        styles = {"hair_style": body.hair_styles, "eyes": body.eyes, "nose": body.noses, "mouth": body.mouths}
        for field, listed in styles.items():
            self._fill(field, (_Choice(f"Style {index + 1}", index) for index in range(len(listed))))
        hair = [shade_of(library, each, 0.5) for each in body.hair_colors]
        for field, palettes, blocks in (("hair_color", hair, HAIR), ("eye_color", body.eye_colors, EYES)):
            swatches = (_swatch(library, each, 8 * blocks.start, 8 * len(blocks)) for each in palettes)
            self._fill(field, _numbered(enumerate(swatches)))
        wardrobe = body.headgear, body.shirts, body.trousers, body.footwear
        for (style, color, _), garments in zip(_CLOTHES_ROWS.values(), wardrobe, strict=True):
            bare = [_Choice("None", NO_HEADGEAR)] * (style == "headgear_style")
            self._fill(style, [*bare, *(_Choice(each.name, index) for index, each in enumerate(garments))])
            worn = garments[self.boxes[style].currentData() or 0 :][:1]
            self._fill(color, (choice for each in worn for choice in _colors_of(library, each, body.clothing_colors)))
        for field, slider in self.sliders.items():
            ends = [portrait_of(library, body, self.chosen.replace(**{field: end})) for end in (0.0, 1.0)]
            slider.setVisible(ends[0] != ends[1])
        self.changed.emit()

    def _page(self, rows: Mapping[str, tuple[str, ...]]) -> QWidget:
        form, shuffle = QFormLayout(verticalSpacing=6), QPushButton("Surprise me", autoDefault=False)
        for title, fields in rows.items():
            form.addRow(title, hbox(*((self._control(field), 1) for field in fields)))
        shuffle.clicked.connect(lambda: self._shuffle(field for fields in rows.values() for field in fields))
        return scrolling(vbox(form, hbox(None, shuffle), None))

    def _control(self, field: str) -> QWidget:
        if field.endswith("_shade"):
            slider = self.sliders[field] = QSlider(Qt.Orientation.Horizontal)
            slider.setMaximum(_STEPS)
            slider.setValue(_STEPS // 2)
            slider.setToolTip("Shade")
            slider.valueChanged.connect(lambda _: self.changed.emit())
            return slider
        box = self.boxes[field] = QComboBox(minimumContentsLength=8)
        box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.currentIndexChanged.connect(lambda _: self.offer(*self._offered) if self._offered else None)
        return box

    def _shuffle(self, fields: Iterable[str]) -> None:
        for field in fields:
            if field in self.sliders:
                self.sliders[field].setValue(random.randint(0, _STEPS))
            elif count := self.boxes[field].count():
                self.boxes[field].setCurrentIndex(random.randrange(count))

    def _fill(self, field: str, choices: Iterable[_Choice]) -> None:
        box = self.boxes[field]
        chosen = box.currentData()
        box.blockSignals(True)
        box.clear()
        for index, (title, value, color) in enumerate(choices):
            box.addItem(_icon(color), title, value)
            if value == chosen:
                box.setCurrentIndex(index)
        box.blockSignals(False)
        box.setEnabled(box.count() > 1)


def _colors_of(library: Library, garment: Garment, allowed: Sequence[int]) -> list[_Choice]:
    table = library.find(ClothingTable, garment.clothing_table)
    swatches: dict[int, QColor | None] = {}
    for key, color in table.colors.items() if table else ():
        dyed = [(shade_of(library, dye.shades, 0.5), *each) for dye in color.dyes for each in dye.ranges]
        if key in allowed:
            swatches[key] = _swatch(library, *dyed[0]) if dyed else None
    return _numbered(swatches.items())


def _numbered(swatches: Iterable[tuple[int, QColor | None]]) -> list[_Choice]:
    return [_Choice(f"Colour {number}", *each) for number, each in enumerate(swatches, 1)]


def _swatch(library: Library, palette: int | None, first: int, count: int) -> QColor | None:
    """Returns the mean of a range of a palette's colours."""
    found = library.find(Palette, palette) if palette else None
    colors = found.colors[first : first + count, :3] if found else None
    return QColor(*colors.mean(axis=0).astype(int).tolist()) if colors is not None and len(colors) else None


def _icon(color: QColor | None) -> QIcon:
    if color is None:
        return QIcon()
    picture = QPixmap(32, 32)
    picture.fill(color)
    return QIcon(picture)
