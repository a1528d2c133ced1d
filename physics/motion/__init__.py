"""How bodies move: by keys, by server orders and by interpolation."""
