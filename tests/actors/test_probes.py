import asyncio
import re

import pytest

from actors.messages.movement import CollisionResolved, HoldKeys
from actors.messages.probes import ProbeLine, ProbesListed, SwitchProbe
from actors.messages.session import Traffic
from actors.probes import PROBES
from physics.motion.locomotion import Keys
from protocol.messages.chat import WeenieError
from protocol.messages.items import InventoryServerSaveFailed, UseItem
from protocol.messages.movement import Interpreted, MoveParameters, MoveToObject, VectorUpdate
from tests.actors.rig import ME, creature, motion, position, running_rig


def lines(rig):
    return [line.text for line in rig.seen[ProbeLine]]


def switched_on(rig):
    return [probe.name for probe in rig.seen[ProbesListed][-1].probes if probe.on]


@pytest.mark.parametrize("name", [name for name, probe in PROBES.items() if probe.variable])
async def test_each_has_a_variable_that_is_on_at_1(monkeypatch, name):
    for each, probe in PROBES.items():
        monkeypatch.setenv(probe.variable or "UNUSED", "1" if each == name else "0")
    async with running_rig() as rig:
        await rig.tell()
    assert switched_on(rig) == [name]


async def test_one_switches_while_running_and_nothing_is_built_for_it_when_off(rig):
    await rig.tell(HoldKeys(keys=Keys(forward=1)), wait=0.51)
    await rig.tell(SwitchProbe(name="resolve", on=True), wait=0.1)
    assert (switched_on(rig), len(lines(rig))) == (["resolve"], 3)
    assert re.fullmatch(r"\[resolve\] in=\(50.00,5\S+\) out=\S+ cell=0xA9B40013 hit=none grounded=True", lines(rig)[0])
    await rig.tell(SwitchProbe(name="resolve", on=False), wait=1)
    assert (switched_on(rig), len(lines(rig))) == ([], 3)
    assert len(rig.bus._listeners[CollisionResolved]) == 1  # the rig's own


async def test_autowalk_lines(rig):
    await rig.tell(SwitchProbe(name="autowalk", on=True))
    walk = MoveToObject(
        target=9, cell=0xA9B40021, origin=(111.34, 5.96, 94.01), parameters=MoveParameters(distance_to_object=0.5)
    )
    for message in (
        UseItem(guid=9, sequence=4),
        motion(ME, walk, 1),
        motion(9, walk, 1),
        position(ME, 112.32, 9.36, 1),
        VectorUpdate(guid=ME, velocity=(0, 1, 2), instance_stamp=0, vector_stamp=1),
        WeenieError(error=0x1D),
        InventoryServerSaveFailed(guid=9, error=0x36),
    ):
        rig.bus.publish(Traffic(direction=message.direction, body=message.encode(), message=message))
    await rig.tell(motion(ME, walk, 1), wait=0.001)
    await rig.tell(HoldKeys(keys=Keys(turn=1)))
    assert [re.sub(r" own=\(50.00,50.00,94.00\) t=0\.24\d$", "", line) for line in lines(rig)] == [
        "[use] guid=0x00000009 seq=4",
        "[autowalk-out] op=UseItem target=0x00000009 seq=4",
        "[autowalk-mt] mt=0x06 isMoveTo=True moveTowards=True path=cell=0xA9B40021,xyz=(111.34,5.96,94.01),"
        "minDist=0.00,objDist=0.50 mtSpd=1.00 mtRun=0.00 autonomous=0",
        "[autowalk-up] pos=(112.32, 9.36, 94.00) cell=0xA9B40013 teleportSeq=0 forceSeq=0",
        "[autowalk-vu] velocity=(0.00,1.00,2.00) omega=(0.00,0.00,0.00)",
        "[autowalk-error] WeenieError error=0x001D",
        "[autowalk-error] InventoryServerSaveFailed guid=0x00000009 error=0x0036",
        "[autowalk] begin order=walk target=0x00000000 run=True",
        "[autowalk] end order=walk reason=user-input",
    ]


async def test_cell_motion_and_cycle_lines(rig):
    await rig.tell(creature(9, 1, 1), *(SwitchProbe(name=name, on=True) for name in ("cell", "motion", "cycles")))
    await rig.tell(
        motion(9, Interpreted(forward=7, forward_speed=2), 1), position(ME, 5, 23.9, 1, cell=0xA9B40001, force=1)
    )
    await rig.tell(HoldKeys(keys=Keys(forward=1)))
    await asyncio.sleep(0.1)
    assert lines(rig) == [
        "[motion] guid=0x00000009 stance=0x003D mt=0x00 isMoveTo=False cmd=0x0007 speed=2.00",
        "[UPCYCLE] guid=0x00000009 0x0003 -> 0x0007 speed=8.00",
        "[cell-transit] 0xA9B40013 -> 0xA9B40001 pos=(5.00,23.90,94.00) reason=forced",
        "[cell-transit] 0xA9B40001 -> 0xA9B40002 pos=(5.00,24.03,94.00) reason=step",
    ]
