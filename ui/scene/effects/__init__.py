"""Effect scripts, animation hooks and particles."""
