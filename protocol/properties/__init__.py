"""The keys of each table of properties, named as ACE names them: its `EncumbranceVal` is `IntKey.ENCUMBRANCE_VAL`.

There are nearly a thousand keys, so each enumeration is imported on first use. `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
