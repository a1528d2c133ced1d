"""Starts another window, as a process of its own. Its login goes through a pipe, to keep the password private."""

import json
import subprocess
import sys

from pydantic import BaseModel

from actors.messages.shell import Connect
from app.failures import AcdreamError, BadInputError

FLAG = "--login-from-stdin"


class WindowLogin(BaseModel, frozen=True):
    request: Connect
    is_sandbox: bool = False
    """Whether the request's address and password are those of the first window's sandbox."""


def run_new_window(login: WindowLogin) -> None:
    """Runs the window, and returns when it has closed. It outlives this process."""
    fields = login.model_dump(mode="json")
    fields["request"]["password"] = login.request.password.get_secret_value()
    command = [sys.executable, "-P", "-m", "acdream", FLAG]  # -P keeps the current folder's modules out of it.
    try:
        ended = subprocess.run(command, input=json.dumps(fields).encode(), start_new_session=True, check=False)
    except OSError as error:
        raise AcdreamError(f"Another window could not be started: {error.strerror}.") from None
    if ended.returncode:
        raise AcdreamError(f"The window for {login.request.account} ended with exit code {ended.returncode}.")


def read_login() -> WindowLogin:
    try:
        return WindowLogin.model_validate_json(sys.stdin.buffer.read())
    except ValueError:  # Its text would quote the password.
        raise BadInputError(f"{FLAG} is for acdream's own use, and what it read is not a login.") from None
