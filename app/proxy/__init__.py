"""The proxy: it relays any client's datagrams to one server, and makes a live capture of them."""
