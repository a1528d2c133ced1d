"""Decodes text files in the encodings that editors save them in."""

from app.failures import BadInputError

LARGEST_FILE = 8 << 20

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def decode_text(data: bytes, source: str) -> str:
    """Returns the text, or raises `BadInputError` in a sentence that starts with `source`."""
    import chardet  # Slow to load, and many runs have no file to read.

    if len(data) > LARGEST_FILE:
        raise BadInputError(f"{source} is larger than {LARGEST_FILE >> 20} MB.")
    encoding = chardet.detect(data, max_bytes=LARGEST_FILE, include_encodings=_ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise BadInputError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252.") from None
