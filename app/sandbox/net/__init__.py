"""The sandbox's sockets, and the links to its clients."""
