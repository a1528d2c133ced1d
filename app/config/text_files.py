"""Text files as people's editors save them."""

import json

from app.failures import BadInputError

LARGEST_FILE = 8 << 20


def decode_text(data: bytes, source: str) -> str:
    if len(data) > LARGEST_FILE:
        raise BadInputError(f"{source} is larger than {LARGEST_FILE >> 20} MB.")
    # JSON's rule, which reads a byte order mark or the zeros of UTF-16, suits any text that starts in ASCII.
    for encoding in (json.detect_encoding(data), "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise BadInputError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252.")
