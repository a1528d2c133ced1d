"""The character options that change what the server does."""

from enum import IntEnum

from protocol.messages.options import CharacterOptions

DEFAULT_OPTIONS = CharacterOptions(first_options=0x50C4A54A, second_options=0x948700)


class Option(IntEnum):
    REPEAT_ATTACKS = 0x00
    ACCEPT_GIFTS = 0x06
    CHARGE = 0x19
    HEAR_GENERAL = 0x23
    HEAR_TRADE = 0x24
    HEAR_LFG = 0x25
    HEAR_ROLEPLAY = 0x26


BITS: dict[int, tuple[str, int]] = {
    Option.REPEAT_ATTACKS: ("first_options", 0x2),
    Option.ACCEPT_GIFTS: ("first_options", 0x40),
    Option.CHARGE: ("first_options", 0x10000000),
    Option.HEAR_GENERAL: ("second_options", 0x100),
    Option.HEAR_TRADE: ("second_options", 0x200),
    Option.HEAR_LFG: ("second_options", 0x400),
    Option.HEAR_ROLEPLAY: ("second_options", 0x800),
}


def with_option(options: CharacterOptions, option: int, on: bool) -> CharacterOptions:
    word, bit = BITS[option]
    return options.replace(**{word: getattr(options, word) & ~bit | (bit if on else 0)})
