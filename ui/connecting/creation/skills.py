"""The list in which a new character's skills are trained and specialised."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from protocol.enums import Training
from protocol.wording import counted
from resources.tables.creation import SkillOffer
from ui.theme import plain_tip

COLUMNS = {Training.TRAINED: 1, Training.SPECIALIZED: 2}
_SKILL = Qt.ItemDataRole.UserRole


class SkillChoices(QTreeWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._offers: Mapping[int, SkillOffer] = {}
        self._credits = 0
        self._chosen: dict[int, Training] = {}
        self.rows: dict[int, QTreeWidgetItem] = {}
        self.setHeaderLabels(["Skill", "Train", "Specialise"])
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(self._on_ticked)

    @property
    def training(self) -> dict[int, Training]:
        """Every skill's training. One that costs nothing is always trained."""
        return {
            key: max(self._chosen.get(key, Training.UNTRAINED), Training.TRAINED if _is_free(offer) else Training(0))
            for key, offer in self._offers.items()
        }

    @property
    def credits_left(self) -> int:
        return self._credits - sum(self._offers[key].credits(each) for key, each in self.training.items())

    @property
    def summary(self) -> list[str]:
        """A sentence for the specialised skills, and one for the trained."""
        training = self.training
        return [
            f"{word}: {', '.join(names)}."
            for word, wanted in (("Specialised", Training.SPECIALIZED), ("Trained", Training.TRAINED))
            if (names := sorted(offer.name for key, offer in self._offers.items() if training[key] is wanted))
        ]

    def offer(self, offers: Mapping[int, SkillOffer], budget: int) -> None:
        """Lists these skills, and keeps what has been chosen of them."""
        self._offers, self._credits = offers, budget
        self.blockSignals(True)
        self.clear()
        self.rows = {}
        for key, offer in sorted(offers.items(), key=lambda pair: pair[1].name):
            row = self.rows[key] = QTreeWidgetItem(self, [offer.name])
            row.setData(0, _SKILL, key)
            row.setToolTip(0, plain_tip(offer.description))
            for (training, column), cost in zip(COLUMNS.items(), offer.cost[1:], strict=True):
                if self._is_possible(key, training):
                    row.setText(column, counted(cost, "credit") if cost else "free")
        self._show_ticks()

    def choose(self, trained: Collection[int], specialized: Collection[int]) -> None:
        self._chosen = dict.fromkeys(trained, Training.TRAINED) | dict.fromkeys(specialized, Training.SPECIALIZED)
        self._show_ticks()

    def _is_possible(self, key: int, training: Training) -> bool:
        """The table marks a choice as unavailable by giving it a very high cost."""
        return key in self._offers and 0 <= self._offers[key].credits(training) <= self._credits

    def _on_ticked(self, row: QTreeWidgetItem, column: int) -> None:
        training = next(each for each, own in COLUMNS.items() if own == column)
        is_ticked = row.checkState(column) is Qt.CheckState.Checked
        self._chosen[row.data(0, _SKILL)] = training if is_ticked else Training(training - 1)
        self._show_ticks()

    def _show_ticks(self) -> None:
        self._chosen = {key: each for key, each in self._chosen.items() if self._is_possible(key, each)}
        self.blockSignals(True)
        for key, chosen in self.training.items():
            for training, column in COLUMNS.items():
                if self._is_possible(key, training):
                    state = Qt.CheckState.Checked if chosen >= training else Qt.CheckState.Unchecked
                    self.rows[key].setCheckState(column, state)
        self.blockSignals(False)
        self.changed.emit()


def _is_free(offer: SkillOffer) -> bool:
    return offer.cost.to_train == 0
