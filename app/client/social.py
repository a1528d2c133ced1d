"""The client's calls for fellowships, allegiances, friends, titles, options and salvaging."""

from collections.abc import Iterable
from typing import cast

from actors.messages import social
from actors.messages.entity import Entity
from actors.messages.social import Allegiance, AllegianceMember, Fellow, Fellowship, Friend
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.chat import checked_text
from app.client.items import ItemsMixin
from app.client.spelling import did_you_mean
from app.client.world import WorldQueries
from app.failures import BadInputError, RefusedError
from protocol.character_options import Option
from protocol.players import plain_name

Person = Entity | Fellow | AllegianceMember | Friend | str
"""A player, an entry in one of the lists, or a name."""


class SocialQueries(WorldQueries):
    def __init__(self) -> None:
        super().__init__()
        self._fellowship: Fellowship | None = None
        self._allegiance: Allegiance | None = None
        self._friends: tuple[Friend, ...] = ()
        self._titles = social.TitlesChanged()
        self._options: frozenset[Option] = frozenset()

    @property
    def fellowship(self) -> Fellowship | None:
        """Our fellowship, with its members' latest vitals."""
        return self._fellowship

    @property
    def allegiance(self) -> Allegiance | None:
        """Our part of the allegiance's tree, as the server last described it."""
        return self._allegiance

    @property
    def friends(self) -> tuple[Friend, ...]:
        return self._friends

    @property
    def titles(self) -> tuple[int, ...]:
        """The numbers of the titles that we have earned."""
        return self._titles.titles

    @property
    def title(self) -> int | None:
        """The number of the title that others see."""
        return self._titles.shown

    @property
    def options(self) -> frozenset[Option]:
        """The character options that are on."""
        return self._options

    @handles
    def _on_fellowship_changed(self, changed: social.FellowshipChanged) -> None:
        self._fellowship = changed.fellowship

    @handles
    def _on_allegiance_changed(self, changed: social.AllegianceChanged) -> None:
        self._allegiance = changed.allegiance

    @handles
    def _on_friends_changed(self, changed: social.FriendsChanged) -> None:
        self._friends = changed.friends

    @handles
    def _on_titles_changed(self, changed: social.TitlesChanged) -> None:
        self._titles = changed

    @handles
    def _on_options_changed(self, changed: social.OptionsChanged) -> None:
        self._options = changed.options


@checking_arguments
class SocialMixin(ItemsMixin, SocialQueries):
    """Each call returns when the server has shown its effect, and the properties show it by then."""

    async def create_fellowship(self, name: str, *, timeout: float | None = None) -> Fellowship:
        """Starts a fellowship. The options SHARE_EXPERIENCE and SHARE_LOOT say what it shares."""
        create = social.CreateFellowship(name=checked_text(name))
        return cast(Fellowship, await self.perform(create, "create a fellowship", timeout))

    async def recruit(self, player: Person, *, timeout: float | None = None) -> None:
        """Invites a player who is in sight, and returns when they have joined. They have 30 s to answer."""
        guid, what = self._identify(player, self._players, "recruit", "in sight")
        await self.perform(social.Recruit(guid=guid), what, timeout)

    async def dismiss(self, member: Person, *, timeout: float | None = None) -> None:
        guid, what = self._identify(member, self._fellows, "dismiss", "in your fellowship")
        await self.perform(social.Dismiss(guid=guid), what, timeout)

    async def pass_lead(self, member: Person, *, timeout: float | None = None) -> None:
        guid, what = self._identify(member, self._fellows, "pass the lead to", "in your fellowship")
        await self.perform(social.PassLead(guid=guid), what, timeout)

    async def open_fellowship(self, is_open: bool = True, *, timeout: float | None = None) -> None:
        """Lets every member recruit, or with False only the leader."""
        await self.perform(social.OpenFellowship(is_open=bool(is_open)), "change who may recruit", timeout)

    async def leave_fellowship(self, *, disband: bool = False, timeout: float | None = None) -> None:
        """Leaves it. With `disband`, the leader ends it for everyone."""
        await self.perform(social.LeaveFellowship(disband=bool(disband)), "leave the fellowship", timeout)

    async def swear_allegiance(self, patron: Person, *, timeout: float | None = None) -> None:
        """Walks up to a player and offers our oath. Returns when they have accepted it, for which they have 30 s."""
        guid, what = self._identify(patron, self._players, "swear allegiance to", "in sight")
        await self.perform(social.Swear(guid=guid), what, timeout)

    async def break_allegiance(self, member: Person, *, timeout: float | None = None) -> None:
        """Breaks with our patron or one of our vassals, who need not be online."""
        ties = self._allegiance.ties if self._allegiance else ()
        guid, what = self._identify(member, ties, "break with", "your patron or vassal")
        await self.perform(social.BreakOath(guid=guid), what, timeout)

    async def refresh_allegiance(self, *, timeout: float | None = None) -> Allegiance | None:
        """Asks for the tree again, since the server does not report its members' levels or logins as they change."""
        await self.perform(social.RefreshAllegiance(), "ask for the allegiance", timeout)
        return self._allegiance

    async def add_friend(self, player: Person, *, timeout: float | None = None) -> Friend:
        """Adds any character on the server to our friends, and returns its entry."""
        name = checked_text(player if isinstance(player, str) else player.name)
        return cast(Friend, await self.perform(social.Befriend(name=name), f"add {name} as a friend", timeout))

    async def remove_friend(self, friend: Person, *, timeout: float | None = None) -> None:
        guid, what = self._identify(friend, self._friends, "remove", "among your friends")
        await self.perform(social.Unfriend(guid=guid), what, timeout)

    async def set_title(self, title: int, *, timeout: float | None = None) -> None:
        """Shows one of our `titles`."""
        await self.perform(social.ShowTitle(title=title), f"show title {title}", timeout)

    async def set_option(self, option: Option | str, on: bool, *, timeout: float | None = None) -> None:
        """Sets an `Option`, or one by its name in any case. The server keeps it for later logins."""
        wanted = option.strip().upper().replace(" ", "_") if isinstance(option, str) else option
        chosen = next((each for each in Option if wanted in (each, each.name)), None)
        if chosen is None:
            raise BadInputError(f"{option!r} is not a character option.{did_you_mean(str(wanted), Option.__members__)}")
        await self.perform(social.SetOption(option=chosen, on=bool(on)), f"set {chosen.name}", timeout)

    async def salvage(self, *items: Entity, timeout: float | None = None) -> tuple[Entity, ...]:
        """Destroys items with the Ust in our packs, and returns the bags of material that they made."""
        names = ", ".join(item.name for item in items)
        return await self._results(
            social.Salvage(guids=tuple(item.guid for item in items)), f"salvage {names}", timeout
        )

    @property
    def _players(self) -> list[Entity]:
        """Those in sight, and ourselves."""
        return [*self.query(kind="player"), *(each for each in self.entities if each.guid == self.guid)]

    @property
    def _fellows(self) -> tuple[Fellow, ...]:
        return self._fellowship.members if self._fellowship else ()

    def _identify(
        self, person: Person, among: Iterable[Entity | Fellow | AllegianceMember | Friend], verb: str, where: str
    ) -> tuple[int, str]:
        """Returns a person's guid, and the words that complete "Could not ...". A name is looked up `among` those."""
        if not isinstance(person, str):
            return person.guid, f"{verb} {person.name}"
        what = f"{verb} {person}"
        if found := next((each for each in among if plain_name(each.name) == plain_name(person)), None):
            return found.guid, what
        self._check_able(what)
        raise RefusedError(f"Could not {what}. Nobody of that name is {where}.")
