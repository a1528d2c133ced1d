"""Combat, magic, recalls and spending experience."""

from collections.abc import Callable

from actors.combat.advancement import Advancement
from actors.combat.attacks import Attacks
from actors.combat.casting import Casting
from actors.combat.combat_log import CombatLog
from actors.combat.recalls import Recalls
from actors.combat.stances import Stances
from actors.combat.targets import Targets
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Stances, Attacks, Casting, Targets, CombatLog, Recalls, Advancement)
