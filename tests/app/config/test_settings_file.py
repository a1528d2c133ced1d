from pathlib import Path

import pytest

from actors.messages.preferences import Preferences, SavedServer, Theme
from app.address import Address
from app.config.settings_file import SettingsFile
from app.config.text_files import decode_text

FOLDER = "C:/Turbine/Asheron's Call/é"
ORDINARY = f"""# Mine
version = 1
theme = "light"
tomorrow = true

[keys]
jump = ["J"]

[[servers]]  # The good one
name = "Zoë's world"
address = "127.0.0.1:9050"
dat_dir = "{FOLDER}"
"""
ZOE = SavedServer(name="Zoë's world", address="127.0.0.1:9050", dat_dir=Path(FOLDER))
READ = Preferences(theme=Theme.LIGHT, keys={"jump": ("J",)}, servers=(ZOE,))
OTHER = SavedServer(name='Other "one"', address="localhost", account="ann")
SHOUTED = (
    ORDINARY.replace("theme", "Theme")
    .replace('"light"', '" LIGHT "')
    .replace('[keys]\njump = ["J"]', '[Keys]\n  JUMP  =  "J"  ')
    .replace("[[servers]]", "[[ Servers ]]")
    .replace("dat_dir", "Dat-Dir")
)
SAVED_AS = {
    "plain": ORDINARY.encode(),
    "bom": ORDINARY.encode("utf-8-sig"),
    "crlf": ORDINARY.replace("\n", "\r\n").encode(),
    "utf-16": ORDINARY.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": ORDINARY.encode("utf-16-be"),
    "ansi": ORDINARY.encode("cp1252"),
    "case and spaces": SHOUTED.encode(),
    "inline": f"""theme = "light"
keys = {{jump = "J"}}
servers = [{{name = "Zoë's world", address = "127.0.0.1:9050", dat_dir = "{FOLDER}", account = ""}}]""".encode(),
}


@pytest.fixture
def opened(settings_path):
    def open_(data=None):
        if data is not None:
            settings_path.parent.mkdir(exist_ok=True)
            settings_path.write_bytes(data)
        return SettingsFile(settings_path, open_.errors.append)

    open_.errors = []
    return open_


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_and_saves_the_same_however_it_was_saved(opened, form):
    settings = opened(SAVED_AS[form])
    assert settings.current == READ
    changes = {"theme": Theme.DARK, "servers": (OTHER, ZOE), "keys": {"stop": ("S", "K")}, "layout": "x"}
    settings.change(lambda _: changes)
    assert (opened().current, opened.errors) == (READ.model_copy(update=changes), [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_short_file_with_one_accented_letter_is_not_misread(encoding):
    letters = bytes(range(0x80, 0x100)).decode("cp1252", "ignore")
    texts = [text for letter in letters for text in (f'a="Zo{letter}"\n', f"# caf{letter}")]
    assert [decode_text(text.encode(encoding), "It") for text in texts] == texts


def test_a_save_keeps_comments_unknown_settings_and_edits_made_meanwhile(opened, settings_path):
    settings = opened(ORDINARY.encode())
    settings_path.write_text(ORDINARY.replace('"J"', '"K"'), encoding="utf-8")
    settings.change(lambda now: {"servers": (*now.servers, OTHER)})
    text = settings_path.read_text(encoding="utf-8")
    assert all(part in text for part in ("# Mine", "tomorrow = true", "# The good one", '["K"]'))
    assert list(settings_path.parent.iterdir()) == [settings_path]


def test_a_new_file_has_a_version_and_is_written_only_when_something_changes(opened, settings_path):
    settings = opened()
    settings.change(lambda _: {"theme": Theme.DARK})
    assert not settings_path.exists()
    settings.change(lambda _: {"theme": Theme.LIGHT})
    assert settings_path.read_text().splitlines()[1:] == ["version = 1", 'theme = "light"']


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"theme = light", "not valid TOML: Invalid value (at line 1, column 9)"),
        (b'theme =\xc2\xa0"light"', "no-break spaces"),
        (b"version = 2", "of version 2"),
        (b'theme = "pink"', "At theme: Input should be 'dark' or 'light'"),
        (b'theme = "dark"\nTheme = "light"', "sets theme twice"),
        (b'[[servers]]\nname = "x"', "At servers 1 address: Field required"),
        (b'[[servers]]\nname = "x"\naddress = "a:b"', "'a:b' is not a server address"),
        (b'[[servers]]\nname = "x"\naddress = "a"\ndat_dir = "C:\\Turbine"', "Write a Windows folder with /"),
        (b'[[servers]]\nname = "x"\naddress = "a"\ndat_dir = "C:\\turbine"', "Write a Windows folder with /"),
        (b"\x81\x8d\xff", "not text"),
    ],
)
def test_a_damaged_file_is_named_once_and_never_overwritten(opened, settings_path, data, cause):
    settings = opened(data)
    settings.change(lambda _: {"theme": Theme.LIGHT})
    (error,) = opened.errors
    assert str(settings_path) in error
    assert cause in error
    assert (settings_path.read_bytes(), settings.current) == (data, Preferences(theme=Theme.LIGHT))


def test_a_folder_that_cannot_be_written_is_named_once_and_changes_last_for_the_run(opened, settings_path):
    settings_path.parent.write_text("A file is in the way, which stops even root.")
    settings = opened()
    settings.change(lambda _: {"theme": Theme.LIGHT})
    settings.change(lambda now: {"servers": (*now.servers, ZOE)})
    (error,) = opened.errors
    assert error.startswith(f"The settings cannot be saved in {settings_path}")
    assert settings.current == Preferences(theme=Theme.LIGHT, servers=(ZOE,))


def test_a_server_with_no_name_goes_by_its_address(opened):
    assert [each.name for each in opened(b'[[servers]]\naddress = "a:1"').current.servers] == ["a:1"]


def test_a_saved_server_lends_its_folder_to_the_command_line(opened):
    settings = opened(ORDINARY.encode())
    assert [settings.dat_dir_of(Address("127.0.0.1", port)) for port in (9050, 9000)] == [Path(FOLDER), None]
