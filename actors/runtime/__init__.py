"""What runs the actors: their base class, the bus and the runner."""
