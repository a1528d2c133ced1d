from actors.session.login import Creation, Login
from actors.session.session import Session

__all__ = ["Creation", "Login", "Session"]
