"""WorldState, and the rules by which it updates and forgets entities."""
