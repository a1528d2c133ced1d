"""Reads the original client's `.keymap` files.

A file is a tree of words, each optionally followed by its children in square brackets. `#` starts a comment.

    MetaKeys [ 2 [ 0 DIK_LCONTROL ] ]
    Bindings [ MovementCommands [ MovementJump [ "" [ 0 DIK_J ] 0x00000002 ] ] ]

A binding names a device by its number, a DirectInput control, and a mask in which bit n - 1 is meta key n. The original
keeps the default of each key that a file does not mention, and `DoNothing` takes a default away.
"""

import codecs
import re
import string
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ui.input.keyboard import chord

MAX_BYTES = 1 << 20

_TOKEN = re.compile(r'"[^"\n]*"|#.*|[\[\]]|[^\s\[\]]+')
_OTHER_CONTEXTS = {
    *("SystemKeys", "MouseCommands", "ScrollableControls", "EditControls", "CopyAndPasteControls", "DialogBoxes"),
    *("TargetedUsage", "CameraAlternateControls"),
}
"""Sections whose keys apply only while typing or the like, and so do not compete with the game's."""
_GROUPS = {"radar_object": "CompassItem", "item": "Item", "monster": "Monster", "player": "Player"}
_ACTIONS = {
    "forward": "MovementForward",
    "back": "MovementBackup",
    "turn_left": "MovementTurnLeft",
    "turn_right": "MovementTurnRight",
    "step_left": "MovementStrafeLeft",
    "step_right": "MovementStrafeRight",
    "walk": "MovementWalkMode",
    "stop": "MovementStop",
    "auto_run": "MovementRunLock",
    "jump": "MovementJump",
    "use": "USE",
    "pick_up": "SelectionPickUp",
    "cancel": "EscapeKey",
    "examine": "SelectionExamine",
    "split": "SelectionSplitStack",
    "chat": "EnterChatMode ToggleChatEntry",
    "select_self": "SelectionSelf",
    "last_selection": "SelectionPreviousSelection",
    "last_attacker": "SelectionLastAttacker",
    **{
        f"{ours}_{noun}": f"Selection{theirs}{group}"
        for ours, theirs in (("nearest", "Closest"), ("previous", "Previous"), ("next", "Next"))
        for noun, group in _GROUPS.items()
    },
    "toggle_combat": "CombatToggleCombat",
    "attack_low": "CombatLowAttack CombatAimLow CombatPrevSpell",
    "attack_medium": "CombatMediumAttack CombatAimMedium CombatCastCurrentSpell",
    "attack_high": "CombatHighAttack CombatAimHigh CombatNextSpell",
    "less_power": "CombatDecreaseAttackPower CombatDecreaseMissileAccuracy CombatPrevSpellTab",
    "more_power": "CombatIncreaseAttackPower CombatIncreaseMissileAccuracy CombatNextSpellTab",
    **{f"spell_{slot}": f"UseSpellSlot_{slot} UseQuickSlot_{slot}" for slot in range(1, 10)},
    "add_shortcut": "CreateShortcut",
    "camera_left": "CameraRotateLeft",
    "camera_right": "CameraRotateRight",
    "camera_up": "CameraRotateUp",
    "camera_down": "CameraRotateDown",
    "camera_nearer": "CameraMoveToward",
    "camera_farther": "CameraMoveAway",
    "camera_steer": "CameraActivateAlternateMode",
    "camera_reset": "CameraViewDefault",
    "camera_first_person": "CameraViewFirstPerson",
    "camera_look_down": "CameraViewLookDown",
    "camera_map": "CameraViewMapMode",
    "show_inventory": "ToggleInventoryPanel",
    "show_spells": "ToggleSpellbookPanel",
    "show_attributes": "ToggleAttributesPanel",
    "show_skills": "ToggleSkillsPanel",
    "show_allegiance": "ToggleAllegiancePanel",
    "show_fellowship": "ToggleFellowshipPanel",
    "show_friends": "ToggleFriendsPanel",
    "show_map": "ToggleMapPanel ToggleWorldPanel",
}
"""Each of our actions, and the original's that it stands for."""
_OUR_NAMES = {theirs: ours for ours, names in _ACTIONS.items() for theirs in names.split()}
_KEYS = {
    **{key: key for key in (*string.ascii_uppercase, *string.digits, *(f"F{number}" for number in range(1, 16)))},
    **{f"NUMPAD{digit}": f"Num {digit}" for digit in string.digits},
    **{name.upper(): name for name in ("Space", "Tab", "Return", "Home", "End", "Pause", "CapsLock", "NumLock")},
    **{name.upper() + suffix: name for name in ("Up", "Down", "Left", "Right") for suffix in ("", "ARROW")},
    "ESCAPE": "Esc",
    "BACK": "Backspace",
    "BACKSPACE": "Backspace",
    "INSERT": "Ins",
    "DELETE": "Del",
    "PGUP": "PgUp",
    "PRIOR": "PgUp",
    "PGDN": "PgDown",
    "NEXT": "PgDown",
    "CAPITAL": "CapsLock",
    "APPS": "Menu",
    "GRAVE": "`",
    "MINUS": "-",
    "EQUALS": "=",
    "LBRACKET": "[",
    "RBRACKET": "]",
    "BACKSLASH": "\\",
    "SEMICOLON": ";",
    "APOSTROPHE": "'",
    "COMMA": ",",
    "PERIOD": ".",
    "SLASH": "/",
    "SCROLL": "ScrollLock",
    "NUMPADMINUS": "Num -",
    "SUBTRACT": "Num -",
    "NUMPADPLUS": "Num +",
    "ADD": "Num +",
    "NUMPADENTER": "Num Enter",
    "NUMPADSTAR": "Num *",
    "MULTIPLY": "Num *",
    "NUMPADSLASH": "Num /",
    "DIVIDE": "Num /",
    "NUMPADPERIOD": "Num .",
    "DECIMAL": "Num .",
    "LSHIFT": "Shift",
    "LMENU": "Alt",
    "LALT": "Alt",
}
"""By DirectInput's name without `DIK_`. Qt does not tell the right Shift and Alt from the left, so those are absent."""
_META_KEYS = {"SHIFT": "Shift", "CONTROL": "Ctrl", "MENU": "Alt", "ALT": "Alt", "WIN": "Meta"}


class KeymapError(Exception):
    """The file is not a keymap that can be read. The message says why."""


class Imported(NamedTuple):
    keys: dict[str, tuple[str, ...]]
    """The keys of each action that the original also has."""
    taken: int
    """How many of the file's bindings were taken."""
    skipped: list[str]
    """A line for each of the others, with the reason."""


class _Node(NamedTuple):
    word: str
    line: int
    children: list["_Node"]


def import_keymap(path: Path, defaults: Mapping[str, tuple[str, ...]], reserved: Collection[str]) -> Imported:
    """Reads a file. `defaults` has each action's default keys, and `reserved` the keys that cannot be bound."""
    owners: dict[str, str] = {}
    mentioned, skipped, count = set[str | None](), [], 0
    for command, control, key in _bindings(_parse(_read(path))):
        mentioned.add(key)
        action = _OUR_NAMES.get(command, "")
        if command == "DoNothing":
            continue
        if action not in defaults:
            skipped.append(f"{command} ({key or control}): acdream has no such action")
        elif key is None:
            skipped.append(f"{command} ({control}): acdream cannot bind that control")
        elif key in reserved:
            skipped.append(f"{command} ({key}): a menu has that key")
        elif owners.setdefault(key, action) != action:
            skipped.append(f"{command} ({key}): an earlier binding has that key")
        else:
            count += 1
    if not mentioned:
        raise KeymapError("it has no bindings for the game")
    keys = {
        action: (*(key for key in owners if owners[key] == action), *(key for key in usual if key not in mentioned))
        for action, usual in defaults.items()
        if action in _ACTIONS
    }
    return Imported(keys, count, skipped)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise KeymapError(f"it cannot be read ({error.strerror})") from error
    if len(data) > MAX_BYTES:
        raise KeymapError("it is larger than 1 MB")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")  # Only comments and titles lack ASCII.
    if "\0" in text:
        raise KeymapError("it is not a text file")
    return text


def _parse(text: str) -> _Node:
    open_nodes = [_Node("", 0, [])]
    for number, line in enumerate(text.splitlines(), 1):
        for token in _TOKEN.findall(line):
            siblings = open_nodes[-1].children
            if token == "[" and siblings:
                open_nodes.append(siblings[-1])
            elif token == "]" and len(open_nodes) > 1:
                open_nodes.pop()
            elif token in ("[", "]"):
                raise KeymapError(f"line {number} has a stray {token}")
            elif not token.startswith("#"):
                siblings.append(_Node(token.strip('"'), number, []))
    if len(open_nodes) > 1:
        raise KeymapError(f"it ends before the [ of line {open_nodes[-1].line} is closed")
    return open_nodes[0]


def _bindings(root: _Node) -> Iterator[tuple[str, str, str | None]]:
    """Yields each binding's command, its control as written, and our name for its key if we have one."""
    parts = {node.word: node.children for node in root.children}
    if "Bindings" not in parts:
        raise KeymapError("it has no Bindings section, as the original client's .keymap files do")
    meta_keys = {
        node.word: name
        for node in parts.get("MetaKeys", ())
        if (name := _META_KEYS.get(re.sub("^DIK_[LR]", "", _control_of(node))))
    }
    for section in parts["Bindings"]:
        for binding in () if section.word in _OTHER_CONTEXTS else section.children:
            if not binding.children:
                raise KeymapError(f"the binding on line {binding.line} names no key")
            source, *options = binding.children
            control, mask = _control_of(source), _mask_of(options[0]) if options else 0
            modifiers = [meta_keys.get(str(bit + 1), "") for bit in range(mask.bit_length()) if mask >> bit & 1]
            key = _KEYS.get(control.removeprefix("DIK_"))
            yield binding.word, control, chord(modifiers, key) if key and all(modifiers) else None


def _control_of(node: _Node) -> str:
    if len(node.children) < 2:
        raise KeymapError(f"line {node.line} lacks a device and a key")
    return node.children[1].word


def _mask_of(node: _Node) -> int:
    if not re.fullmatch("(0[xX])?[0-9a-fA-F]{1,8}", node.word):
        raise KeymapError(f"the modifiers on line {node.line} are not a number such as 0x00000002")
    return int(node.word, 16)
