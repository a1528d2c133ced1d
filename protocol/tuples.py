"""A quicker way to make a named tuple, for code that runs for every packet or message."""

new_tuple = tuple.__new__
"""`new_tuple(Point, (x, y))` takes half the time of `Point(x, y)`. It checks nothing, so give it every field."""
