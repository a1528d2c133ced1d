"""The dialog page that creates a character, from the game's own table or, without game data, from a short one."""

from collections.abc import Iterable

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPushButton, QSpinBox, QTabWidget, QWidget

from actors.messages.lobby import (
    ATTRIBUTE_CREDITS,
    ATTRIBUTE_RANGE,
    PROFESSIONS,
    Attributes,
    CreateCharacter,
    Gender,
    Heritage,
    Profession,
)
from protocol.enums import SkillId
from resources.dat.creation import Body, CharGen, HeritageGroup, SkillCost, StartArea, Template
from resources.library import Library
from resources.tables.advancement import DEFAULT_SKILLS
from resources.tables.creation import SkillOffer, char_gen_of, skill_offers, start_areas
from ui.bus import Send
from ui.connecting.creation.looks import LooksChoices
from ui.connecting.creation.preview import CharacterPreview
from ui.connecting.creation.skills import SkillChoices
from ui.connecting.parts import heading, paragraph
from ui.theme import Tone, plain_label
from ui.widgets import hbox, scrolling, vbox

_MAX_NAME_LENGTH = 32
_MOST_CREDITS = 999
"""The skill credits without game data, where only the professions' own skills can be chosen."""
_TEMPLATES = tuple(
    Template(name, 0, 0, each.attributes, each.trained, each.specialized) for name, each in PROFESSIONS.items()
)
_BODIES = {gender.value: Body(gender.name.capitalize()) for gender in Gender}
_WITHOUT_DATA = CharGen(
    0,
    (StartArea("", ()),),
    {
        key.value: HeritageGroup(name, 0, 0, 0, ATTRIBUTE_CREDITS, _MOST_CREDITS, (), (), (), _TEMPLATES, _BODIES)
        for key, name in zip(Heritage, ("Aluvian", "Gharu'ndim", "Sho", "Viamontian"), strict=True)
    },
)
_OFFERS_WITHOUT_DATA = {
    key: SkillOffer(SkillId(key).name.replace("_", " ").title(), "", SkillCost(key, rule.credits, 0))
    for key, rule in DEFAULT_SKILLS.items()
}


class CreationPage(QWidget):
    def __init__(self, request: Send) -> None:
        super().__init__()
        self._request = request
        self._library: Library | None = None
        """None unless it has the game's table."""
        self._table = _WITHOUT_DATA
        self.name = QLineEdit(maxLength=_MAX_NAME_LENGTH)
        self.heritage, self.gender, self.town, self.profession = (QComboBox() for _ in range(4))
        lowest, highest = ATTRIBUTE_RANGE
        self.attributes = [QSpinBox(minimum=lowest, maximum=highest, singleStep=5) for _ in Attributes._fields]
        self.skills, self.looks, self.preview = SkillChoices(), LooksChoices(), CharacterPreview()
        self.summary, self.problem = paragraph(Tone.MUTED), paragraph(Tone.BAD)
        self.credits, self.excess = plain_label(tone=Tone.MUTED), plain_label(tone=Tone.BAD)
        self.back, self.finish = QPushButton("Back"), QPushButton("Create")
        self.tabs = QTabWidget(tabBarAutoHide=True)
        self._identity = QFormLayout(verticalSpacing=6)
        self._lay_out()

        self.heritage.currentIndexChanged.connect(lambda _: self._show_heritage())
        self.gender.currentIndexChanged.connect(lambda _: self._show_body())
        self.profession.currentIndexChanged.connect(lambda _: self._apply_profession())
        for changed in (self.name.textChanged, self.skills.changed, *(each.valueChanged for each in self.attributes)):
            changed.connect(self._validate)
        self.looks.changed.connect(self._show_looks)
        self.tabs.currentChanged.connect(lambda _: self.preview.set_close(self.tabs.currentWidget() is self.looks.face))
        self.name.returnPressed.connect(self.finish.click)
        self.finish.clicked.connect(self._create)
        self._show_table()

    def _lay_out(self) -> None:
        self._identity.addRow("Name", self.name)
        self._identity.addRow("Heritage", hbox((self.heritage, 3), (self.gender, 2)))
        self._identity.addRow("Starting town", self.town)
        stats = QFormLayout(verticalSpacing=6)
        for title, spin_box in zip(Attributes._fields, self.attributes, strict=True):
            stats.addRow(title.strip("_").capitalize(), spin_box)
        calling = vbox(self.profession, (self.summary, 1))
        self._pages = {
            "Calling and attributes": scrolling(hbox((calling, 3), (stats, 2), spacing=24)),
            "Skills": self.skills,
            "Face": self.looks.face,
            "Clothes": self.looks.clothes,
        }
        choices = vbox(heading("A new character"), self._identity, (self.tabs, 1))
        buttons = hbox(self.back, None, self.excess, self.credits, self.finish, spacing=10)
        self.setLayout(vbox((hbox((choices, 2), (self.preview, 1), spacing=12), 1), self.problem, buttons))

    def use(self, library: Library | None) -> None:
        """Offers the choices in this game data's table."""
        table = char_gen_of(library)
        library = library if table else None
        if library is not self._library:
            self._library, self._table = library, table or _WITHOUT_DATA
            self._show_table()

    @property
    def _heritage(self) -> HeritageGroup:
        return self._table.heritages[self.heritage.currentData()]

    @property
    def _body(self) -> Body:
        return self._heritage.bodies[self.gender.currentData()]

    def _show_table(self) -> None:
        has_data = self._library is not None
        self.tabs.clear()
        for title, page in list(self._pages.items())[: None if has_data else 1]:
            self.tabs.addTab(page, title)
        self.preview.setVisible(has_data)
        self._identity.setRowVisible(self.town, has_data)
        _fill(self.heritage, ((each.name, key) for key, each in sorted(self._table.heritages.items())))
        _fill(self.profession, ())
        self._show_heritage()

    def _show_heritage(self) -> None:
        heritage, areas = self._heritage, self._table.start_areas
        _fill(self.gender, ((each.name, key) for key, each in sorted(heritage.bodies.items())))
        _fill(self.town, ((areas[index].name, index) for index in start_areas(self._table, heritage)))
        self.town.setCurrentIndex(0)
        offers = skill_offers(self._library, heritage) if self._library else _OFFERS_WITHOUT_DATA
        self.skills.offer(offers, heritage.skill_credits)
        # The game's first template is a blank one, which would make a character with every attribute at 10.
        spent = [sum(each.attributes) for each in heritage.templates]
        callings = ((each.name, index) for index, each in enumerate(heritage.templates))
        if not _fill(self.profession, callings, default=spent.index(max(spent))):
            self._apply_profession()
        self._show_body()
        self._validate()

    def _show_body(self) -> None:
        if self._library:
            self.looks.offer(self._library, self._body)

    def _show_looks(self) -> None:
        if self._library:
            self.preview.show_character(self._library, self._body, self.looks.chosen)

    def _apply_profession(self) -> None:
        template = self._heritage.templates[self.profession.currentData()]
        for spin_box, value in zip(self.attributes, template.attributes, strict=True):
            spin_box.setValue(value)
        self.skills.choose(template.trained, template.specialized)

    def _validate(self) -> None:
        left = {"attribute points": self._heritage.attribute_credits - sum(each.value() for each in self.attributes)}
        if self._library:
            left["skill credits"] = self.skills.credits_left
        self.credits.setText(", ".join(f"{count} {what} left" for what, count in left.items() if count >= 0))
        self.excess.setText(", ".join(f"{-count} {what} too many" for what, count in left.items() if count < 0))
        self.summary.setText("\n\n".join([*self.skills.summary, "Skill credits that are left can be spent later."]))
        self.finish.setEnabled(min(left.values()) >= 0 and bool(self.name.text().strip()))

    def _create(self) -> None:
        request = CreateCharacter(
            name=" ".join(self.name.text().split()),
            heritage=self.heritage.currentData(),
            gender=self.gender.currentData(),
            profession=Profession(Attributes(*(spin_box.value() for spin_box in self.attributes))),
            skills=self.skills.training,
        )
        if self._library:
            indexes = {"template": self.profession.currentData(), "start_area": self.town.currentData()}
            request = request.model_copy(update={"looks": self.looks.chosen, **indexes})
        self._request(request)


def _fill(box: QComboBox, choices: Iterable[tuple[str, int]], default: int = 0) -> bool:
    """Replaces a box's choices without a signal. Returns whether the chosen one is still there, and so stays."""
    chosen = box.currentText()
    box.blockSignals(True)
    box.clear()
    for title, key in choices:
        box.addItem(title, key)
    kept = box.findText(chosen)
    box.setCurrentIndex(default if kept < 0 else kept)
    box.blockSignals(False)
    return kept >= 0
