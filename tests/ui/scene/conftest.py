import pytest

from tests.ui.scene.harness import WindowedScene


@pytest.fixture(scope="module")
def open_scene(qapp):
    scenes = []

    def open_one(*arguments, **options):
        scenes.append(WindowedScene(*arguments, **options))
        return scenes[-1]

    yield open_one
    for scene in scenes:
        scene.close()
