"""How players are known: by their guids, and by their names as people type them."""

PLAYER_GUIDS = range(0x50000001, 0x60000000)


def plain_name(name: str) -> str:
    """For comparing. ACE puts a + before the names of privileged characters."""
    return name.strip().lstrip("+").casefold()
