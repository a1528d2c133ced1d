"""The dialog page that creates a character."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPushButton, QSpinBox, QWidget

from actors.messages.lobby import (
    ATTRIBUTE_CREDITS,
    ATTRIBUTE_RANGE,
    PROFESSIONS,
    Attributes,
    CreateCharacter,
    Gender,
    Heritage,
)
from protocol.enums import SkillId
from ui.bus import Send
from ui.connecting.parts import heading, paragraph
from ui.theme import Tone
from ui.widgets import hbox, vbox

_MAX_NAME_LENGTH = 32
_HERITAGES = dict(zip(("Aluvian", "Gharu'ndim", "Sho", "Viamontian"), Heritage, strict=True))
_GENDERS = {gender.name.capitalize(): gender for gender in Gender}


class CreationPage(QWidget):
    def __init__(self, request: Send) -> None:
        super().__init__()
        self._request = request
        self.name = QLineEdit(maxLength=_MAX_NAME_LENGTH)
        self.heritage, self.gender, self.profession = QComboBox(), QComboBox(), QComboBox()
        for box, choices in ((self.heritage, _HERITAGES), (self.gender, _GENDERS), (self.profession, PROFESSIONS)):
            box.addItems(list(choices))
        lowest, highest = ATTRIBUTE_RANGE
        self.attributes = [QSpinBox(minimum=lowest, maximum=highest, singleStep=5) for _ in Attributes._fields]
        self.skills, self.credits, self.problem = paragraph(Tone.MUTED), paragraph(Tone.MUTED), paragraph(Tone.BAD)
        self.back, self.finish = QPushButton("Back"), QPushButton("Create")

        identity, stats = QFormLayout(verticalSpacing=8), QFormLayout(verticalSpacing=8)
        for title, widget in (
            ("Name", self.name),
            ("Heritage", self.heritage),
            ("Gender", self.gender),
            ("Calling", self.profession),
            ("", self.skills),
        ):
            identity.addRow(title, widget)
        for title, spin_box in zip(Attributes._fields, self.attributes, strict=True):
            stats.addRow(title.strip("_").capitalize(), spin_box)
            spin_box.valueChanged.connect(lambda _: self._validate())
        stats.addRow(self.credits)
        sides = hbox((identity, 3), (stats, 2), spacing=28)
        self.setLayout(vbox(heading("A new character"), (sides, 1), self.problem, hbox(self.back, None, self.finish)))

        self.profession.currentTextChanged.connect(self._apply_profession)
        self.name.textChanged.connect(lambda _: self._validate())
        self.name.returnPressed.connect(self.finish.click)
        self.finish.clicked.connect(self._create)
        self._apply_profession(self.profession.currentText())

    def _apply_profession(self, title: str) -> None:
        profession = PROFESSIONS[title]
        for spin_box, value in zip(self.attributes, profession.attributes, strict=True):
            spin_box.setValue(value)
        lines = [
            f"{word}: {_names(skills)}."
            for word, skills in zip(("Specialised", "Trained"), profession[1:], strict=True)
            if skills
        ]
        self.skills.setText("\n".join([*lines, "Skill credits that are left can be spent in the game."]))

    def _validate(self) -> None:
        left = ATTRIBUTE_CREDITS - sum(spin_box.value() for spin_box in self.attributes)
        self.credits.setText(f"{left} points left" if left >= 0 else f"{-left} points too many")
        self.finish.setEnabled(left >= 0 and bool(self.name.text().strip()))

    def _create(self) -> None:
        attributes = Attributes(*(spin_box.value() for spin_box in self.attributes))
        self._request(
            CreateCharacter(
                name=" ".join(self.name.text().split()),
                heritage=_HERITAGES[self.heritage.currentText()],
                gender=_GENDERS[self.gender.currentText()],
                profession=PROFESSIONS[self.profession.currentText()]._replace(attributes=attributes),
            )
        )


def _names(skills: tuple[SkillId, ...]) -> str:
    return ", ".join(skill.name.replace("_", " ").title() for skill in skills)
