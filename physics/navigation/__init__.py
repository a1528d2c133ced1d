"""Finding and following routes."""
