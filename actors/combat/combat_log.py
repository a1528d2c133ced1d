"""CombatLog: turns blows and deaths into lines of chat. For a blow the server sends only numbers."""

from actors.messages.chat import ChatLine
from actors.messages.world import PlayerKnown
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus
from protocol.enums import AttackCondition, BodyPart, ChatType, DamageType
from protocol.messages import combat

_DAMAGE = {
    DamageType.SLASH: "slashing",
    DamageType.PIERCE: "piercing",
    DamageType.BLUDGEON: "bludgeoning",
    DamageType.COLD: "cold",
    DamageType.FIRE: "fire",
    DamageType.ACID: "acid",
    DamageType.ELECTRIC: "lightning",
    DamageType.NETHER: "nether",
}
_CONDITIONS = {
    AttackCondition.CRITICAL_PROTECTION: "critical warded off",
    AttackCondition.RECKLESSNESS: "reckless",
    AttackCondition.SNEAK_ATTACK: "sneak attack",
    AttackCondition.OVERPOWER: "overpowering",
}
_BODY_PARTS = {part.value: "your " + part.name.lower().replace("_", " ") for part in BodyPart}


def _damage(hit: combat.AttackerNotification | combat.DefenderNotification) -> str:
    kinds = [word for kind, word in _DAMAGE.items() if hit.damage_type & kind]
    notes = ["critical"] * bool(hit.critical) + [note for flag, note in _CONDITIONS.items() if hit.conditions & flag]
    return " ".join((f"{hit.damage:,}", *kinds[:1], "damage")) + (f" ({', '.join(notes)})" if notes else "")


class CombatLog(Actor):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._player: int | None = None

    @handles
    def _on_player_known(self, known: PlayerKnown) -> None:
        self._player = known.guid

    @handles
    def _hit(self, hit: combat.AttackerNotification) -> None:
        self._say(f"You hit {hit.name} for {_damage(hit)}.", ChatType.COMBAT_SELF)

    @handles
    def _hurt(self, hit: combat.DefenderNotification) -> None:
        self._say(f"{hit.name} hits {_BODY_PARTS.get(hit.body_part, 'you')} for {_damage(hit)}.", ChatType.COMBAT_ENEMY)

    @handles
    def _miss(self, evasion: combat.EvasionAttackerNotification) -> None:
        self._say(f"{evasion.name} evades you.", ChatType.COMBAT_SELF, is_evasion=True)

    @handles
    def _evade(self, evasion: combat.EvasionDefenderNotification) -> None:
        self._say(f"You evade {evasion.name}.", ChatType.COMBAT_ENEMY, is_evasion=True)

    @handles
    def _own_death_or_kill(self, death: combat.KillerNotification | combat.VictimNotification) -> None:
        self._say(death.text, ChatType.BROADCAST)

    @handles
    def _on_player_killed(self, death: combat.PlayerKilled) -> None:
        """Reports other players' deaths. The victim and the killer get a message of their own."""
        if self._player not in (death.victim, death.killer):
            self._say(death.text, ChatType.BROADCAST)

    def _say(self, text: str, chat_type: ChatType, *, is_evasion: bool = False) -> None:
        self.emit(ChatLine(text=text, chat_type=chat_type, is_evasion=is_evasion))
