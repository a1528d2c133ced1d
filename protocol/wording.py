"""Wording that the sentences of several layers share."""


def counted(count: int, noun: str) -> str:
    """Returns a count with its noun, as in "1 packet" and "1,200 packets". The plural always adds an s."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
