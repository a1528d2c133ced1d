"""How the human frame moves: its stances, gaits, blows and spells."""

from enum import IntEnum

import numpy as np

from app.sandbox.village.art.anatomy import ARMS, AT_EASE, HUMAN, LEGS
from app.sandbox.village.ids import Part
from protocol.enums import PICKUPS, Command
from resources.dat.models import MotionTable
from resources.modelling.paint import Array
from resources.modelling.rig import PITCH, ROLL, SHIFT, TURN, Posture, Repertoire, backward, eased, phases
from resources.modelling.workshop import Workshop

WALK, RUN, SIDESTEP, SPIN = (0.0, 3.12, 0.0), (0.0, 4.0, 0.0), (1.25, 0.0, 0.0), (0.0, 0.0, -1.5)
"""The real human's speeds, in metres and radians a second."""


class Act(IntEnum):
    """Motion commands, by the game's numbers."""

    RELOAD = 0x40000016
    EAT = 0x4000001A
    DRINK = 0x4000001B
    AIM_LEVEL = 0x4000001E
    MAGIC_BLAST = 0x4000002B
    MAGIC_SELF_HEAD = 0x4000002C
    MAGIC_SELF_HEART = 0x4000002D
    CHEER = 0x1300004C
    SANCTUARY = 0x10000057
    SLASH_HIGH = 0x1000005B
    SLASH_MEDIUM = 0x1000005C
    SLASH_LOW = 0x1000005D
    ATTACK_HIGH = 0x10000062
    ATTACK_MEDIUM = 0x10000063
    ATTACK_LOW = 0x10000064
    POWER_UP = 0x1000006F
    BOW_DEEP = 0x1300007D
    WAVE = 0x13000087
    LIFESTONE_RECALL = 0x10000153


def _posture(base: Posture, **angles: tuple[float, ...]) -> Posture:
    return {**base, **{Part[name.upper()]: each for name, each in angles.items()}}


def _crouched(base: Posture, bend: float) -> Posture:
    legs = {"thigh": (0.6 * bend, 0), "shin": (-bend,), "foot": (0.4 * bend,)}
    return _posture(base, **{f"{side}_{part}": each for side in ("left", "right") for part, each in legs.items()})


_BRACED = _posture(
    AT_EASE, left_thigh=(26, 6), left_shin=(-26,), left_foot=(0, -6), right_thigh=(-6, -7, 15), right_shin=(-20,),
    right_foot=(26, 7), chest=(-7, 0, 10), head=(5, 0, -10),
)  # fmt: skip
_FISTS = _posture(
    _BRACED, left_arm=(42, 8, 14), left_forearm=(100,), right_arm=(22, -8, -22), right_forearm=(118,)
)  # fmt: skip
_SWORD = _posture(
    _BRACED, right_arm=(18, -14, -8), right_forearm=(62,), right_hand=(-14,), left_arm=(8, 22), left_forearm=(50,)
)  # fmt: skip
_SHIELD = _posture(_SWORD, left_arm=(42, 10, 55), left_forearm=(55,))
_BOW = _posture(_BRACED, left_arm=(28, 6, 8), left_forearm=(42,), right_arm=(12, -8, -40), right_forearm=(72,))
_MAGIC = _posture(
    _BRACED, right_arm=(28, -12), right_forearm=(58,), right_hand=(-20,), left_arm=(18, 24), left_forearm=(76,)
)  # fmt: skip
_STANCES = {
    Command.NON_COMBAT: AT_EASE,
    Command.HAND_COMBAT: _FISTS,
    Command.SWORD_COMBAT: _SWORD,
    Command.SWORD_SHIELD_COMBAT: _SHIELD,
    Command.BOW_COMBAT: _BOW,
    Command.MAGIC: _MAGIC,
}
_FALLING = _posture(
    AT_EASE, left_arm=(20, 62), right_arm=(10, -66), left_forearm=(35,), right_forearm=(35,), left_thigh=(42, 5),
    left_shin=(-62,), right_thigh=(-4, -5), right_shin=(-32,), left_foot=(-20,), right_foot=(-25,), chest=(-6,),
)  # fmt: skip
_STAGGERED = _posture(_crouched(AT_EASE, 85), chest=(-18,), head=(-25,), left_arm=(25, 20), right_arm=(25, -20))
DEAD: Posture = {
    **_posture(
        {}, hips=(88,), head=(0, 0, 35), left_arm=(-4, 48), right_arm=(-4, -24), left_forearm=(0, 30),
        left_thigh=(14, 9), left_shin=(-26,), right_thigh=(0, -8, 30), left_foot=(-25,), right_foot=(-25,),
    ),
    SHIFT: (0, -0.2),
}  # fmt: skip
_KNEELING = _posture(
    AT_EASE, left_thigh=(85,), left_shin=(-85,), right_thigh=(-4,), right_shin=(-92,), right_foot=(-10,),
    head=(-25,), left_arm=(28, 0, 32), right_arm=(28, 0, -32), left_forearm=(98,), right_forearm=(98,),
)  # fmt: skip
_ARMS_RAISED = _posture(AT_EASE, left_arm=(150, 24), right_arm=(150, -24), head=(16,), chest=(5,))


def _breathing(stance: Posture) -> Array:
    movement = HUMAN.hold(stance, 3.2)
    phase = phases(movement)
    movement[:, Part.CHEST, PITCH] += 1.3 * np.sin(phase)
    movement[:, Part.HEAD, PITCH] -= 1.3 * np.sin(phase)
    movement[:, Part.HEAD, TURN] += 4 * np.sin(phase) ** 3
    for side, arm in ARMS.items():
        movement[:, arm, ROLL] -= side * 1.2 * np.sin(phase)
    return movement


def _upright(stance: Posture, seconds: float) -> Array:
    """The stance's arms, on legs that are free to step."""
    return HUMAN.hold({part: angles for part, angles in stance.items() if Part.CHEST < part < Part.HEAD}, seconds)


def _gait(stance: Posture, seconds: float, stride: float, vigour: float) -> Array:
    """`vigour` is 0 for a walk and 1 for a run."""
    movement = _upright(stance, seconds)
    phase = phases(movement)
    for side, thigh in LEGS.items():
        own = phase + (side > 0) * np.pi
        swing, lift = np.sin(own), np.maximum(np.cos(own + 0.5), 0) ** 1.5
        movement[:, thigh, PITCH] = 6 + 10 * vigour + stride * swing + 10 * lift
        movement[:, thigh + 1, PITCH] = -10 - 12 * vigour - (52 + 38 * vigour) * lift
        movement[:, thigh + 2, PITCH] = 4 + 6 * swing - 14 * lift
        movement[:, thigh + 3, PITCH] = 22 * np.maximum(-swing, 0)
        arm, freedom = ARMS[side], 1.0 if stance is AT_EASE else 0.2
        movement[:, arm, PITCH] -= freedom * (4 * vigour + stride * swing)
        movement[:, arm + 1, PITCH] += freedom * (12 + 52 * vigour - 12 * swing)
    movement[:, Part.HIPS, PITCH], movement[:, Part.HIPS, TURN] = -2 - 6 * vigour, 6 * np.sin(phase)
    movement[:, Part.CHEST, PITCH], movement[:, Part.CHEST, TURN] = -2 - 4 * vigour, -13 * np.sin(phase)
    movement[:, Part.HEAD, PITCH], movement[:, Part.HEAD, TURN] = 3 + 7 * vigour, 7 * np.sin(phase)
    movement[:, SHIFT, 2] = (0.03 + 0.09 * vigour) * np.sin(phase) ** 2
    return movement


def _shuffle(stance: Posture, spread: float) -> Array:
    movement = _upright(stance, 0.7)
    phase = phases(movement)
    for side, thigh in LEGS.items():
        lift = np.maximum(side * np.sin(phase), 0)
        movement[:, thigh : thigh + 3, PITCH] = lift[:, None] * (20, -40, 16)
        movement[:, thigh, ROLL] = -side * (2 + spread * (1 - np.cos(phase)))
        movement[:, thigh + 2, ROLL] = -movement[:, thigh, ROLL]
    return movement


def _add_stance(moves: Repertoire, style: int, stance: Posture) -> None:
    cycles = {
        Command.READY: (_breathing(stance), None),
        Command.WALK_FORWARD: (_gait(stance, 0.8, 30, 0.15), WALK),
        Command.RUN_FORWARD: (_gait(stance, 0.8, 40, 1), RUN),
        Command.FALLING: (HUMAN.hold(_FALLING), None),
    }
    for index, (command, (movement, velocity)) in enumerate(cycles.items()):
        moves.cycle(style, command, moves.clip(movement), velocity)
        for earlier, (start, _) in list(cycles.items())[:index]:
            moves.links(style, earlier, command, moves.clip(eased(start[0], movement[0], 0.14)))
    moves.modifier(style, Command.TURN_RIGHT, moves.clip(_shuffle(stance, 0)), None, SPIN)
    moves.modifier(style, Command.SIDESTEP_RIGHT, moves.clip(_shuffle(stance, 8)), SIDESTEP, None)
    moves.state(style, Command.DEAD, moves.clip(HUMAN.through(stance, (0.4, _STAGGERED), (0.55, DEAD))))
    stooping = _posture(
        stance, hips=(-40,), chest=(-35,), head=(30,), right_arm=(88, -4), right_forearm=(6,), left_arm=(40, 15),
        left_thigh=(115, 6), left_shin=(-105,), left_foot=(30,), right_thigh=(85, -6), right_shin=(-115,),
        right_foot=(35,), right_toes=(35,),
    )  # fmt: skip
    stoop = moves.clip(HUMAN.through(stance, (0.45, stooping)))
    for command in PICKUPS:
        moves.state(style, command, stoop)
    sip = moves.clip(
        HUMAN.through(stance, (0.5, _posture(stance, left_arm=(62, 0, 38), left_forearm=(122,), head=(20,))))
    )
    for act in (Act.EAT, Act.DRINK):
        moves.state(style, act, sip)
    if style != Command.NON_COMBAT:
        draw = moves.clip(HUMAN.through(AT_EASE, (0.35, stance)))
        moves.link(Command.NON_COMBAT, Command.READY, style, draw)
        moves.link(style, Command.READY, Command.NON_COMBAT, backward(draw))


def _add_action(moves: Repertoire, style: Command, act: Act, *stages: tuple[float, Posture]) -> None:
    """From the stance, through the stages, and back."""
    stance = _STANCES[style]
    moves.link(style, Command.READY, act, moves.clip(HUMAN.through(stance, *stages, (0.35, stance))))


def _add_emotes(moves: Repertoire) -> None:
    style = Command.NON_COMBAT
    out, back = (_posture(AT_EASE, right_arm=(0, -105), right_forearm=(0, -bend), head=(0, 5)) for bend in (35, 85))
    _add_action(moves, style, Act.WAVE, (0.35, out), *[(0.2, back), (0.2, out)] * 2)
    _add_action(moves, style, Act.CHEER, (0.3, _ARMS_RAISED), (0.5, _ARMS_RAISED))
    bowing = _posture(AT_EASE, chest=(-55,), head=(-10,), right_arm=(40, 0, -70), right_forearm=(80,))
    _add_action(moves, style, Act.BOW_DEEP, (0.5, bowing), (0.4, bowing))
    _add_action(moves, style, Act.SANCTUARY, (0.6, _KNEELING), (1.2, _KNEELING))
    _add_action(moves, style, Act.LIFESTONE_RECALL, (0.6, _KNEELING), (0.8, _KNEELING), (0.8, _ARMS_RAISED))


def _add_blows(moves: Repertoire) -> None:
    for level, aim in enumerate((20, 0, -25)):
        lean = min(aim, 0) * 0.6 - 10
        drawn = _posture(_FISTS, chest=(-4, 0, 32), head=(4, 0, -30), right_arm=(-15, -20), right_forearm=(115,))
        punch = _posture(_FISTS, chest=(lean, 0, -28), head=(8, 0, 26), right_arm=(92 + aim, 0, 20), right_forearm=(6,))
        _add_action(
            moves, Command.HAND_COMBAT, Act(Act.ATTACK_HIGH + level), (0.25, drawn), (0.14, punch), (0.1, punch)
        )
        for style in (Command.SWORD_COMBAT, Command.SWORD_SHIELD_COMBAT):
            stance = _STANCES[style]
            raised = _posture(stance, chest=(4, 0, 38), head=(0, 0, -34), right_arm=(125 + aim, -30, 30))
            cut = _posture(
                stance, chest=(lean, 0, -30), head=(8, 0, 28), right_arm=(62 + aim, 0, -5), right_forearm=(10,),
                right_hand=(-50,),
            )  # fmt: skip
            _add_action(moves, style, Act(Act.SLASH_HIGH + level), (0.3, raised), (0.17, cut), (0.1, cut))


def _add_shots_and_spells(moves: Repertoire) -> None:
    aiming = _posture(
        _BOW, chest=(0, 0, 55), head=(0, 0, -52), left_arm=(88, 0, -52), left_forearm=(2,), right_arm=(90, 0, 35),
        right_forearm=(0, 148),
    )  # fmt: skip
    reaching = _posture(_BOW, right_arm=(150, -15), right_forearm=(110,))
    blast = _posture(
        _MAGIC, chest=(-12, 0, -15), head=(10, 0, 15), right_arm=(95, 0, 12), right_forearm=(5,), right_hand=(-60,),
        left_arm=(-25, 25),
    )  # fmt: skip
    heart = _posture(_MAGIC, head=(-18,), left_arm=(30, 0, 55), left_forearm=(105,), right_arm=(70, -25))
    gathering = _posture(_MAGIC, left_arm=(55, 50), right_arm=(55, -50), chest=(6,))
    for style, act, stages in (
        (Command.BOW_COMBAT, Act.AIM_LEVEL, [(0.4, aiming)]),
        (Command.BOW_COMBAT, Act.RELOAD, [(0.3, reaching)]),
        (Command.MAGIC, Act.MAGIC_BLAST, [(0.35, gathering), (0.2, blast)]),
        (Command.MAGIC, Act.MAGIC_SELF_HEART, [(0.3, gathering), (0.3, heart)]),
        (Command.MAGIC, Act.MAGIC_SELF_HEAD, [(0.3, gathering), (0.3, _ARMS_RAISED)]),
    ):
        moves.state(style, act, moves.clip(HUMAN.through(_STANCES[style], *stages)))
    _add_action(moves, Command.MAGIC, Act.POWER_UP, (0.35, gathering))


def human_motions(shop: Workshop) -> MotionTable:
    moves = Repertoire(HUMAN, shop.animation)
    for style, stance in _STANCES.items():
        _add_stance(moves, style, stance)
    _add_emotes(moves)
    _add_blows(moves)
    _add_shots_and_spells(moves)
    return moves.table()
