"""A character for which everything is chosen, on the sandbox or on a server that has the village's table."""

from ast import literal_eval

from pydantic import SecretStr

from actors.messages import lobby, shell
from actors.messages.session import Phase
from app.sandbox.village import village_folder
from protocol.enums import SkillId, Training
from protocol.messages.login import Looks
from resources.library import open_library
from resources.tables.creation import char_gen_of, portrait_of
from tests.support.headless_shell import running_shell

LOOKS = Looks(
    eyes=2, hair_style=1, hair_color=3, eye_color=2, shirt_style=2, shirt_color=4, trousers_style=2, trousers_color=8,
    skin_shade=0.9,
)  # fmt: skip
ATTRIBUTES = lobby.Attributes(20, 45, 75, 35, 95, 60)
CHOSEN = {
    SkillId.WAR_MAGIC: Training.SPECIALIZED,
    SkillId.LIFE_MAGIC: Training.SPECIALIZED,
    SkillId.LOCKPICK: Training.TRAINED,
    SkillId.FINESSE_WEAPONS: Training.TRAINED,
}
"""These cost a Sho 51 of the 52 credits, and anyone else 54."""
_REPORT = """own = me.entity(me.guid).appearance
(
    sorted(set((each.palette, each.offset) for each in own.sub_palettes)),
    [{each.part: each.model for each in own.parts}[part] for part in (0, 9, 16)],
    next(each.new for each in own.textures if each.new != each.old),
    {each.name: each.base for each in me.character.attributes},
    [int(each.training) for each in me.character.skills if each.name in ("Cooking", "Lockpick", "War Magic")],
    round(me.pose.x % 192), round(me.pose.y % 192),
)"""


async def create_with_every_choice(address, account, password, name):
    request = lobby.CreateCharacter(
        name=name,
        heritage=lobby.Heritage.SHO,
        gender=lobby.Gender.FEMALE,
        profession=lobby.Profession(ATTRIBUTES),
        skills=dict.fromkeys(SkillId, Training.UNTRAINED) | CHOSEN,
        looks=LOOKS,
        template=3,
        start_area=1,
    )
    async with running_shell() as window:
        await window.ask(
            shell.Connect(address=address, account=account, password=SecretStr(password)), lobby.CharactersListed
        )
        too_dear = request.model_copy(update={"heritage": lobby.Heritage.ALUVIAN})
        assert "attributes or skills" in (await window.ask(too_dear, lobby.CharactersListed)).refusal
        listed = await window.ask(request, lobby.CharactersListed)
        assert listed.refusal == ""
        await window.ask(lobby.EnterAs(guid=listed.characters[-1].guid), Phase.IN_WORLD)
        report = await window.run_code(_REPORT)
    assert not report.is_error, report.text
    dyes, parts, face, attributes, training, *place = literal_eval(report.text)

    library = open_library(village_folder())
    previewed = portrait_of(library, char_gen_of(library).heritages[3].bodies[2], LOOKS).appearance
    assert dyes == sorted((each.palette, each.offset) for each in previewed.sub_palettes)
    assert parts == [each.model for each in sorted(previewed.parts, key=lambda each: each.part)]
    assert face == previewed.textures[-1].new
    assert attributes == {key.strip("_").capitalize(): value for key, value in ATTRIBUTES._asdict().items()}
    assert (sorted(training), place) == ([1, 2, 3], [120, 24])
