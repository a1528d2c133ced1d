"""The shortcut bar and the spell bars. The server keeps them, but tells us of them only at login."""

from collections.abc import Iterable, Iterator

from actors.messages.character import SHORTCUTS, PinSpell, SetShortcut, Sheet
from protocol.messages.character import AddShortcut, AddSpellFavorite, RemoveShortcut, RemoveSpellFavorite
from protocol.messages.options import Shortcut

BarEdit = AddShortcut | RemoveShortcut | AddSpellFavorite | RemoveSpellFavorite


def shortcut_slots(shortcuts: Iterable[Shortcut]) -> tuple[int | None, ...]:
    guids = {each.index: each.guid for each in shortcuts}
    return tuple(guids.get(index) or None for index in range(SHORTCUTS))


def edits_for(request: PinSpell | SetShortcut, sheet: Sheet) -> Iterator[BarEdit]:
    """Returns the messages that carry out a request."""
    return _spell_edits(request, sheet) if isinstance(request, PinSpell) else _shortcut_edits(request, sheet.shortcuts)


def edited(sheet: Sheet, edit: BarEdit) -> Sheet:
    """Returns the sheet with its bars as the server has them after this message."""
    shortcuts, bars = list(sheet.shortcuts), [list(bar) for bar in sheet.spell_bars]
    match edit:
        case AddShortcut(shortcut=added) if added.index < SHORTCUTS:
            shortcuts[added.index] = added.guid or None
        case RemoveShortcut() if edit.index < SHORTCUTS:
            shortcuts[edit.index] = None
        case AddSpellFavorite() if edit.spell_bar < len(bars) and edit.spell not in bars[edit.spell_bar]:
            bars[edit.spell_bar].insert(edit.index, edit.spell)
        case RemoveSpellFavorite() if edit.spell_bar < len(bars) and edit.spell in bars[edit.spell_bar]:
            bars[edit.spell_bar].remove(edit.spell)
    return sheet._replace(shortcuts=tuple(shortcuts), spell_bars=tuple(map(tuple, bars)))


def _spell_edits(pin: PinSpell, sheet: Sheet) -> Iterator[BarEdit]:
    bar = sheet.spell_bars[pin.bar]
    if pin.pinned and (pin.spell not in sheet.spells or (pin.spell in bar and pin.index is None)):
        return
    if pin.spell in bar:
        yield RemoveSpellFavorite(spell=pin.spell, spell_bar=pin.bar)
    if pin.pinned:
        end = len(bar) - (pin.spell in bar)
        yield AddSpellFavorite(
            spell=pin.spell, index=end if pin.index is None else min(pin.index, end), spell_bar=pin.bar
        )


def _shortcut_edits(request: SetShortcut, before: tuple[int | None, ...]) -> Iterator[BarEdit]:
    """Like the original client, this empties a slot before it fills it."""
    after = list(before)
    if request.guid and request.guid in before:
        after[before.index(request.guid)] = before[request.index]
    after[request.index] = request.guid
    changed = [index for index in range(SHORTCUTS) if before[index] != after[index]]
    yield from (RemoveShortcut(index=index) for index in changed if before[index])
    yield from (AddShortcut(shortcut=Shortcut(index=index, guid=guid)) for index in changed if (guid := after[index]))
