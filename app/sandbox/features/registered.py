"""Every feature that handles client messages. Importing one registers its handlers."""

# ruff: noqa: F401
from app.sandbox.features import (
    advancement,
    confirmations,
    creation,
    login,
    movement,
    reading,
    recalls,
    shortcuts,
    teleport,
    use,
    vitals,
)
from app.sandbox.features.chat import channels, commands, speech
from app.sandbox.features.combat import attacks, death, magic, stances
from app.sandbox.features.items import appraisal, consumables, containers, equipment, giving, moving, stacking, vendors
from app.sandbox.features.social import allegiance, fellowship, friends, salvaging, trade
