from actors.character.character import Character

__all__ = ["Character"]
