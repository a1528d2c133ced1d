import math

from tests.support.skipping_loop import SkippingLoop


class VirtualLoop(SkippingLoop):
    """Always jumps to the next timer, so that hours of play take seconds. Loopback sockets work on it."""

    def __init__(self):
        super().__init__()
        self.skip_to(math.inf)

    def run_in_executor(self, executor, work, *arguments):
        """Runs the work at once, since this clock would not wait for a thread."""
        future = self.create_future()
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future
