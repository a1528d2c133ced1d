import acdream
from tests.support.creating import create_with_every_choice


async def test_the_sandbox_checks_and_honours_every_choice(no_logged_errors):
    async with acdream.Sandbox() as world:
        await create_with_every_choice(str(world.address), "ann", "secret", "Ann")
