"""The messages of the original servers, in real captures."""

from functools import cache

import pytest

from actors.chat.incoming import to_chat_line
from protocol.capture.names import PrivateNames
from protocol.capture.privacy import without_private_parts
from protocol.capture.reader import read_messages
from protocol.codec.display import format_record
from protocol.messages import Unreadable, decode
from protocol.messages.channels import TurbineChat
from protocol.messages.character import ContractTracker
from scripts.message_catalogue import SEEN
from tests.support.outside_data import data_path, fail_unless_slice

ACADEMY = data_path("retail") / "retail-academy.pcap"
BEYOND_THE_LISTED = [path for folder in ("retail", "ace") for path in sorted(data_path(folder).glob("*.pcap*"))]


@cache
def decoded(path):
    return [(each, decode(each.body, each.direction)) for each in read_messages(path, fail_unless_slice)]


@pytest.mark.parametrize("path", BEYOND_THE_LISTED, ids=lambda path: path.stem)
def test_every_message_decodes_to_its_last_byte_and_encodes_back(path):
    assert [message for _, message in decoded(path) if isinstance(message, Unreadable)] == []
    assert [each.packet for each, message in decoded(path) if message.encode() != each.body] == []


def test_the_catalogue_says_which_messages_have_been_seen():
    paths = [*BEYOND_THE_LISTED, *data_path("captures").glob("*.pcap")]
    assert {type(message).__name__ for path in paths for _, message in decoded(path)} == SEEN


def test_a_contract_is_read_apart_from_the_leftover_memory_after_it():
    trackers = [message for _, message in decoded(ACADEMY) if isinstance(message, ContractTracker)]
    assert [(each.contract.id, each.contract.stage, len(each.unused)) for each in trackers] == [
        (186, 1, 12),
        (186, 2, 12),
    ]


def test_every_error_sound_script_and_motion_has_a_name():
    kinds = ("WeenieError", "UseDone", "InventoryServerSaveFailed", "AttackDone", "Sound", "Script", "UpdateMotion")
    texts = {format_record(message) for _, message in decoded(ACADEMY) if type(message).__name__.startswith(kinds)}
    pairs = {tuple(word.strip("{}[],").split("=")[-2:]) for text in texts for word in text.split() if "=" in word}
    named = {value for name, value in pairs if name in ("error", "sound", "script", "stance", "forward", "command")}
    assert len(named) > 30
    assert [value for value in named if not value[0].isalpha()] == []


def test_a_line_in_general_is_named_so_and_is_public_whatever_its_speaker_says():
    names, lines = PrivateNames(), {}
    for each, message in decoded(ACADEMY):
        names.learn(message)
        if isinstance(message, TurbineChat):
            lines[each.packet] = to_chat_line(message, "", names.rooms).channel
            assert without_private_parts(message, set(), str, names.rooms) is message
    assert lines == dict.fromkeys([621, 758, 1679, 1766, 8371], "General")
