"""Which fields name records that can be previewed."""

from protocol.messages.objects import Appearance

GFX_OBJ, SETUP, TEXTURE, IMAGE, MOTION_TABLE = 0x01, 0x02, 0x05, 0x06, 0x09
"""The top bytes of ids."""

TYPE_NAMES = {
    GFX_OBJ: "GfxObj",
    SETUP: "Setup",
    TEXTURE: "SurfaceTexture",
    IMAGE: "RenderSurface",
    MOTION_TABLE: "Motions",
}
_FIELDS = ("setup", "motion_table", "game.icon", "data_ids.")


def records_in(field: str, value: object) -> list[int]:
    """Returns the ids in a field's value that can be previewed."""
    if isinstance(value, Appearance):
        return [*(swap.model for swap in value.parts), *(swap.new for swap in value.textures)]
    if field.startswith(_FIELDS) and isinstance(value, int) and value >> 24 in TYPE_NAMES and value & 0xFFFFFF:
        return [value]
    return []
