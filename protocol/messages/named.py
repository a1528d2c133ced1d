"""The types of number fields whose names are loaded on first use."""

from typing import Annotated

from protocol import names, properties
from protocol.codec import HEX, U16, U32, Id, NamedOnDemand

ERRORS = NamedOnDemand(lambda: names.ErrorCode)
SCRIPTS = NamedOnDemand(lambda: names.PlayScript)
AMMO_TYPES = NamedOnDemand(lambda: properties.AmmoType)
GENDERS = NamedOnDemand(lambda: properties.Gender)
HERITAGES = NamedOnDemand(lambda: properties.Heritage)

ErrorName = Annotated[Id, ERRORS]
SoundName = Annotated[U32, NamedOnDemand(lambda: names.SoundType)]
ShortCommand = Annotated[U16, HEX, NamedOnDemand(lambda: names.MotionCommand, mask=0xFFFF)]
WholeCommand = Annotated[Id, NamedOnDemand(lambda: names.MotionCommand)]
PlacementName = Annotated[U32, NamedOnDemand(lambda: properties.Placement)]
ParentLocationName = Annotated[U32, NamedOnDemand(lambda: properties.ParentLocation)]
MaterialName = Annotated[U32, NamedOnDemand(lambda: properties.Material)]
CoverageBits = Annotated[Id, NamedOnDemand(lambda: properties.Coverage)]
