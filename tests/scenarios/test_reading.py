"""Books, signs and composed names, in the sandbox."""

import pytest

import acdream
from actors.messages.naming import display_name, is_called
from protocol.messages.objects import GameDescription


async def test_signs_and_books_are_read_whole(no_logged_errors):
    async with acdream.Party(delay=0.1) as party:
        me = await party.join("Ann")
        assert "North: the inn." in (await me.read(await me.find("Signpost"))).text
        assert (await me.read(await me.find("Inn Sign"))).text == "Beds, broth and gossip. Ask for Tirenia."
        guide = await me.read(await me.pick_up(await me.find("Village Guide")))
        assert (len(guide.pages), guide.authors[0]) == (3, "Tirenia")
        assert guide.pages[2].startswith("The portal")
        with pytest.raises(acdream.RefusedError, match="Nothing is written on the Door"):
            await me.read(await me.find("Door"))
        assert [each.title for each in me.readings] == ["Signpost", "Inn Sign", "Village Guide"]


async def test_an_item_is_found_with_or_without_its_material(no_logged_errors):
    async with acdream.Party() as party:
        me = await party.join("Ann")
        await me.use(await me.find("Shopkeeper"))
        await me.buy(me.vendor.ware("iron dagger"))
        dagger = await me.drop(me.carried("Iron Dagger"))
        assert (dagger.name, dagger.display_name) == ("Dagger", "Iron Dagger")
        assert await me.find("IRON DAGGER") == await me.find("Dagger")
        assert (me.query("Gold Dagger"), me.carried("Pyreals").display_name) == ((), "Pyreals")


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"name": "Fire Bow", "material": 60}, "Gold Fire Bow"),
        ({"name": "Ring", "material": 15}, "Black Garnet Ring"),
        ({"name": "Leather Cap", "material": 52}, "Leather Cap"),
        ({"name": "Cloak", "material": 74}, "Mahogany Cloak"),
        ({"name": "Amber", "material": 11}, "Amber"),
        ({"name": "Ring", "material": 999}, "Ring"),
        ({"name": "Bread", "plural_name": "Loaves of Bread", "stack_size": 2}, "Loaves of Bread"),
        ({"name": "Bread", "plural_name": "Loaves of Bread", "stack_size": 1}, "Bread"),
        ({"name": "Torch", "material": 75, "stack_size": 3}, "Oak Torches"),
    ],
)
def test_names_are_composed(fields, shown):
    game = GameDescription(class_id=1, item_type=1, **fields)
    assert display_name(game, game.stack_size or 1) == shown
    assert is_called(game, shown.upper())
    assert is_called(game, game.name)
