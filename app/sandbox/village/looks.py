"""What the village's people look like, as the palette and part swaps that a server sends."""

import random
from typing import NamedTuple

from app.sandbox.village.ids import BODY_PALETTE, DYE_SHADES, Dye, Dyed, Head, Hips, Part, Torso
from protocol.messages.objects import Appearance, PartSwap, SubPalette


class Look(NamedTuple):
    skin: Dye
    hair: Dye
    shirt: Dye
    trousers: Dye
    head: Head
    torso: Torso
    hips: Hips

    @property
    def appearance(self) -> Appearance:
        dyes = {Dyed.SKIN: self.skin, Dyed.HAIR: self.hair, Dyed.SHIRT: self.shirt, Dyed.TROUSERS: self.trousers}
        parts = {Part.HEAD: self.head, Part.CHEST: self.torso, Part.HIPS: self.hips}
        return Appearance(
            palette=BODY_PALETTE,
            sub_palettes=tuple(
                SubPalette(palette=dye, offset=start // 8, length=DYE_SHADES // 8) for start, dye in dyes.items()
            ),
            parts=tuple(PartSwap(part=part, model=model) for part, model in parts.items()),
        )


INNKEEPER = Look(Dye.FAIR, Dye.COPPER, Dye.LINEN, Dye.RED, Head.BRAIDED, Torso.BODICE, Hips.SKIRT)
SHOPKEEPER = Look(Dye.TAN, Dye.GREY, Dye.PLUM, Dye.UMBER, Head.BEARDED, Torso.TUNIC, Hips.APRON)
STROLLER = Look(Dye.BROWN, Dye.BLACK, Dye.OCHRE, Dye.SLATE, Head.HATTED, Torso.TUNIC, Hips.TUNIC)
TUNIC_DYE = Dye.RED
"""The colour of `Model.TUNIC`, which no player starts in."""


def in_tunic(appearance: Appearance) -> Appearance:
    dyes = (
        each.replace(palette=TUNIC_DYE) if each.offset == Dyed.SHIRT // 8 else each for each in appearance.sub_palettes
    )
    return appearance.replace(sub_palettes=tuple(dyes))


def look_of(name: str) -> Look:
    """Returns a player's look, chosen at random with the name as the seed."""
    choice = random.Random(name).choice
    return Look(
        choice((Dye.FAIR, Dye.TAN, Dye.BROWN)),
        choice((Dye.BLACK, Dye.CHESTNUT, Dye.COPPER, Dye.FLAXEN)),
        choice((Dye.GREEN, Dye.BLUE, Dye.TEAL, Dye.PLUM, Dye.OCHRE)),
        choice((Dye.SLATE, Dye.UMBER)),
        choice(tuple(Head)),
        Torso.TRAVELLER,
        Hips.TUNIC,
    )
