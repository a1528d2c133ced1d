"""Every wire message, with the structs and enumerations in its fields, and the functions that read messages."""

# Star imports keep this module complete as messages are added, and type checkers follow them.
# ruff: noqa: F401, F403

import acdream._checkout_guard
from protocol.codec import *
from protocol.enums import *
from protocol.errors import describe_error as describe_error
from protocol.messages.allegiance import *
from protocol.messages.animation import *
from protocol.messages.appraisal import *
from protocol.messages.channels import *
from protocol.messages.character import *
from protocol.messages.chat import *
from protocol.messages.chess import *
from protocol.messages.combat import *
from protocol.messages.data_files import *
from protocol.messages.fellowship import *
from protocol.messages.housing import *
from protocol.messages.items import *
from protocol.messages.login import *
from protocol.messages.magic import *
from protocol.messages.movement import *
from protocol.messages.objects import *
from protocol.messages.options import *
from protocol.messages.patching import *
from protocol.messages.player import *
from protocol.messages.properties import *
from protocol.messages.rare_properties import *
from protocol.messages.social import *
from protocol.messages.staff import *
from protocol.messages.trade import *
from protocol.messages.travel import *
from protocol.messages.vendors import *
from protocol.messages.writing import *
from protocol.names import *
from protocol.properties import *
