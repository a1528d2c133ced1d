"""The bytes of an invented record of every type, spelled out from the format and not from our declarations."""

import io
import struct

from PIL import Image


def pack(layout, *values):
    return struct.pack("<" + layout, *values)


def words(*values):
    return pack(f"{len(values)}I", *values)


def floats(*values):
    return pack(f"{len(values)}f", *values)


def shorts(*values):
    return pack(f"{len(values)}H", *values)


def counted(*items):
    return words(len(items)) + b"".join(items)


def padded(data):
    return data + bytes(-len(data) % 4)


def text(string):
    return padded(shorts(len(string)) + string.encode("cp1252"))


def frame(x=0, y=0, z=0):
    return floats(x, y, z, 1, 0, 0, 0)


PLANE, SPHERE = floats(0, 0, 1, -2), floats(1, 2, 3, 4)


def vertices(count):
    """Keys count up from 10, and vertex n has 1 + n % 2 UVs."""
    rows = [
        shorts(10 + n, 1 + n % 2) + floats(n, 2 * n, 0, 0, 0, 1) + floats(n, 0.5) * (1 + n % 2) for n in range(count)
    ]
    return words(1) + counted(*rows)


def polygon(key, *, stippling=0, sides=0, uvs=b"\0\1\0"):
    return pack("HBBihh", key, 3, stippling, sides, 0, -1) + shorts(10, 11, 12) + uvs


def physics_tree():
    return (
        b"NnPB"
        + PLANE
        + (b"FAEL" + words(0, 0) + SPHERE + words(0))
        + (b"FAEL" + words(1, 1) + SPHERE + counted(shorts(7)))
        + SPHERE
    )


def drawing_chain(depth):
    """Each node has the next on its negative side."""
    return (b"NIpB" + PLANE) * (depth - 1) + b"nIpB" + PLANE + (SPHERE + counted(shorts(0))) * depth


def portal_tree():
    return b"TROP" + PLANE + b"FAEL" + words(0) + drawing_chain(1) + SPHERE + words(1, 1) + shorts(1) + shorts(2, 0)


def gfx_obj(record_id, *, vertex_count=3, polygons=None, tree=None):
    polygons = polygons or [polygon(0), polygon(1, sides=2, uvs=b"\0\1\0\0\0\0"), polygon(2, stippling=4, uvs=b"")]
    head = words(record_id, 0xB) + b"\1" + words(0x08000001) + vertices(vertex_count)
    physics = b"\1" + polygon(7, stippling=4, uvs=b"") + physics_tree()
    drawing = struct.pack(">H", 0x8000 | len(polygons)) + b"".join(polygons) + (tree or portal_tree())
    return head + physics + floats(0, 0, 1) + drawing + words(0x11000001)


def setup(record_id):
    parts = (
        words(record_id, 3)
        + counted(words(0x01000001), words(0x01000002))
        + pack("2i", -1, 0)
        + floats(1, 1, 1, 2, 2, 2)
    )
    tables = counted(words(1, 0) + frame(z=1)) + counted() + counted(words(0x65) + frame() + frame(x=3) + counted())
    shapes = counted(floats(0, 0, 0, 0.5, 2)) + counted(SPHERE, SPHERE) + floats(2, 0.5, 0.25, 1.5) + SPHERE * 2
    lights = counted(words(0) + frame() + bytes([1, 2, 3, 4]) + floats(100, 6, 0))
    return parts + tables + shapes + lights + words(0, 0, 0x09000001, 0, 0)


def animation(record_id, *, hooks=(), parts=2, frames=2):
    poses = [frame(z=n) * parts + (counted() if n else counted(*hooks)) for n in range(frames)]
    return words(record_id, 3, parts, frames) + frame(y=0.25) * frames + b"".join(poses)


def motion_table(record_id):
    walk = bytes([1, 0, 1, 0]) + pack("Iiif", 0x03000001, 0, -1, 30) + floats(0, 3, 0)
    turn = bytes([0, 0, 2, 0]) + floats(0, 0, -1.5)
    styles = words(record_id, 0x8000003D) + counted(words(0x8000003D, 0x41000003))
    links = counted(words(0x003D0003) + counted(words(0x45000005) + walk))
    return styles + counted(words(0x003D0005) + walk) + counted(words(0x003D000D) + turn) + links


def image(record_id, code, width, height, data, palette=None):
    return words(record_id, 6, width, height, code, len(data)) + data + (words(palette) if palette else b"")


def jpeg(size, color):
    file = io.BytesIO()
    Image.new("RGB", size, color).save(file, "JPEG", quality=95)
    return file.getvalue()


def environment(record_id):
    head = padded(words(record_id, 1, 4, 1, 1, 1) + vertices(3) + polygon(0) + shorts(0))
    cell_tree = b"nnPB" + PLANE + b"FAEL" + words(0)
    return padded(head + cell_tree + polygon(7, stippling=4, uvs=b"") + physics_tree() + words(1) + drawing_chain(2))


def region(name="Testmark"):
    """Height n is 2 n metres, except that the last is 700."""
    land = pack("IIfIIfff", 255, 255, 24, 8, 1, 200, 1000, 5) + floats(*range(0, 510, 2), 700)
    calendar = pack("dIfI", 3600, 10, 7620, 360) + text("T.Y") + counted(pack("fI", 0, 1) + text("Night"))
    calendar += counted(text("Oneday")) + counted(words(0) + text("Été"))
    sky = pack("dd", 0.8, 15) + counted(
        floats(100) + text("Clear") + counted(bytes(36)) + counted(bytes(44) + counted(bytes(24)))
    )
    sounds_and_scenes = counted(words(0x20000001) + counted(bytes(20))) + counted(
        pack("i", -1) + counted(words(0x12000001))
    )
    terrain = (
        counted(text("grass") + bytes(4) + counted(words(0)))
        + words(0, 256)
        + counted(bytes(8)) * 3
        + counted(bytes(44))
    )
    return (
        words(0x13000000, 1, 3)
        + text(name)
        + land
        + calendar
        + words(0x213)
        + sky
        + sounds_and_scenes
        + terrain
        + bytes(24)
    )


def land_block(record_id, heights=None):
    """By default it rises 2 m a square eastward and 4 m a square northward, from 20 m."""
    heights = heights or [10 + x + 2 * y for x in range(9) for y in range(9)]
    return padded(words(record_id, 1) + shorts(9 << 11 | 13 << 2 | 1, *[0] * 80) + bytes(heights))


def land_block_info(record_id):
    building = words(0x01000001) + frame(9, 9, 20) + words(2) + counted(padded(shorts(3, 0x100, 0, 1, 0x101)))
    objects = counted(words(0x02000001) + frame(1, 2, 3))
    return words(record_id, 2) + objects + shorts(1, 1) + building + shorts(1, 8) + words(0xA9B40001, 0x7A9B4001)


def env_cell(record_id, *, surfaces=1, visible=1):
    head = (
        words(record_id, 0xB, record_id)
        + pack("BBH", surfaces, 2, visible)
        + shorts(*[1] * surfaces, 1, 4)
        + frame(9, 9, 20)
    )
    portals = shorts(1, 0, 0x101, 0) + shorts(5, 1, 0xFFFF, 0xFFFF)
    return (
        head
        + portals
        + shorts(*range(0x101, 0x101 + visible))
        + counted(words(0x02000001) + frame())
        + words(0x7A9B4001)
    )


PORTAL_RECORDS = {
    0x01000001: gfx_obj(0x01000001),
    0x01000100: gfx_obj(0x01000100),
    0x02000001: setup(0x02000001),
    0x03000001: animation(0x03000001, hooks=[pack("Iii", 6, 1, 1), padded(pack("IiBHH", 5, -1, 1, 0x8001, 0x2345))]),
    0x04000001: words(0x04000001) + counted(*(bytes([n, 0, 200, 255]) for n in range(16))),
    0x05000001: words(0x05000001, 0) + b"\2" + counted(words(0x06000009), words(0x06000001)),
    0x06000001: image(0x06000001, 101, 3, 1, shorts(0, 8, 5000), palette=0x04000001),
    0x06000002: image(0x06000002, 500, 0, 0, jpeg((8, 4), (200, 40, 40))),
    0x06000003: image(0x06000003, 0x31545844, 4, 4, shorts(0xF800, 0x001F) + bytes(4)),
    0x08000001: words(2, 0x05000001, 0) + floats(0, 0, 1),
    0x08000002: words(1) + bytes([22, 57, 111, 255]) + floats(0.5, 0, 1),
    0x09000001: motion_table(0x09000001),
    0x0A000001: words(0x0A000001, 18, 4) + pack("2H2I3H", 1, 1, 11025, 22050, 2, 16, 0) + shorts(0, 1000),
    0x0D000001: environment(0x0D000001),
    0x0F000001: words(0x0F000001) + counted(words(0x04000001)),
    0x40000001: words(0x40000001) + b"a font.",
    0x11000001: words(0x11000001) + counted(pack("II3f", 0x01000001, 1, 15, 30, 60)),
    0x12000001: words(0x12000001)
    + counted(words(0x02000001) + frame() + floats(0.5, 8, 8, 1, 2, 360, 0, 1) + words(0, 0, 1)),
    0x13000000: region(),
    0x20000001: words(0x20000001, 0)
    + counted(words(0) + floats(0, 1, 1))
    + counted(words(0x42) + counted(words(0x0A000001) + floats(0.9, 0.5, 0.25)) + words(0)),
    0x32000001: words(0x32000001, 0, 1, 3, 0, 0x01000001)
    + pack("d3i3d", 0.05, 20, 2, 40, 3.0, 1.5, 0.25)
    + floats(0, 0, 1, 0.1, 0.2, 0, 0, 2, 1, 1.5, 0, 0, -9, 1, 1, 0, 0, 0, 1, 1, 1, 2, 0.5, 0, 1, 0.125)
    + words(1),
    0x33000001: words(0x33000001)
    + counted(pack("dIi2I", 0.5, 13, 0, 0x32000001, 0xFFFFFFFF) + frame() + words(7), pack("dIiI", 2.0, 15, 0, 7)),
    0x34000001: words(0x34000001) + counted(words(0x8A) + counted(floats(1) + words(0x33000001))),
}
CELL_RECORDS = {
    0x01000100: env_cell(0x01000100),  # the portal file has this id too
    0xA9B40100: env_cell(0xA9B40100, visible=20),
    0xA9B4FFFE: land_block_info(0xA9B4FFFE),
    0xA9B4FFFF: land_block(0xA9B4FFFF),
}
HIGHRES_RECORDS = {0x06000009: image(0x06000009, 20, 1, 1, bytes([1, 2, 3]))}
