"""The name by which the wiring knows the fellowship's actor."""

from actors.social.fellowship import Fellowships as Fellowship

__all__ = ["Fellowship"]
