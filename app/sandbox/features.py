"""Every feature that handles client messages. Importing one registers its handlers."""

# ruff: noqa: F401
from app.sandbox import advancement, confirmations, creation, login, movement, recalls, teleport, use, vitals
from app.sandbox.chat import channels, commands, speech
from app.sandbox.combat import attacks, death, magic, stances
from app.sandbox.items import appraisal, containers, giving, moving, stacking, tools, vendors, wearing
