"""Server addresses as people type them."""

import pytest

from protocol.address import split_address


@pytest.mark.parametrize("text", ["ann:secret@host:9000", "ac://ann:secret@host", "secret@host"])
def test_an_address_with_credentials_is_refused_without_repeating_them(text):
    with pytest.raises(ValueError, match="no account or password") as refusal:
        split_address(text)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("port", ["0", "65535", "", "²", pytest.param("9" * 5000, id="endless")])
def test_an_impossible_port_is_refused(port):
    with pytest.raises(ValueError, match="with a port from 1 to 65534"):
        split_address(f"host:{port}")
