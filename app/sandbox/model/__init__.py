"""The sandbox's state: the world, its entities, players and items."""
