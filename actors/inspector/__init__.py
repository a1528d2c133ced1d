"""Each entity's history."""
