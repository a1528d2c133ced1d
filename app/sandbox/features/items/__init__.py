"""Everything that players do with items."""
