"""Identifies players by guid, or by a name as people type it."""

PLAYER_GUIDS = range(0x50000001, 0x60000000)


def plain_name(name: str) -> str:
    """Normalises a name for comparison, dropping the + that ACE puts before privileged characters' names."""
    return name.strip().lstrip("+").casefold()
