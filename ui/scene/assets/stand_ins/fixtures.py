"""Stand-ins for what does not walk: doors, portals, lifestones, signs and things."""

import math

from ui.scene.assets.stand_ins.rigs import Clip, Figure, Joint, Turn, rig
from ui.scene.assets.stand_ins.shapes import Form, Piece, shade

_DOOR_WIDTH, _DOOR_HEIGHT = 1.5, 2.45
_TIMBER, _PLANK, _STONE, _IRON = (92, 62, 42), (158, 114, 70), (150, 146, 138), (52, 52, 58)
_GOLD = (240, 196, 84)
_DYED = (255, 255, 255)
_GROUND = (0.0, 0.0, 0.0)


def door() -> Figure:
    half, height = _DOOR_WIDTH / 2, _DOOR_HEIGHT
    frame = [
        *(Piece(Form.BOX, (x, 0, height / 2), (0.2, 0.56, height), _TIMBER) for x in (-half - 0.07, half + 0.07)),
        Piece(Form.BOX, (0, 0, height + 0.08), (2 * half + 0.56, 0.6, 0.22), _TIMBER),
    ]
    leaf = [
        *(
            Piece(Form.BOX, (x, 0, height / 2), (0.29, 0.08, height - 0.04), shade((150, 88, 48), 1 + index % 2 * 0.12))
            for index, x in enumerate((-0.6, -0.3, 0, 0.3, 0.6))
        ),
        Piece(Form.BOX, (0, 0, height / 2), (2 * half - 0.04, 0.04, height - 0.06), _TIMBER),
        *(Piece(Form.BOX, (-0.1, 0, z), (2 * half - 0.24, 0.11, 0.1), _IRON) for z in (0.5, height - 0.5)),
        *(Piece(Form.BALL, (half - 0.22, y, 1.15), (0.12, 0.12, 0.12), _GOLD) for y in (-0.08, 0.08)),
    ]
    joints = [Joint("frame", None, _GROUND, frame), Joint("leaf", None, (-half + 0.04, 0, 0), leaf)]
    return rig(joints, {Clip.OPEN: lambda phase: {"leaf": Turn(heading=50 - 50 * math.cos(math.pi * phase))}})


def portal() -> Figure:
    """A whirl of shards around a bright core."""
    middle = (0.0, 0.0, 1.25)

    def shards(count: int, radius: float, size: float, y: float, brightness: float) -> list[Piece]:
        color = shade((188, 104, 255), brightness)
        return [
            Piece(
                Form.GEM,
                (radius * math.sin(math.radians(angle)), y, middle[2] + radius * math.cos(math.radians(angle))),
                (size * 0.36, size * 0.36, size),
                color,
                roll=angle + 68,
                glow=0.8,
            )
            for angle in range(0, 360, 360 // count)
        ]

    core = [
        Piece(Form.BALL, middle, (1.7, 0.1, 1.7), (84, 30, 158), glow=1),
        Piece(Form.BALL, middle, (0.42, 0.42, 0.42), (250, 232, 255), glow=1),
    ]
    joints = [
        Joint("rim", None, middle, [*core, *shards(12, 0.96, 0.72, 0, 0.95)]),
        Joint("whirl", None, middle, [*shards(6, 0.52, 0.62, 0.03, 1.3), *shards(6, 0.52, 0.62, -0.03, 1.3)]),
    ]
    return rig(joints, {Clip.IDLE: lambda phase: {"rim": Turn(roll=360 * phase), "whirl": Turn(roll=-360 * phase)}})


def lifestone() -> Figure:
    base = [
        Piece(Form.TAPER, (0, 0, 0.14), (1.6, 1.6, 0.28), _STONE),
        *(
            Piece(
                Form.CONE, (0.5 * math.sin(angle), 0.5 * math.cos(angle), 0.65), (0.36, 0.36, 1.05), _STONE, turn, -12
            )
            for turn in range(45, 360, 90)
            for angle in [math.radians(turn)]
        ),
    ]
    crystal = Piece(Form.GEM, (0, 0, 1.5), (0.85, 0.85, 1.75), (72, 164, 255), glow=0.45)
    joints = [Joint("base", None, _GROUND, base), Joint("crystal", None, _GROUND, [crystal])]
    return rig(
        joints,
        {Clip.IDLE: lambda phase: {"crystal": Turn(heading=360 * phase, lift=0.05 * math.sin(math.tau * phase))}},
    )


def sign() -> Figure:
    """A painted tankard on a board."""
    return _still(
        Piece(Form.BOX, (0, 0, 0.8), (0.13, 0.13, 1.6), _TIMBER),
        Piece(Form.BOX, (0, 0, 1.92), (1.1, 0.1, 0.8), _TIMBER),
        Piece(Form.BOX, (0, 0, 1.92), (0.96, 0.12, 0.66), (44, 92, 78)),
        Piece(Form.GABLE, (0, 0, 2.41), (1.36, 0.3, 0.18), _PLANK),
        Piece(Form.BOX, (0.04, 0, 1.87), (0.26, 0.15, 0.34), _GOLD),
        Piece(Form.BOX, (-0.15, 0, 1.87), (0.14, 0.14, 0.2), _GOLD),
        Piece(Form.BOX, (-0.135, 0, 1.87), (0.07, 0.145, 0.11), (44, 92, 78)),
        Piece(Form.BALL, (0.04, 0, 2.06), (0.34, 0.2, 0.14), (250, 246, 236)),
    )


def item() -> Figure:
    """A drawstring bag."""
    cord = Piece(Form.CYLINDER, (0, 0, 0.27), (0.13, 0.13, 0.04), _GOLD, glow=0.4)
    bag = [
        Piece(Form.LUMP, (0, 0, 0.14), (0.34, 0.34, 0.3), _DYED, glow=0.2),
        Piece(Form.TAPER, (0, 0, 0.32), (0.17, 0.17, 0.09), _DYED, roll=180, glow=0.2),
    ]
    return rig([Joint("bag", None, _GROUND, [cord], bag)], {})


def chest() -> Figure:
    return _still(
        Piece(Form.BOX, (0, 0, 0.24), (0.8, 0.52, 0.48), _PLANK),
        Piece(Form.CYLINDER, (0, 0, 0.48), (0.4, 0.52, 0.79), shade(_PLANK, 0.85), roll=90),
        *(Piece(Form.BOX, (x, 0, 0.24), (0.07, 0.55, 0.5), _IRON) for x in (-0.26, 0.26)),
        Piece(Form.BOX, (0, 0.27, 0.42), (0.1, 0.04, 0.14), _GOLD),
    )


def rubble() -> Figure:
    """For scenery whose record is damaged."""
    return _still(Piece(Form.GEM, (0, 0, 0.5), (0.8, 0.8, 1.0), _STONE))


def _still(*pieces: Piece) -> Figure:
    return rig([Joint("whole", None, _GROUND, pieces)], {})
