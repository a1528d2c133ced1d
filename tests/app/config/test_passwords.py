"""The keyring's ways of failing, as GNOME Keyring shows them."""

from functools import partial
from types import SimpleNamespace

import pytest
from keyring.errors import KeyringLocked, PasswordDeleteError

from app.address import Address
from app.config.passwords import forget_password, store_password, stored_password
from app.config.settings import Environment, find_password
from app.failures import BadInputError

WHO = "ann", Address("127.0.0.1")


def failing_with(error, monkeypatch):
    def fail(*_):
        raise error

    backend = SimpleNamespace(priority=5, get_password=fail, set_password=fail, delete_password=fail)
    monkeypatch.setattr("keyring.core._keyring_backend", backend)


@pytest.mark.parametrize("use", [stored_password, partial(store_password, password="x"), forget_password])
@pytest.mark.parametrize(
    ("error", "words"), [(KeyringLocked(), "is locked, so"), (ConnectionResetError("no bus"), r"failed \(no bus\)")]
)
def test_a_keyring_that_is_locked_or_gone_is_not_taken_for_an_empty_one(monkeypatch, use, error, words):
    failing_with(error, monkeypatch)
    with pytest.raises(BadInputError, match=words):
        use(*WHO)


def test_with_a_locked_keyring_the_terminal_asks(monkeypatch, capsys):
    failing_with(KeyringLocked(), monkeypatch)
    monkeypatch.setattr("getpass.getpass", lambda _: "typed")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    assert find_password(Environment(password=None), *WHO) == "typed"
    assert capsys.readouterr().err == "The keyring is locked, so no password was read from it.\n"


def test_no_keyring_and_no_entry_matter_only_to_one_who_wants_a_password_kept(monkeypatch):
    assert stored_password(*WHO) is forget_password(*WHO) is None
    with pytest.raises(BadInputError, match="has no keyring"):
        store_password(*WHO, "x")
    failing_with(PasswordDeleteError(), monkeypatch)
    assert forget_password(*WHO) is None
