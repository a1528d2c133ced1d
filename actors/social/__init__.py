"""Playing together: trade, fellowships, allegiances, friends, titles, options and salvaging."""

from collections.abc import Callable

from actors.runtime.actor import Actor
from actors.runtime.bus import Bus
from actors.social import salvaging, trade_requests  # noqa: F401  Each registers its requests.
from actors.social.allegiance import Allegiances
from actors.social.fellowship import Fellowships
from actors.social.friends import Friends
from actors.social.options import Options
from actors.social.titles import Titles
from actors.social.trade import Trades

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Trades, Fellowships, Allegiances, Friends, Titles, Options)
