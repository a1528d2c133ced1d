"""The yes-or-no options that the server keeps for a character, and where each lies in the two words that hold them."""

from enum import IntEnum

from protocol.messages.character import SetCharacterOptions, SetSingleCharacterOption
from protocol.messages.options import CharacterOptions


class Option(IntEnum):
    """The numbers are those of SetSingleCharacterOption. Many matter only to the original client."""

    REPEAT_ATTACKS, IGNORE_ALLEGIANCE_REQUESTS, IGNORE_FELLOWSHIP_REQUESTS, IGNORE_TRADE_REQUESTS = 0, 1, 2, 3
    NO_WEATHER, ALWAYS_DAY, ACCEPT_GIFTS, KEEP_TARGET_IN_VIEW, TOOLTIPS, DECEIVE_PLAYERS = 4, 5, 6, 7, 8, 9
    RUN_BY_DEFAULT, STAY_IN_CHAT, ADVANCED_COMBAT, AUTO_TARGET, VIVID_TARGET = 10, 11, 12, 13, 14
    SHARE_EXPERIENCE, ACCEPT_LOOT_PERMITS, SHARE_LOOT, AUTO_ACCEPT_FELLOWSHIP_REQUESTS = 15, 16, 17, 18
    SIDE_BY_SIDE_VITALS, RADAR_COORDINATES, SPELL_DURATIONS, NO_HOUSE_EFFECTS, DRAG_OPENS_TRADE = 19, 20, 21, 22, 23
    HEAR_ALLEGIANCE_LOGINS, CHARGE, CONFIRM_CRAFTING, HEAR_ALLEGIANCE = 24, 25, 26, 27
    SHOW_BIRTH, SHOW_AGE, SHOW_CHESS_RANK, SHOW_FISHING_SKILL, SHOW_DEATHS, TIMESTAMPS = 28, 29, 30, 31, 32, 33
    SALVAGE_MIXED_MATERIALS, HEAR_GENERAL, HEAR_TRADE, HEAR_LFG, HEAR_ROLEPLAY = 34, 35, 36, 37, 38
    APPEAR_OFFLINE, SHOW_TITLE_COUNT, PREFER_MAIN_PACK, LEAD_MISSILE_TARGETS, FAST_MISSILES = 39, 40, 41, 42, 43
    FILTER_LANGUAGE, CONFIRM_RARE_GEMS, HEAR_SOCIETY, SHOW_HELM, NO_FOG, MOUSE_TURNING = 44, 45, 46, 47, 48, 49
    SHOW_CLOAK, LOCK_INTERFACE, HEAR_PLAYER_KILLS = 50, 51, 52


_BITS = dict(zip(Option, (
    1, 2, 3, 17, 16, 32, 6, 7, 8, 9, 10, 11, 12, 13, 15, 18, 19, 20, 29, 21, 22, 23, 25, 26, 27, 28, 31, 30,
    33, 37, 34, 35, 36, *range(38, 58),
), strict=True))  # fmt: skip
"""Each option's bit, counting on from the first word into the second."""


def options_on(options: CharacterOptions) -> frozenset[Option]:
    bits = options.second_options << 32 | options.first_options
    return frozenset(option for option, bit in _BITS.items() if bits >> bit & 1)


def changed_by(options: CharacterOptions, change: SetSingleCharacterOption | SetCharacterOptions) -> CharacterOptions:
    """Returns the options as they are after the client's message. An unknown option changes nothing."""
    if isinstance(change, SetCharacterOptions):
        return change.options
    if change.option not in _BITS:
        return options
    is_second, bit = divmod(_BITS[Option(change.option)], 32)
    word = "second_options" if is_second else "first_options"
    return options.replace(**{word: getattr(options, word) & ~(1 << bit) | bool(change.value) << bit})
