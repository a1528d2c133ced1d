"""Chords, the Keys dialog, and the original client's keymap files."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from actors.messages.interaction import ActOnSelection, Verb
from actors.messages.movement import ToggleAutoRun
from ui.input.keyboard import normalize_key
from ui.input.original_keymap import MAX_BYTES, KeymapError, import_keymap
from ui.input.rebinding import KeysDialog

Key, Modifier = Qt.Key, Qt.KeyboardModifier
KEYMAP = """# Zoë's keys [
"User Defined Keymap" [ 00000000-0000-0000-0000-000000000000 ]
Devices [ Keyboard [ GUID_SysKeyboard ] Mouse [ GUID_SysMouse ] ]
MetaKeys [ 1 [ 0 DIK_LSHIFT ] 2 [ 0 DIK_RCONTROL ] 3 [ 0 DIK_LMENU ] 5 [ 1 DIMOFS_BUTTON3 ] ]
Bindings
[
  EditControls [ EscapeKey [ "" [ 0 DIK_F7 ] ] ]
  MovementCommands
  [
    MovementRunLock [ "" [ 0 DIK_1 ] 0x00000003 ]
    DoNothing [ "" [ 0 DIK_Q ] ]
    MovementStop [ "" [ 0 DIK_S ] ]
    MovementStop [ "" [ 0 DIK_S ] 0x00000002 ]
    MovementJump [ "" [ 0 DIK_NUMPADSTAR ] ]
    MovementJump [ "" [ 0 DIK_J ] 0x00000010 ]
    MovementForward [ "" [ 3 "DIJOFS_BUTTON(7)" ] ]
  ]
  Emotes [ YMCA [ "" [ 0 DIK_Y ] ] ]
]
"""
DEFAULTS = {"auto_run": ("Q",), "back": ("X", "S"), "stop": (), "jump": ("Space",), "cancel": ("Esc",), "ours": ("Y",)}


@pytest.fixture
def dialog(bench):
    bench.choose("Help", "Keys")
    return bench.window.findChild(KeysDialog)


def capture(dialog, title):
    (item,) = dialog.tree.findItems(title, Qt.MatchFlag.MatchRecursive)
    dialog.tree.setCurrentItem(item)
    dialog.capture_key(adding=False)
    return item


def back_to_the_game(bench, dialog, qtbot):
    dialog.close()
    bench.window.activateWindow()
    qtbot.waitUntil(bench.window.view.hasFocus)


def test_keys_are_spelled_one_way(qapp):
    written = ("shift + CTRL+r", "num +", "alt+num  4", "ctrl++", "shift", "Ctrl", "Ctrl+", "Hyper+R", "")
    assert [normalize_key(key) for key in written] == [
        "Ctrl+Shift+R",
        "Num +",
        "Alt+Num 4",
        "Ctrl++",
        "Shift",
        *[None] * 4,
    ]


def test_a_chord_is_bound_apart_from_its_plain_key_but_never_over_a_menus(bench, dialog, qtbot):
    item = capture(dialog, "Stop")
    QTest.keyClick(dialog.tree, Key.Key_Shift)
    assert item.text(1) == "Shift"
    item = capture(dialog, "Auto-run")
    QTest.keyClick(dialog.tree, Key.Key_N, Modifier.ControlModifier)
    assert (item.text(1), "Connect" in dialog.hint.text()) == ("Q", True)
    QTest.keyClick(dialog.tree, Key.Key_R, Modifier.ControlModifier)
    assert item.text(1) == "Ctrl+R"
    back_to_the_game(bench, dialog, qtbot)
    for modifier in (Modifier.ControlModifier, Modifier.NoModifier, Modifier.AltModifier):
        bench.tap(Key.Key_R, modifier)
    assert bench.sent == [ToggleAutoRun(), *[ActOnSelection(verb=Verb.INTERACT)] * 2]


def test_a_keymap_is_imported_a_bad_one_changes_nothing_and_reset_asks_first(bench, dialog, qtbot, tmp_path):
    settings, path, buttons = bench.window.context.settings, tmp_path / "my.keymap", QMessageBox.StandardButton

    def answer(button):
        box = next(each for each in dialog.findChildren(QMessageBox) if each.isVisible())
        text = box.text()
        box.button(button).click()
        return text

    path.write_text(KEYMAP[:-3])
    dialog.import_file(path)
    assert ("line 5" in answer(buttons.Ok), settings.current.keys) == (True, {})
    path.write_text(KEYMAP)
    dialog.import_file(path)
    assert answer(buttons.Ok) == "Bindings imported from my.keymap: 3. Left out: 4."
    dialog._confirm_reset()
    answer(buttons.Cancel)
    back_to_the_game(bench, dialog, qtbot)
    bench.tap(Key.Key_Exclam, Modifier.ControlModifier | Modifier.ShiftModifier)
    assert bench.sent[-1] == ToggleAutoRun()

    bench.choose("Help", "Keys")
    dialog = next(each for each in bench.window.findChildren(KeysDialog) if each.isVisible())
    dialog._confirm_reset()
    answer(buttons.Reset)
    assert settings.current.keys == {}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_keymap_lies_over_the_defaults_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "a.keymap").write_text(KEYMAP, encoding, newline="\r\n")
    imported = import_keymap(path, DEFAULTS, {"Ctrl+S"})
    assert imported.keys == {
        "auto_run": ("Ctrl+Shift+1",), "back": ("X",), "stop": ("S",), "jump": ("Num *", "Space"), "cancel": ("Esc",),
    }  # fmt: skip
    assert [line.split()[0] for line in imported.skipped] == ["MovementStop", "MovementJump", "MovementForward", "YMCA"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no Bindings section"),
        ("Bindings [ ]", "no bindings"),
        ("[keys]\njump = 'J'", "line 1 has a stray"),
        ("Bindings [ Combat [\nUSE ] ]", "line 2 names no key"),
        ('Bindings [ Combat [ USE [ "" [ DIK_R ] ] ] ]', "lacks a device"),
        ('Bindings [ Combat [ USE [ "" [ 0 DIK_R ] ctrl ] ] ]', "not a number"),
        ("\0\1", "not a text file"),
        pytest.param(" " * (MAX_BYTES + 1), "larger than", id="large"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_keymap_says_what_is_wrong(tmp_path, text, reason):
    path = tmp_path / "a.keymap"
    if text is not None:
        path.write_text(text)
    with pytest.raises(KeymapError, match=reason):
        import_keymap(path, DEFAULTS, ())
