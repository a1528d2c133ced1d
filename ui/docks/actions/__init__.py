"""The Actions dock, the count of problems in the status bar, and their marks on the replay's timeline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from actors.messages.actions import ProblemsMarked
from actors.messages.session import Phase, PhaseChanged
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
        button.setText(f"\N{WARNING SIGN} {count:,} problem{'' if count == 1 else 's'}")
        button.setVisible(count > 0)

    def open_problem(key: int | None) -> None:
        context.reveal(dock)
        dock.open_problem(key)

    dock.problems_counted.connect(show_count)
    button.clicked.connect(lambda: open_problem(None))
    for timeline in context.window.findChildren(Timeline):
        _mark_problems(context, timeline)
        timeline.problem_chosen.connect(open_problem)


def _mark_problems(context: WindowContext, timeline: Timeline) -> None:
    def clear_after_replay(changed: PhaseChanged) -> None:
        if changed.phase is not Phase.REPLAYING:
            timeline.mark_problems(())

    context.bus.on(ProblemsMarked, lambda marked: timeline.mark_problems(marked.marks))
    context.bus.on(PhaseChanged, clear_after_replay)
