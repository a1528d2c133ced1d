"""Speech, channels and commands."""
