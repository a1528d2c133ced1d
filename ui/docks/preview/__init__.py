"""Opens a preview of the record that a row of the Selection dock names."""

from actors.messages.interaction import Toast
from ui.context import WindowContext
from ui.dialogs import show_dialog
from ui.docks.inspector.previewable import records_in
from ui.docks.inspector.selection import SelectionDock
from ui.widgets import add_action

NO_GAME_DATA = "There is no game data to preview."


def install(context: WindowContext) -> None:
    fields, world = context.dock(SelectionDock).fields, context.world

    def preview() -> None:
        if not (fields.current and (records := records_in(fields.current.field, fields.current.value))):
            return
        if world.library is None:
            context.bus.deliver(Toast(text=NO_GAME_DATA))
            return
        from ui.docks.preview.dialog import PreviewDialog
        from ui.docks.preview.subjects import subjects_of

        entity = world.last_known(world.inspected.guid or 0)
        dialog = PreviewDialog(context.window, world.library, subjects_of(world.library, records, entity))
        show_dialog(dialog, f"Preview of {fields.current.title.lower()}")

    fields.itemActivated.connect(lambda: preview())
    add_action(fields, "Preview", preview)
    action = fields.actions()[-1]
    action.setEnabled(False)
    fields.itemSelectionChanged.connect(
        lambda: action.setEnabled(bool(fields.current and records_in(fields.current.field, fields.current.value)))
    )
