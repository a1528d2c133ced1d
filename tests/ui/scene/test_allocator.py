import random

import numpy as np

from ui.scene.assets.geometry import RUN, VERTEX, Geometry
from ui.scene.gpu.allocator import ARENA_VERTICES, BYTES_PER_FRAME, GpuAllocator


def geometry(count):
    return Geometry(np.zeros(count, VERTEX), np.zeros(count, np.uint32), np.empty(0, RUN), np.empty((0, 4)))


def test_lodgings_never_overlap_and_freed_room_joins_up():
    store, dice, lodgings = GpuAllocator(), random.Random(1), []
    for _ in range(300):
        lodgings.append(store.lodge(geometry(dice.randrange(3000))))
        if dice.random() < 0.5:
            store.evict(lodgings.pop(dice.randrange(len(lodgings))))
    taken = np.concatenate([np.array(each.vertices, int) for each in lodgings])
    assert len(np.unique(taken)) == len(taken) == store.vertex_count
    for each in lodgings:
        store.evict(each)
    assert store.lodge(geometry(ARENA_VERTICES)).arena == 0


def test_a_frame_uploads_a_bounded_slice_and_geometry_waits_for_its_textures():
    store, pixels, frames = GpuAllocator(), np.full((256, 256, 4), 255, np.uint8), 0
    for number in range(40):
        store.shelf.claim(number, lambda: pixels)
    while not store.can_lodge(store.shelf.stocked):
        store.begin_frame(unlimited=False)
        assert sum(each.levels[0].nbytes for each in store.take_pending()) <= BYTES_PER_FRAME
        frames += 1
    assert (frames > 2, len(store.shelf.uploads)) == (True, 0)


def test_a_new_page_has_a_frame_to_itself():
    store, frames = GpuAllocator(), []
    for number, side in enumerate([256, 256, 256, 512, 512]):
        store.shelf.claim(number, lambda side=side: np.full((side, side, 4), 255, np.uint8))
    while store.shelf.uploads:
        store.begin_frame(unlimited=False)
        frames.append([each.page.side for each in store.take_pending()])
    assert frames == [[1], [256], [256, 256], [512], [512]]
