"""Plays every body's animation. The GPU computes the poses, from two frames and a blend weight."""

import math
from bisect import bisect
from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from resources.dat.hooks import Hook, SoundHook
from ui.scene.assets.geometry import Floats
from ui.scene.assets.motions import BakedAnimation, MotionSet, MotionState, Segment, hooks_of

POSES_WIDTH, POSES_ROWS = 1024, 1024
"""The pose texture's size in texels; one part's pose takes three. When full, it is cleared and refilled."""
MAX_QUEUED = 12
MAX_HEARD_CYCLES = 16
"""Of the cycles that only make sounds, such as footsteps, this many are played: the nearest. No more could be mixed."""

_FADE = 0.16
_TRACK = np.dtype(
    [
        *(
            (name, float) for name in ("start", "stride", "length", "after", "faded_from")
        ),  # All but `length` are texels.
        *((name, float) for name in ("rate", "time", "fading")),
        *((name, float) for name in ("quiet_from", "quiet_to")),  # No hook lies between these times.
        ("wanted", np.int64),
        ("linking", bool),  # Another segment follows this one.
        ("only_sounds", bool),  # It is a cycle with hooks, and all of them are sounds.
    ],
    align=True,
)
_NO_TARGET = -1


FiredHook = tuple[int, Hook, bool]
"""A slot, a hook, and whether its animation was jumped over, so that only what it leaves behind should show."""


class PoseBuffer:
    """The baked animations in use, laid end to end for one float texture."""

    def __init__(self) -> None:
        self.texels = np.zeros((POSES_ROWS * POSES_WIDTH, 4), np.float32)
        self.used = self.version = 0
        self.overflowed = False
        self._starts: dict[BakedAnimation, int] = {}

    def start_of(self, baked: BakedAnimation) -> int | None:
        if baked not in self._starts:
            texels = baked.matrices.reshape(-1, 4)
            if self.used + len(texels) > len(self.texels):
                self.overflowed = True
                return None
            self.texels[self.used : self.used + len(texels)] = texels
            self._starts[baked], self.used = self.used, self.used + len(texels)
        return self._starts[baked]

    def clear(self) -> None:
        self._starts, self.used, self.version = {}, 0, self.version + 1


class _Player:
    __slots__ = ("gestures", "motions", "segments", "state")

    def __init__(self, motions: MotionSet) -> None:
        self.motions = motions
        self.state: MotionState | None = None
        self.segments: deque[Segment] = deque()
        """The queue of segments: the first is playing, and the last repeats."""
        self.gestures = 0
        """How many segments at the front of the queue belong to gestures (one-shot motions)."""


class Animator:
    """Holds the playback state of every body, indexed by slot."""

    def __init__(self) -> None:
        self.poses = PoseBuffer()
        self._tracks = np.zeros(0, _TRACK)
        self._players: dict[int, _Player] = {}
        self._fired: list[FiredHook] = []

    def take_hooks(self) -> list[FiredHook]:
        fired, self._fired = self._fired, []
        return fired

    def grow(self, size: int) -> None:
        self._tracks = np.concatenate([self._tracks, np.zeros(size - len(self._tracks), _TRACK)])

    def set_motions(self, slot: int, motions: MotionSet | None) -> None:
        player = self._players.get(slot)
        if player is None or player.motions is not motions:
            self._tracks[slot] = 0
            self._players.pop(slot, None)
            if motions:
                self._players[slot], self._tracks["wanted"][slot] = _Player(motions), _NO_TARGET

    def set_targets(self, wanted: NDArray[np.int64], *, among: NDArray[np.bool_], instantly: bool) -> None:
        """Moves each slot toward its stance and command, 16 bits each. New bodies start in their target pose."""
        changed = (among & (self._tracks["wanted"] != wanted)).nonzero()[0]
        self._tracks["wanted"][changed] = wanted[changed]
        for slot, code in zip(changed.tolist(), wanted[changed].tolist(), strict=True):
            player = self._players.get(slot)
            if player is None or (state := player.motions.nearest(code >> 16, code & 0xFFFF)) == player.state:
                continue
            before = player.state or player.motions.nearest(0, 0)
            old, player.state = None if instantly else player.state, state
            transition = player.motions.transition(old, state)
            if old and player.gestures and state == player.motions.nearest(state.stance, 0):
                self._play(slot, [*list(player.segments)[: player.gestures], transition[-1]], restart=False)
            else:
                player.gestures = 0
                self._skip_links(slot)
                if old is None:  # A door that faded open before we came must look open, and a bird must be circling.
                    self._skip(slot, player.motions.transition(before, state), 0.0)
                self._fade(slot, old is not None)
                self._play(slot, transition)

    def gesture(self, slot: int, command: int, speed: float) -> None:
        """Queues a one-shot motion, after any that are still playing."""
        player = self._players.get(slot)
        if not (player and player.state and player.gestures < MAX_QUEUED):
            return
        speed = min(max(abs(speed), 0.1), 10.0) if abs(speed) > 0 else 1.0
        segments = [each._replace(rate=each.rate * speed) for each in player.motions.gesture(player.state, command)]
        if segments := [each for each in segments if each.rate]:
            earlier = list(player.segments)[: player.gestures]
            if not earlier:
                self._fade(slot, True)
            player.gestures += len(segments)
            self._play(slot, [*earlier, *segments, player.segments[-1]], restart=not earlier)

    def advance(self, seconds: float, speeds: Floats, positions: Floats, listener: Floats) -> None:
        """Advances every animation. Each slot has a position, and a speed that applies only to its cycle."""
        tracks = self._tracks
        before = tracks["time"].copy()
        tracks["time"] += seconds * tracks["rate"] * np.where(tracks["linking"], 1.0, speeds)
        tracks["fading"] = np.maximum(tracks["fading"] - seconds / _FADE, 0)
        for slot in (tracks["linking"] & (tracks["time"] >= tracks["length"])).nonzero()[0].tolist():
            player, late = self._players[slot], tracks["time"][slot] / tracks["rate"][slot]
            queue = player.segments
            while len(queue) > 1 and late >= (duration := queue[0].length / abs(queue[0].rate)):
                self._fire(slot, queue[0], before[slot], queue.popleft().length)
                before[slot], late, player.gestures = 0, late - duration, max(player.gestures - 1, 0)
            self._play(slot, player.segments)
            tracks["time"][slot] = late * tracks["rate"][slot]
        is_due = (tracks["time"] < tracks["quiet_from"]) | (tracks["time"] > tracks["quiet_to"])
        if len(sounding := tracks["only_sounds"].nonzero()[0]) > MAX_HEARD_CYCLES:
            ranked = np.linalg.norm(positions[sounding] - listener, axis=1).argpartition(MAX_HEARD_CYCLES)
            is_due[sounding[ranked[MAX_HEARD_CYCLES:]]] = False
        if len(due := is_due.nonzero()[0]):
            quiet = map(self._pass_hooks, due.tolist(), before[due].tolist(), tracks["time"][due].tolist())
            tracks["quiet_from"][due], tracks["quiet_to"][due] = zip(*quiet, strict=True)
        tracks["time"] %= np.maximum(tracks["length"], 1)
        if self.poses.overflowed:
            self.poses.clear()
            tracks["fading"] = 0
            for slot, player in self._players.items():
                if player.segments:
                    self._play(slot, player.segments, restart=False)
            self.poses.overflowed = False

    def finish(self) -> None:
        """Jumps every body to its cycle, skipping all links and gestures."""
        self._tracks["fading"] = 0
        for slot in np.flatnonzero(self._tracks["linking"]).tolist():
            self._players[slot].gestures = 0
            self._skip_links(slot)
            self._play(slot, [self._players[slot].segments[-1]])

    def frames(self, slots: NDArray[np.intp]) -> tuple[Floats, Floats, Floats]:
        """Returns, for each slot, the texels at which its two frames begin and the weight of the second."""
        tracks = self._tracks
        frame = np.floor(tracks["time"])
        share, before = tracks["time"] - frame, tracks["start"] + frame * tracks["stride"]
        after = np.where(frame + 1 < tracks["length"], before + tracks["stride"], tracks["after"])
        if (fading := tracks["fading"] > 0).any():
            after = np.where(fading & (share < 0.5), before, after)
            before, share = (
                np.where(fading, tracks["faded_from"], before),
                np.where(fading, 1 - tracks["fading"], share),
            )
        return before[slots], after[slots], share[slots]

    def changing(self, slots: NDArray[np.intp]) -> bool:
        """Returns whether any of these bodies is between two motions."""
        return bool(self._tracks["linking"][slots].any() or self._tracks["fading"][slots].any())

    def cycling(self, slots: NDArray[np.intp]) -> bool:
        """Returns whether any of these bodies is playing an animation of more than one frame."""
        return bool((self._tracks["rate"][slots] * (self._tracks["length"][slots] > 1)).any())

    def _pass_hooks(self, slot: int, start: float, end: float) -> tuple[float, float]:
        """Fires the hooks of the segment that is playing. Returns how far it can go each way without meeting more."""
        segment = self._players[slot].segments[0]
        if not (times := hooks_of(segment)[0]):
            return -math.inf, math.inf
        self._fire(slot, segment, start, end)
        passed = bisect(times, end % segment.length)
        return times[passed - 1] if passed else 0, (times[passed] if passed < len(times) else segment.length) - 1e-9

    def _fire(self, slot: int, segment: Segment, start: float, end: float, *, skipped: bool = False) -> None:
        """Fires the hooks between two times, in order. Time may run backward, and beyond the ends of a cycle."""
        times, hooks = hooks_of(segment)
        count, length = len(times), segment.length
        first = int(start // length) * count + bisect(times, start % length)
        last = int(end // length) * count + bisect(times, end % length)
        passed, way = (range(first, last), 1) if last >= first else (range(first - 1, last - 1, -1), -1)
        for number in passed[:count]:
            for hook in hooks[number % count]:
                if hook.direction * way * segment.rate >= 0:
                    self._fired.append((slot, hook, skipped))

    def _skip(self, slot: int, segments: Iterable[Segment], played: float) -> None:
        for segment in segments:
            if segment.rate:
                self._fire(slot, segment, played, segment.length, skipped=True)
            played = 0.0

    def _skip_links(self, slot: int) -> None:
        self._skip(slot, list(self._players[slot].segments)[:-1], float(self._tracks["time"][slot]))

    def _fade(self, slot: int, wanted: bool) -> None:
        track = self._tracks[slot]
        if track["fading"] < 0.5:
            track["faded_from"] = track["start"] + int(track["time"]) * track["stride"]
        track["fading"] = wanted

    def _play(self, slot: int, segments: Iterable[Segment], *, restart: bool = True) -> None:
        *links, cycle = segments
        queue = self._players[slot].segments = deque([*(link for link in links if link.rate), cycle])
        segment, track = queue[0], self._tracks[slot]
        track["start"], track["stride"] = self._locate(segment)
        track["after"], _ = self._locate(queue[min(1, len(queue) - 1)])
        track["length"], track["rate"], track["linking"] = segment.length, abs(segment.rate), len(queue) > 1
        hooks = [hook.body for listed in hooks_of(segment)[1] for hook in listed] if len(queue) == 1 else ()
        track["only_sounds"] = bool(hooks) and all(isinstance(each, SoundHook) for each in hooks)
        if restart:
            track["time"] = 0
        track["quiet_from"] = track["quiet_to"] = track["time"]

    def _locate(self, segment: Segment) -> tuple[int, int]:
        """Returns the texel of the frame that a segment plays first, and the step in texels to the next."""
        start, stride = self.poses.start_of(segment.baked), 3 * segment.baked.matrices.shape[1]
        if start is None:
            return 0, 0
        if segment.rate < 0:
            return start + (segment.first + segment.length - 1) * stride, -stride
        return start + segment.first * stride, stride
