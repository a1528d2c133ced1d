"""The kinds of story. Importing a module registers its stories."""

from actors.actions.stories import arrivals, fighting, moving, simple, talking, using

__all__ = ["arrivals", "fighting", "moving", "simple", "talking", "using"]
