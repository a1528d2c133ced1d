import math

from app.clock import SkippingLoop


class VirtualLoop(SkippingLoop):
    """Always jumps to the next timer, so that hours of play take seconds. Loopback sockets work on it."""

    def __init__(self):
        super().__init__()
        self.skip_to(math.inf)
