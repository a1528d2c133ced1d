from functools import partial

from actors.runtime.bus import Bus
from app.cli.tour import tour
from app.desktop.shell import Shell, run_shell


async def test_the_tour_plays_every_scene(no_logged_errors):
    lines = []
    await run_shell(Bus(), partial(Shell.in_sandbox, script=partial(tour, tell=lines.append)), once=True)
    firsts = ["Picked", "Set", "Teleported", "Ran", "Opened", "Walked", "Spoke", "The"]
    assert [line.split()[0] for line in lines] == firsts
    assert all("1 request" in lines[scene] and "0 MoveToState" in lines[scene] for scene in (0, 4))
