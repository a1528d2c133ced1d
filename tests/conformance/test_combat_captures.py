"""What real captures leave on the sheet and in the chat, by the independent decoder's readings."""

import hashlib
import json

import pytest

from actors.messages.combat import Attack, HealthMeasured
from actors.messages.interaction import Select
from app.client import Client
from protocol.enums import AttackHeight, ChatType
from protocol.messages.combat import QueryHealth, TargetedMeleeAttack
from protocol.messages.objects import DeleteObject
from protocol.messages.properties import PrivateUpdatePropertyInt
from tests.actors.rig import creature, running_rig
from tests.conformance.test_replay import CAPTURES, until
from tests.support.replaying import replaying

pytestmark = pytest.mark.usefixtures("no_logged_errors")


def expected(name, *kinds):
    lines = map(json.loads, (CAPTURES / f"{name}.expected.jsonl").read_text().splitlines())
    return [line for line in lines if not kinds or line.get("type") in kinds]


def last_vitals(name):
    updates = [line["fields"] for line in expected(name, "Qualities_PrivateUpdateAttribute2ndLevel")]
    return {update["key"]: update["value"] for update in updates}


async def test_a_flood_of_enchantments_with_a_lost_packet():
    name, left = "equip-and-appraise", {}
    events = expected(name, "Magic_UpdateEnchantment", "Magic_DispelEnchantment")
    for fields in sorted((line["fields"] for line in events), key=lambda fields: fields["order_sequence"]):
        left[fields["spell"], fields["layer"]] = fields.get("stat_mod_value")
    async with replaying(CAPTURES / f"{name}.pcap") as connection:
        me = Client(connection)
        await until(expected(name)[-1]["time"] + 1)
        on_us = {(each.spell, each.layer): each.value for each in me.character.enchantments}
        assert on_us == {place: value for place, value in left.items() if value is not None} != {}
        assert me.vitals.health.current == last_vitals(name)[2]
        notices = [line["fields"]["text"] for line in expected(name, "Communication_TextboxString")]
        assert sorted(line.text for line in me.chat) == sorted(notices) != []


async def test_a_melee_kill():
    name = "slice-melee-kill"
    async with replaying(CAPTURES / f"{name}.pcap") as connection:
        me = Client(connection)
        with me.watching(HealthMeasured) as measured:
            await until(105)
        reported = expected(name, "Combat_QueryHealthResponse")
        assert [each.fraction for each in measured] == [line["fields"]["health"] for line in reported]
        assert (me.vitals.stamina.current, me.character.total_experience) == (last_vitals(name)[4], 11830)
        (kill,) = expected(name, "Combat_HandleVictimNotificationEventOther")
        assert [(line.text, line.chat_type) for line in me.chat] == [
            ("The Chicken evades you.", ChatType.COMBAT_SELF),
            ("You hit The Chicken for 1 bludgeoning damage.", ChatType.COMBAT_SELF),
            ("The Chicken evades you.", ChatType.COMBAT_SELF),
            (kill["fields"]["text"], ChatType.BROADCAST),
        ]


async def test_a_new_character_in_the_academy():
    name = "academy-door-pickup-teleport"
    (description,) = expected(name, "Login_PlayerDescription")
    fields = description["fields"]
    async with replaying(CAPTURES / f"{name}.pcap") as connection:
        me = Client(connection)
        await until(description["time"] + 0.1)
        sheet = me.character
        assert {stat.name.lower(): [stat.value, stat.ranks] for stat in sheet.attributes} == fields["attributes"]
        assert list(sheet.vitals) == [(whole, whole) for whole in fields["vitals"].values()]
        assert (len(sheet.skills), len(sheet.spells)) == (fields["skill_count"], fields["spell_count"])
        assert (sheet.level, sheet.burden) == (fields["int_properties"]["25"], fields["int_properties"]["5"])
        await until(76)
        assert {2 * place + 2: vital.current for place, vital in enumerate(me.vitals)} == last_vitals(name)
        earned = {
            line["fields"]["key"]: line["fields"]["value"] for line in expected(name, "Qualities_PrivateUpdateInt64")
        }
        assert (me.character.total_experience, me.character.unassigned_experience) == (earned[1], earned[2])


async def test_we_attack_and_stop_asking_in_the_original_clients_bytes():
    attack, *_, query = expected("slice-melee-kill", "Combat_TargetedMeleeAttack", "Combat_QueryHealth")
    chicken = attack["fields"]["guid"]
    async with running_rig() as rig:
        await rig.enter()
        await rig.tell(creature(chicken, 50, 51), PrivateUpdatePropertyInt(key=40, value=2))
        await rig.tell(Select(guid=chicken), Attack(target=chicken, height=AttackHeight.LOW, power=1))
        await rig.tell(DeleteObject(guid=chicken, instance_stamp=0), wait=31)
    for line, ours in ((attack, rig.sent_of(TargetedMeleeAttack)[0]), (query, rig.sent_of(QueryHealth)[-1])):
        body = ours.replace(sequence=line["fields"]["order_sequence"]).encode()
        assert hashlib.sha1(body, usedforsecurity=False).hexdigest() == line["sha1"]
