"""Finds the emotes in a line of chat: words between stars, such as *wave*."""

import re
from typing import NamedTuple

from protocol import names

_STARRED = re.compile(r"\*([^*]+)\*")
_MOTIONS = {
    "AKIMBO_STATE": ("stands with hands on hips.", "akimbo", "heroic"),
    "AT_EASE_STATE": ("stands at ease.", "at ease"),
    "BECKON": ("beckons.", "beckon", "come", "come here"),
    "BLOW_KISS": ("blows a kiss.", "kiss", "blow kiss"),
    "BOW_DEEP_STATE": ("bows.", "bow", "bow deep"),
    "CHEER": ("cheers!", "cheer", "yay", "happy"),
    "CLAP_HANDS": ("claps.", "clap", "applause"),
    "CRINGE": ("cringes.", "cringe", "cower"),
    "CROSS_ARMS_STATE": ("stands with folded arms.", "cross arms"),
    "CRY": ("cries.", "cry", "cries", "sad"),
    "CURTSEY_STATE": ("curtseys.", "curtsey", "curtsy"),
    "DRUDGE_DANCE_STATE": ("dances.", "dance"),
    "HEARTY_LAUGH": ("roars with laughter.", "lol", "hearty laugh"),
    "KNEEL_STATE": ("kneels.", "kneel"),
    "KNOCK": ("knocks.", "knock"),
    "LAUGH": ("laughs.", "laugh", "haha", "hehe"),
    "LEAN_STATE": ("leans back.", "lean"),
    "MEDITATE_STATE": ("meditates.", "meditate"),
    "MIME_DRINK": ("mimes a drink.", "drink"),
    "MIME_EAT": ("mimes a meal.", "eat"),
    "MOCK": ("points and laughs.", "mock", "rofl"),
    "NOD": ("nods.", "nod", "yes", "ok"),
    "PLEAD_STATE": ("pleads.", "plead", "please", "grovel"),
    "POINT_STATE": ("points.", "point", "there"),
    "POSSUM_STATE": ("plays dead.", "play dead", "possum"),
    "PRAY_STATE": ("prays.", "pray"),
    "SALUTE_STATE": ("salutes.", "salute"),
    "SCAN_HORIZON": ("scans the horizon.", "scan", "peer"),
    "SCRATCH_HEAD": ("looks puzzled.", "scratch head", "huh?"),
    "SHAKE_FIST": ("shakes a fist.", "shake fist", "angry"),
    "SHAKE_HEAD": ("disagrees.", "shake head", "no"),
    "SHIVER": ("shivers.", "shiver", "cold"),
    "SHOO": ("makes a shooing motion.", "shoo", "go away"),
    "SHRUG": ("shrugs.", "shrug", "dunno"),
    "SIT_STATE": ("sits down.", "sit", "sit down"),
    "SMACK_HEAD": ("groans.", "doh", "oops", "smack head"),
    "SURRENDER_STATE": ("surrenders.", "surrender", "give up"),
    "TAP_FOOT_STATE": ("taps a foot.", "tap foot", "wait"),
    "THINKER_STATE": ("thinks.", "think"),
    "WAVE": ("waves.", "wave", "hello", "hi"),
    "WAVE_HIGH": ("waves high.", "wave high"),
    "WAVE_LOW": ("waves low.", "wave low"),
    "YAWN_STRETCH": ("yawns.", "yawn", "stretch", "tired"),
}
"""By the name of its motion, which ACE accepts from a client: what others read, and the words for it."""
_BY_WORD = {word.replace(" ", ""): motion for motion, (_, *words) in _MOTIONS.items() for word in words}
POSE_WORDS = sorted(words[1] for words in _MOTIONS.values())


class Gesture(NamedTuple):
    command: int
    text: str


def take_poses(line: str) -> tuple[list[Gesture], str]:
    """Returns a line's poses, and the rest of it. Other words between stars are left as they are."""
    found: list[Gesture] = []

    def take(starred: re.Match[str]) -> str:
        word = "".join(starred[1].casefold().split())
        motion = _BY_WORD.get(word) or _BY_WORD.get(word.removesuffix("s")) or _BY_WORD.get(word.removesuffix("es"))
        if motion:
            found.append(Gesture(names.MotionCommand[motion], _MOTIONS[motion][0]))
        return "" if motion else starred[0]

    rest = _STARRED.sub(take, line)
    return found, " ".join(rest.split()) if found else line
