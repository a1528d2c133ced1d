"""What we carry and what we send, against the original client's traffic with ACE."""

import asyncio
import json

import pytest

from actors.items.examining import describe
from actors.messages.appraisals import Examine
from actors.messages.items import Equip, Give, Put, Use
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.session import Phase, PhaseChanged
from actors.requests.action_queue import MAX_RECOVERY
from app.capture.reading import read_capture
from app.client import Client
from protocol.messages.appraisal import IdentifyObject, IdentifyObjectResponse
from protocol.messages.items import GetAndWieldItem, GiveObjectRequest, PutItemInContainer, UseItem
from protocol.messages.objects import PlayerCreate
from tests.actors.rig import create, running_rig
from tests.support.outside_data import data_path
from tests.support.replaying import replaying

ACADEMY = data_path("captures") / "academy-door-pickup-teleport.pcap"
ARMOR = data_path("captures") / "equip-and-appraise.pcap"
INTENTS = {UseItem: Use, PutItemInContainer: Put, GetAndWieldItem: Equip, IdentifyObject: Examine}
pytestmark = pytest.mark.usefixtures("no_logged_errors")


def readings(capture):
    """Returns the independent decoder's readings of a capture."""
    return [json.loads(line) for line in capture.with_suffix(".expected.jsonl").read_text().splitlines()]


def implied(lines):
    """The main pack's items and its packs, each in order, and the slots of what is worn."""
    rows, worn = {False: [], True: []}, {}
    described = [line["fields"] for line in lines if line.get("type") == "Item_CreateObject"]
    packs = {each["guid"] for each in described if each["item_type"] == 0x200 or each["description_flags"] & 0x800000}
    for kind, fields in ((line.get("type"), line["fields"]) for line in lines):
        if kind == "Login_PlayerDescription":
            worn = dict(fields["equipped"])
            for guid in fields["inventory"]:
                rows[guid in packs].append(guid)
        elif kind in ("Item_ServerSaysContainId", "Item_WearItem", "Item_ServerSaysRemove"):
            rows = {key: [guid for guid in row if guid != fields["guid"]] for key, row in rows.items()}
            worn.pop(fields["guid"], None)
            if kind == "Item_WearItem":
                worn[fields["guid"]] = fields["slot"]
            elif kind == "Item_ServerSaysContainId" and fields["container"] == fields["recipient"]:
                rows[bool(fields["container_type"])].insert(fields["slot_index"], fields["guid"])
    return rows[False], rows[True], worn


@pytest.mark.parametrize(("capture", "moments"), [(ACADEMY, (30, 60, 76)), (ARMOR, (20, 50))], ids=("academy", "armor"))
async def test_a_replay_leaves_the_pack_and_the_equipment_that_the_messages_imply(capture, moments):
    lines = readings(capture)
    async with replaying(capture) as connection:
        me = Client(connection)
        for moment in moments:
            await asyncio.sleep(moment - asyncio.get_running_loop().time())
            items, packs, worn = implied([line for line in lines if line["time"] <= moment])
            assert len(items) + len(worn) >= 10
            assert [item.guid for item in me.packs[0].items] == items
            assert [pack.guid for pack in me.packs[0].packs] == packs
            assert {item.guid: item.wielded_location for item in me.equipment} == worn
        if capture is ACADEMY:
            assert (me.coins, [pack.name for pack in me.packs]) == (10_000, ["Main Pack", "Sack"])


async def test_asked_the_same_things_we_send_the_original_clients_bytes_and_accept_aces_answers():
    theirs = []
    async with running_rig() as rig:
        for record in read_capture(ACADEMY):
            message, kind = record.message, type(record.message)
            if record.direction == "s2c":
                await rig.tell(message, *[PhaseChanged(phase=Phase.IN_WORLD)] * (kind is PlayerCreate), wait=0.01)
            elif kind in (*INTENTS, GiveObjectRequest):
                theirs.append(message)
                aim = {"target": message.target} if kind is GiveObjectRequest else {}
                await asyncio.sleep(MAX_RECOVERY)
                await rig.tell(INTENTS.get(kind, Give)(guid=message.guid, **aim))
    ours = [each for each in rig.sent if type(each) in (*INTENTS, GiveObjectRequest)]
    assert {type(each) for each in theirs} == {*INTENTS, GiveObjectRequest}
    assert [each.encode() for each in ours] == [each.replace(sequence=0).encode() for each in theirs]
    assert [each.outcome for each in rig.seen[RequestFinished]] == [Outcome.ANSWERED] * len(theirs)


def test_real_armor_is_put_into_words():
    replies = [each.message for each in read_capture(ARMOR) if isinstance(each.message, IdentifyObjectResponse)]
    listed = [line["fields"] for line in readings(ARMOR) if line.get("type") == "Item_SetAppraiseInfo"]
    assert len(replies) == len(listed) > 10
    for reply, fields in zip(replies, listed, strict=True):
        facts, numbers = dict(describe(create(1).game, reply).facts), fields["int_properties"]
        for heading, key in (("Value", "19"), ("Burden", "5"), ("Armor level", "28")):
            assert facts.get(heading) == (f"{numbers[key]:,}" if key in numbers else None)
