"""The reliable link over UDP, for either role. It is handed datagrams and the time, and owns no socket.

Reading a capture needs neither role, so each name is imported on first use. `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
