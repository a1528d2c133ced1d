"""Recording, reading and replaying captures, and crash reports."""
