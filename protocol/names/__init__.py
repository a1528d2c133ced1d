"""The game's names for errors, sounds, effects and motions: ACE's `YoureTooBusy` is `ErrorCode.YOURE_TOO_BUSY`.

There are over a thousand, so each enumeration is imported on first use. `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
