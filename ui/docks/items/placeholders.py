"""SVG placeholder icons by item type, used when the game data has no icon."""

from protocol.enums import ItemType as Type

_STEEL, _WOOD, _GOLD, _LEATHER = "#c9d1dc", "#9a6a3a", "#e6b84a", "#a9773f"
_SHAPES: tuple[tuple[int, tuple[tuple[str, str], ...]], ...] = (
    (Type.MELEE_WEAPON, (("M27 5v5L15 21l-4-4L22 5z", _STEEL), ("M9 15l8 8-2 2-3-3-5 5-2-2 5-5-3-3z", _GOLD))),
    (Type.MISSILE_WEAPON, (("M8 5q22 2 19 19l-2 1Q25 9 7 7z", _WOOD), ("M5 26l14-14-2-2 7-2-2 7-2-2L6 27z", _STEEL))),
    (Type.CASTER, (("M5 25l14-14 2 2L7 27z", _WOOD), ("M22 3l2 5 5 2-5 2-2 5-2-5-5-2 5-2z", "#8fc6ff"))),
    (Type.ARMOR, (("M16 4l10 3v9q0 8-10 12Q6 24 6 16V7z", _STEEL), ("M16 8l6 2v6q0 5-6 8z", "#7f8ea3"))),
    (Type.CLOTHING, (("M12 6q4 4 8 0l8 5-3 5-3-2v12H10V14l-3 2-3-5z", "#6fa3c9"),)),
    (Type.JEWELRY, (("M16 11a8 8 0 1 0 .1 0zm0 3a5 5 0 1 1-.1 0z", _GOLD), ("M16 4l4 4-4 5-4-5z", "#e2586a"))),
    (Type.CREATURE, (("M16 5a5 5 0 1 0 .1 0zM6 27q0-10 10-10t10 10z", "#d8b58c"),)),
    (Type.FOOD, (("M16 11q10-4 10 6t-10 9Q6 27 6 17t10-6z", "#d9544a"), ("M16 11q0-7 7-7 0 6-7 7z", "#6cb55a"))),
    (Type.MONEY | Type.PROMISSORY_NOTE, (("M19 6a8 8 0 1 0 .1 0z", "#c4952f"), ("M13 10a8 8 0 1 0 .1 0z", _GOLD))),
    (Type.CONTAINER, (("M7 13q0-7 9-7t9 7v13H7z", _LEATHER), ("M7 13h18q0 6-7 6v3h-4v-3q-7 0-7-6z", "#7c5228"))),
    (Type.GEM | Type.MANA_STONE, (("M10 7h12l5 7-11 13L5 14z", "#58c7b8"), ("M12 14h8l-4 13z", "#a6efe4"))),
    (Type.SPELL_COMPONENT, (("M13 13h6v15h-6z", "#b38be0"), ("M16 3q6 8 0 9-6-1 0-9z", _GOLD))),
    (Type.WRITABLE, (("M8 5h16v22H8z", "#eadfc0"), ("M11 11h10M11 16h10M11 21h6", _WOOD))),
    (Type.KEY, (("M11 5a6 6 0 1 0 3 11l11 11 3-3-3-3-2 1-7-8a6 6 0 0 0-5-9zm0 4a2 2 0 1 1-.1 0z", _GOLD),)),
)
_DEFAULT_SHAPE = (("M16 5l11 5v12l-11 5-11-5V10z", "#a9a08c"), ("M16 15l11-5v12l-11 5z", "#857d6b"))


def placeholder_svg(item_type: int) -> bytes:
    shapes = next((shapes for types, shapes in _SHAPES if item_type & types), _DEFAULT_SHAPE)
    paths = "".join(f'<path d="{outline}" fill="{color}"/>' for outline, color in shapes)
    style = 'stroke="#20242c" stroke-linejoin="round" fill-rule="evenodd"'
    frame = 'xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 32 32"'
    return f"<svg {frame}><g {style}>{paths}</g></svg>".encode()
