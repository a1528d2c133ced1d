"""Stand-ins for people and beasts."""

import math
from collections.abc import Iterator, Sequence

from ui.scene.assets.stand_ins.rigs import Clip, Figure, Joint, Movement, Turn, rig
from ui.scene.assets.stand_ins.shapes import Color, Form, Piece

_SKIN = (234, 184, 146)
_EYE = (36, 30, 34)
_LEATHER = (92, 62, 42)
_CLOTH = (255, 255, 255)
_DARK_CLOTH = (176, 176, 176)
_LINEN = (238, 230, 210)
_BRASS = (226, 184, 84)
_SIDES = (("left", -1), ("right", 1))


def adventurer() -> Figure:
    """In a tunic, with a pack and a bedroll."""
    kit = [
        Piece(Form.BOX, (0, -0.2, 1.27), (0.29, 0.16, 0.33), (146, 102, 60)),
        Piece(Form.BOX, (0, -0.21, 1.37), (0.31, 0.18, 0.14), _LEATHER),
        Piece(Form.BOX, (0, -0.3, 1.29), (0.05, 0.02, 0.06), _BRASS),
        Piece(Form.CYLINDER, (0, -0.2, 1.06), (0.13, 0.13, 0.42), _LINEN, roll=90),
    ]
    skirt = Piece(Form.TAPER, (0, 0, 0.9), (0.48, 0.38, 0.32), _CLOTH)
    return _person((104, 64, 36), kit, [], Joint("hips", None, (0, 0, 0.95), dyed=[skirt]))


def villager() -> Figure:
    """In a long smock and an apron."""
    hair = (176, 92, 44)
    bib = Piece(Form.BOX, (0, 0.125, 1.24), (0.2, 0.03, 0.28), _LINEN, pitch=-5)
    bun = Piece(Form.BALL, (0, -0.13, 1.78), (0.15, 0.15, 0.15), hair)
    apron = Piece(Form.BOX, (0, 0.2, 0.76), (0.28, 0.04, 0.56), _LINEN, pitch=7)
    skirt = Piece(Form.TAPER, (0, 0, 0.68), (0.58, 0.46, 0.76), _CLOTH)
    return _person(hair, [bib], [bun], Joint("hips", None, (0, 0, 0.95), [apron], [skirt]))


def _person(hair: Color, on_chest: Sequence[Piece], on_head: Sequence[Piece], hips: Joint) -> Figure:
    chest = [
        Piece(Form.CYLINDER, (0, 0, 1.07), (0.37, 0.3, 0.07), _LEATHER),
        Piece(Form.TAPER, (0, 0, 1.53), (0.13, 0.13, 0.1), _SKIN),
        Piece(Form.BALL, (0, 0.01, 1.67), (0.26, 0.27, 0.3), _SKIN),
        Piece(Form.BALL, (0, -0.03, 1.71), (0.29, 0.29, 0.28), hair),
        Piece(Form.SPIKE, (0, 0.135, 1.65), (0.05, 0.05, 0.06), _SKIN),
        *(Piece(Form.BOX, (side * 0.052, 0.122, 1.685), (0.028, 0.02, 0.036), _EYE) for _, side in _SIDES),
        *on_chest,
        *on_head,
    ]
    shirt = [
        Piece(Form.TAPER, (0, 0, 1.25), (0.45, 0.3, 0.38), _CLOTH, roll=180),
        Piece(Form.BALL, (0, 0, 1.43), (0.58, 0.3, 0.2), _DARK_CLOTH),
    ]
    joints = [hips, Joint("chest", "hips", (0, 0, 1.02), chest, shirt), *_limbs()]
    return rig(
        joints,
        {
            Clip.IDLE: _stance(arms=2, elbows=10),
            Clip.WALK: _gait(stride=28, knees=42, elbows=18, lean=3, bounce=0.03),
            Clip.RUN: _gait(stride=46, knees=88, elbows=80, lean=13, bounce=0.07),
            Clip.SHUFFLE: _gait(stride=9, knees=34, elbows=14, lean=0, bounce=0.01),
            Clip.FALL: _stance(thighs=40, knees=70, arms=25, elbows=35, spread=55, lean=8),
            Clip.BEND: _stance(thighs=62, knees=92, arms=72, elbows=10, lean=62, sink=0.29),
            Clip.SIT: _stance(thighs=105, knees=35, arms=25, elbows=40, lean=6, sink=0.8),
            Clip.LIE: lambda _: {"hips": Turn(pitch=90, lift=-0.78)},
        },
    )


def _limbs() -> Iterator[Joint]:
    for name, side in _SIDES:
        arm, leg = side * 0.265, side * 0.1
        sleeve = Piece(Form.TAPER, (arm, 0, 1.28), (0.15, 0.15, 0.32), _CLOTH, roll=180)
        forearm = Piece(Form.TAPER, (arm, 0, 1.03), (0.11, 0.11, 0.26), _LINEN, roll=180)
        hand = Piece(Form.GEM, (arm, 0, 0.86), (0.1, 0.11, 0.15), _SKIN)
        thigh = Piece(Form.TAPER, (leg, 0, 0.69), (0.2, 0.21, 0.48), (74, 70, 78), roll=180)
        boot = Piece(Form.TAPER, (leg, 0, 0.28), (0.17, 0.18, 0.44), _LEATHER, roll=180)
        foot = Piece(Form.BOX, (leg, 0.045, 0.06), (0.125, 0.26, 0.11), _LEATHER)
        yield Joint(f"{name} arm", "chest", (arm, 0, 1.42), dyed=[sleeve])
        yield Joint(f"{name} elbow", f"{name} arm", (arm, 0, 1.14), [forearm, hand])
        yield Joint(f"{name} leg", "hips", (leg, 0, 0.92), [thigh])
        yield Joint(f"{name} knee", f"{name} leg", (leg, 0, 0.49), [boot, foot])


def _stance(
    *,
    arms: float,
    elbows: float,
    thighs: float = 0,
    knees: float = 0,
    spread: float = 5,
    lean: float = 0,
    sink: float = 0,
) -> Movement:
    pose = {"hips": Turn(lift=-sink), "chest": Turn(-lean)}
    for name, side in _SIDES:
        pose |= {f"{name} arm": Turn(arms, roll=-side * spread), f"{name} elbow": Turn(elbows)}
        pose |= {f"{name} leg": Turn(thighs), f"{name} knee": Turn(-knees)}
    return lambda _: pose


def _gait(*, stride: float, knees: float, elbows: float, lean: float, bounce: float) -> Movement:
    def at(phase: float) -> dict[str, Turn]:
        swing, passing = math.sin(math.tau * phase), math.cos(math.tau * phase)
        pose = {"hips": Turn(lift=bounce * (abs(passing) - 1)), "chest": Turn(-lean, swing * stride / 5)}
        for name, side in _SIDES:
            pose[f"{name} leg"] = Turn(side * swing * stride + knees / 6)
            pose[f"{name} knee"] = Turn(-knees * max(0.12, side * passing))
            pose[f"{name} arm"] = Turn(-side * swing * stride, roll=-side * 6)
            pose[f"{name} elbow"] = Turn(elbows)
        return pose

    return at


def beast() -> Figure:
    """Something between a boar and a ram."""
    horn, hoof = (236, 224, 196), (54, 44, 40)
    body = [
        Piece(Form.LUMP, (0, -0.12, 0.66), (0.66, 1.05, 0.6), _CLOTH),
        Piece(Form.LUMP, (0, 0.2, 0.76), (0.78, 0.72, 0.78), _DARK_CLOTH),
        Piece(Form.SPIKE, (0, -0.7, 0.78), (0.12, 0.12, 0.34), _DARK_CLOTH, pitch=55),
    ]
    spines = [Piece(Form.SPIKE, (0, y, 1.14 + y * 0.45), (0.1, 0.2, 0.24), hoof, pitch=25) for y in (-0.3, -0.1, 0.1)]
    face = [Piece(Form.BALL, (0, 0.88, 0.68), (0.24, 0.2, 0.19), (206, 150, 134))]
    for _, side in _SIDES:
        face.append(Piece(Form.CONE, (side * 0.22, 0.6, 1.08), (0.12, 0.12, 0.38), horn, pitch=-15, roll=side * 30))
        face.append(Piece(Form.SPIKE, (side * 0.14, 0.88, 0.72), (0.07, 0.07, 0.2), horn, roll=side * 20))
        face.append(Piece(Form.GEM, (side * 0.13, 0.79, 0.86), (0.07, 0.07, 0.08), (255, 214, 90), glow=1))
    skull = Piece(Form.LUMP, (0, 0.62, 0.78), (0.46, 0.56, 0.46), _CLOTH)
    joints = [Joint("body", None, (0, 0, 0.6), spines, body), Joint("head", "body", (0, 0.4, 0.8), face, [skull])]
    legs = {f"{name} {end}": (side, y) for name, side in _SIDES for end, y in (("fore", 0.28), ("hind", -0.38))}
    for name, (side, y) in legs.items():
        foot = Piece(Form.BOX, (side * 0.2, y + 0.01, 0.05), (0.14, 0.16, 0.1), hoof)
        leg = Piece(Form.TAPER, (side * 0.2, y, 0.34), (0.2, 0.22, 0.52), _DARK_CLOTH, roll=180)
        joints.append(Joint(name, "body", (side * 0.2, y, 0.55), [foot], [leg]))

    def trot(stride: float) -> Movement:
        def at(phase: float) -> dict[str, Turn]:
            swing = stride * math.sin(math.tau * phase)
            pose = {name: Turn(math.copysign(1, side * y) * swing) for name, (side, y) in legs.items()}
            return pose | {"head": Turn(-abs(swing) / 5), "body": Turn(roll=swing / 12)}

        return at

    return rig(
        joints,
        {
            Clip.WALK: trot(26),
            Clip.RUN: trot(44),
            Clip.SHUFFLE: trot(12),
            Clip.FALL: lambda _: {name: Turn(math.copysign(45, y)) for name, (_, y) in legs.items()},
            Clip.BEND: lambda _: {"head": Turn(-45)},
            Clip.LIE: lambda _: {"body": Turn(roll=90, lift=-0.28)},
        },
    )
