"""How the request engine treats requests about items. They share one queue, so each sees what the last one left."""

from actors.items.answers import Answers
from actors.messages.vendors import VendorChanged
from actors.requests.policy import ACTIONS, Order, Policy, Stop
from protocol.messages.items import CloseGroundContainer, InventoryServerSaveFailed
from protocol.messages.objects import CreateObject

_RECEIVES = (Answers, CreateObject, CloseGroundContainer, InventoryServerSaveFailed, VendorChanged)
IN_TURN = Policy(ACTIONS, stops_on=(Stop.ESCAPE, Stop.DIED), receives=_RECEIVES)
AT_ONCE = IN_TURN._replace(order=Order.AT_ONCE, in_portal_space=True)
AT_VENDOR = IN_TURN._replace(stops_on=(*IN_TURN.stops_on, Stop.TELEPORTED))
