"""`acdream explain`: prints what the player asked for in a capture, and what went wrong."""

import json
from typing import Annotated

import typer

from app.cli.capture_commands import CaptureFile
from app.cli.play_commands import DatDir
from app.terminal import printable, warn


def explain(
    file: CaptureFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object to a line.")] = False,
    only_problems: Annotated[bool, typer.Option("--problems", help="Leave out what went well.")] = False,
    dat_dir: DatDir = None,
) -> None:
    """Print each action in a capture, how it ended, and every problem."""
    import asyncio

    from app.capture.explaining import explain_capture, row_as_text
    from app.game_data import choose_game_data

    printed = 0
    for explanation in explain_capture(file, warn, asyncio.run(choose_game_data(dat_dir))):
        for row in explanation.rows:
            if only_problems and not row.problem:
                continue
            printed += 1
            if as_json:
                fields = row.as_json()
                fields["connection"] = explanation.connection
                for step in fields["steps"]:
                    step["packet"] = explanation.messages[step["number"]].packet
                print(json.dumps(fields))
            else:
                print(printable(explanation.label + row_as_text(row)))
    if not printed:
        warn(f"{file} shows no {'problem' if only_problems else 'action and no problem'}.")
