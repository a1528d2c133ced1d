"""The Actions dock, the count of problems in the status bar, and their marks on the replay's timeline."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QToolButton

from actors.messages.actions import ActionsChanged, ProblemsMarked
from actors.messages.session import Phase, PhaseChanged, WorldReset
from protocol.wording import counted
from ui.context import WindowContext
from ui.docks.actions.dock import ActionsDock
from ui.docks.traffic.timeline import Timeline
from ui.layout import Preset, Slot


def install(context: WindowContext) -> None:
    # It is not beside the Messages and Selection docks' tabs, since its links open those.
    dock = context.add_dock(ActionsDock(context.bus, context.world), Slot.LEFT, (Preset.INSPECT,))
    button = QToolButton(autoRaise=True)
    button.setToolTip("Show the latest problem")
    button.setObjectName("Problems")
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    context.window.statusBar().addPermanentWidget(button)
    button.hide()

    def show_count(count: int) -> None:
        button.setText(f"\N{WARNING SIGN} {counted(count, 'problem')}")
        button.setVisible(count > 0)

    def open_latest() -> None:
        context.reveal(dock)
        dock.open_problem(None)

    dock.problems_counted.connect(show_count)
    button.clicked.connect(open_latest)
    for timeline in context.window.findChildren(Timeline):
        _ProblemMarks(context, timeline, dock)


class _ProblemMarks(QObject):
    """Keeps a timeline's marks, and opens the story of the one that is clicked."""

    def __init__(self, context: WindowContext, timeline: Timeline, dock: ActionsDock) -> None:
        super().__init__(timeline)
        self._context, self._timeline, self._dock = context, timeline, dock
        self._is_seeking = self._has_arrived = False
        timeline.problem_chosen.connect(self._open)
        context.bus.on(ProblemsMarked, lambda marked: timeline.mark_problems(marked.marks))
        context.bus.on(PhaseChanged, self._clear_after_replay)
        context.bus.on(WorldReset, self._note_arrival)
        context.bus.on(ActionsChanged, self._reveal_again)

    def _clear_after_replay(self, changed: PhaseChanged) -> None:
        if changed.phase is not Phase.REPLAYING:
            self._timeline.mark_problems(())

    def _open(self, key: int) -> None:
        self._is_seeking = True
        self._context.reveal(self._dock)
        self._dock.open_problem(key)

    def _note_arrival(self, _: WorldReset) -> None:
        self._is_seeking, self._has_arrived = False, self._is_seeking

    def _reveal_again(self, _: ActionsChanged) -> None:
        """The seek's other messages come first, and an open vendor or chest then raises its own dock."""
        if self._has_arrived:
            self._has_arrived = False
            self._context.reveal(self._dock)
