"""Things that can be carried, and all that players do with them."""
