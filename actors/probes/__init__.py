from actors.probes import builtin
from actors.probes.registry import PROBES, Probes

__all__ = ["PROBES", "Probes", "builtin"]
