"""The clock of the world that is drawn."""

from actors.messages.replay import ReplayProgress

_DRIFT = 0.3
"""While a replay plays, the seconds by which the clock may differ from it before it is set."""


class SceneClock:
    """Runs with the frames. In a replay it shows the capture's time, so it stops, speeds up and jumps with that."""

    def __init__(self) -> None:
        self.now, self.speed = 0.0, 1.0
        self.in_replay = False
        self.is_set = True
        """False from a replay's opening, or a seek, until the replay has said its time."""

    def await_replay(self) -> None:
        if not self.in_replay:
            self.in_replay, self.is_set = True, False

    def follow(self, replay: ReplayProgress) -> None:
        self.speed = replay.speed if replay.playing else 0.0
        if not (self.in_replay and self.is_set and self.speed) or abs(replay.time - self.now) > _DRIFT * max(
            self.speed, 1
        ):
            self.now = replay.time
        self.in_replay = self.is_set = True

    def reset(self) -> None:
        self.speed, self.in_replay, self.is_set = 1.0, False, True
