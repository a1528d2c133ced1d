"""The additive hash from which every packet checksum is made."""

import struct

U32_MASK = 0xFFFFFFFF


def hash32(data: bytes) -> int:
    """Sums the length times 65536, the little-endian words, and any leftover bytes as a big-endian word."""
    words, leftover = divmod(len(data), 4)
    total: int = (len(data) << 16) + sum(struct.unpack_from(f"<{words}I", data))
    if leftover:
        total += int.from_bytes(data[-leftover:].ljust(4, b"\0"), "big")
    return total & U32_MASK
