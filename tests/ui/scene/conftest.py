import pytest

from tests.ui.scene.studio import Studio


@pytest.fixture(scope="module")
def open_studio(qapp):
    studios = []

    def open_one(*arguments, **options):
        studios.append(Studio(*arguments, **options))
        return studios[-1]

    yield open_one
    for studio in studios:
        studio.close()
