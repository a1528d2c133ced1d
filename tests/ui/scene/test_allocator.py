import random

import numpy as np

from tests.ui.scene.harness import vertices_in_use
from ui.scene.assets.geometry import RUN, VERTEX, Geometry
from ui.scene.gpu.allocator import ARENA_VERTICES, BYTES_PER_FRAME, GpuAllocator


def geometry(count):
    return Geometry(np.zeros(count, VERTEX), np.zeros(count, np.uint32), np.empty(0, RUN), np.empty((0, 4)))


def test_allocations_never_overlap_and_freed_space_joins_up():
    allocator, rng, allocations = GpuAllocator(), random.Random(1), []
    for _ in range(300):
        allocations.append(allocator.allocate(geometry(rng.randrange(3000))))
        if rng.random() < 0.5:
            allocator.free(allocations.pop(rng.randrange(len(allocations))))
    taken = np.concatenate([np.array(each.vertices, int) for each in allocations])
    assert len(np.unique(taken)) == len(taken) == vertices_in_use(allocator)
    for each in allocations:
        allocator.free(each)
    assert allocator.allocate(geometry(ARENA_VERTICES)).arena == 0


def test_a_frame_uploads_a_bounded_slice_and_geometry_waits_for_its_textures():
    allocator, pixels, frames = GpuAllocator(), np.full((256, 256, 4), 255, np.uint8), 0
    for number in range(40):
        allocator.atlas.acquire(number, lambda: pixels)
    while not allocator.can_upload(allocator.atlas.upload_count):
        allocator.begin_frame(unlimited=False)
        assert sum(each.levels[0].nbytes for each in allocator.take_pending()) <= BYTES_PER_FRAME
        frames += 1
    assert (frames > 2, len(allocator.atlas.uploads)) == (True, 0)


def test_a_new_page_has_a_frame_to_itself():
    allocator, frames = GpuAllocator(), []
    for number, side in enumerate([256, 256, 256, 512, 512]):
        allocator.atlas.acquire(number, lambda side=side: np.full((side, side, 4), 255, np.uint8))
    while allocator.atlas.uploads:
        allocator.begin_frame(unlimited=False)
        frames.append([each.page.side for each in allocator.take_pending()])
    assert frames == [[1], [256], [256, 256], [512], [512]]
