"""Combat, magic, recalls and spending experience."""

from collections.abc import Callable

from actors.combat import advancement, attacks, casting, recalls  # noqa: F401  Each registers its requests.
from actors.combat.combat_log import CombatLog
from actors.combat.stances import Stances
from actors.combat.targets import Targets
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Stances, Targets, CombatLog)
