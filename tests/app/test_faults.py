"""A full disk and folders that cannot be written: each gets a clear message, and nothing that was saved is lost."""

import asyncio
import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import acdream
from actors.messages.interaction import Select, Toast
from actors.messages.preferences import Theme
from actors.messages.shell import ListServers, ListSource
from actors.runtime.bus import Bus
from app.capture.recording import Recording
from app.config.atomic import replace_file
from app.config.server_lists import list_servers
from app.config.settings_file import SettingsFile
from app.terminal import warn
from tests.app.capture.test_recording import playing
from ui.desktop import disable_shader_cache_on_full_disk

FULL, READ_ONLY = os.strerror(errno.ENOSPC), os.strerror(errno.EROFS)


def disk_is_full(*_):
    raise OSError(errno.ENOSPC, FULL)


class FillingFile:
    """Takes what fits of the last write, as a disk does."""

    def __init__(self, file):
        self.file, self.room = file, 1 << 30

    def __getattr__(self, name):
        return getattr(self.file, name)

    def write(self, data):
        if not self.room:
            disk_is_full()
        written = self.file.write(data[: self.room])
        self.room -= written
        return written


@pytest.fixture
def read_only(tmp_path, monkeypatch):
    """The config, cache and log folders. Permissions would not do, as they do not stop root."""

    def refusing(real):
        def call(path, *arguments, **options):
            if str(path).startswith(str(tmp_path)):
                raise OSError(errno.EROFS, READ_ONLY)
            return real(path, *arguments, **options)

        return call

    (tmp_path / "settings.toml").write_text('key_preset = "original"\n')
    monkeypatch.setattr("app.config.server_lists.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr("app.capture.crash_report.user_log_path", lambda *_, **__: tmp_path / "log")
    for name in ("mkdir", "open"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    yield tmp_path
    monkeypatch.undo()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir() if each.suffix != ".lock"] == [
        ("settings.toml", 'key_preset = "original"\n')
    ]


def said_in(path, warn):
    return [each.message.text for each in acdream.read_capture(path, warn) if type(each.message).__name__ == "Talk"]


async def test_a_recording_keeps_what_came_before_the_disk_filled_and_a_report_has_the_rest(tmp_path):
    bus, toasts, warnings, path = Bus(), [], [], tmp_path / "all.pcapng"
    bus.tap(Toast, lambda toast: toasts.append(toast.text))
    async with acdream.Sandbox(lively=False, empty=True) as world:
        with Recording(path) as recording:
            disk = recording._file = FillingFile(recording._file)
            async with playing(world, bus, recording=recording) as me:
                await me.say("before")
                disk.room = 30
                await me.say("after")
                await asyncio.sleep(5)
                me.save_report(tmp_path / "report.pcapng")
    assert [text for text in toasts if "Recording" in text] == [
        f"Recording to {path} has stopped: {FULL}. Play goes on."
    ]
    assert said_in(path, warnings.append) == ["before"]
    assert ["is cut short" in warning for warning in warnings] == [True]
    assert said_in(tmp_path / "report.pcapng", pytest.fail) == ["before", "after"]


async def test_a_full_disk_spares_the_earlier_report_and_the_settings(tmp_path, monkeypatch):
    report, settings, errors = tmp_path / "report.pcapng", tmp_path / "settings.toml", []
    for path in (report, settings):
        path.write_text("# yesterday's")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    async with acdream.Sandbox(lively=False, empty=True) as world, playing(world) as me:
        with pytest.raises(acdream.BadInputError, match=f"Cannot save the report .*: {FULL}"):
            me.save_report(report)
    SettingsFile(settings, errors.append).change(lambda _: {"theme": Theme.LIGHT})
    assert errors == [f"The settings cannot be saved in {settings} ({FULL}): changes last only for this run."]
    assert [path.read_text() for path in tmp_path.iterdir() if path.suffix != ".lock"] == ["# yesterday's"] * 2


async def test_a_village_with_no_room_anywhere_is_refused_in_a_sentence(monkeypatch):
    monkeypatch.setattr("app.sandbox.model.world.village_folder", disk_is_full)
    with pytest.raises(acdream.BadInputError, match=f"neither the cache nor the temporary folder: {FULL}"):
        await acdream.Sandbox().__aenter__()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk():
    command = [sys.executable, "-E", "-c", "from app.cli.main import main; main()", "--version"]
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, cwd=Path(acdream.__file__).parents[1])
    assert result.stderr.decode() == f"acdream: Cannot write the output: {FULL}.{os.linesep}"
    assert result.returncode == 3


@pytest.mark.parametrize(("free", "disabled"), [(200 << 10, "true"), (1 << 30, None)])
def test_mesa_keeps_no_shaders_on_a_nearly_full_disk(tmp_path, monkeypatch, free, disabled):
    monkeypatch.setattr(os, "environ", {"XDG_CACHE_HOME": str(tmp_path / "not" / "made")})
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))
    disable_shader_cache_on_full_disk()
    assert os.environ.get("MESA_SHADER_CACHE_DISABLE") == disabled


def test_a_warning_that_cannot_be_written_stops_nothing(read_only, monkeypatch):
    monkeypatch.setattr(sys, "stderr", SimpleNamespace(write=disk_is_full))
    file = SettingsFile(read_only / "settings.toml", warn)
    file.change(lambda _: {"theme": Theme.LIGHT})
    assert file.current.theme is Theme.LIGHT


def test_read_only_settings_are_used_and_changes_last_for_the_run(read_only):
    errors = []
    file = SettingsFile(read_only / "settings.toml", errors.append)
    file.change(lambda _: {"theme": Theme.LIGHT})
    file.change(lambda _: {"layout": "mine"})
    file.change(lambda _: {"layout": ""})
    assert (file.current.key_preset, file.current.theme) == ("original", Theme.LIGHT)
    assert errors == [f"The settings cannot be saved in {file.path} ({READ_ONLY}): changes last only for this run."]


def test_a_fetched_list_is_shown_though_it_cannot_be_kept(read_only, monkeypatch):
    fetched = b"<a><ServerItem><server_host>127.0.0.1</server_host></ServerItem></a>"
    monkeypatch.setattr("app.config.server_lists._download", lambda _: fetched)
    listed = list_servers(ListServers(source=ListSource.COMMUNITY, place="http://127.0.0.1/"))
    assert [server.address for server in listed.servers] == ["127.0.0.1:9000"]
    assert listed.notice.endswith(
        f"could not be kept for offline use in {read_only / 'cache/servers.xml'}: {READ_ONLY}."
    )


async def test_a_crash_is_named_though_its_report_cannot_be_saved(read_only, monkeypatch, caplog):
    async with acdream.Sandbox(lively=False, empty=True) as world, playing(world) as me:
        monkeypatch.setattr("actors.picker.Picker._select", lambda *_: 1 / 0)
        me.post(Select(guid=None))
        with pytest.raises(acdream.DisconnectedError, match=rf"Picker failed .* could not be saved .*\({READ_ONLY}\)"):
            await me.find("Nobody")
    assert "1 / 0" in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and pipes")
def test_a_replaced_file_keeps_its_mode_and_a_pipe_stays_a_pipe(tmp_path):
    file, pipe = tmp_path / "file", tmp_path / "pipe"
    file.touch()
    file.chmod(0o640)
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        for path in (file, pipe):
            replace_file(path, b"new")
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o640)


def test_folders_that_cannot_be_looked_into_give_no_server_lists(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    monkeypatch.setenv("APPDATA", str(tmp_path))
    with monkeypatch.context() as closed:
        closed.setattr(Path, "stat", refuse)
        cached, thwarg = (list_servers(ListServers(source=each)) for each in (ListSource.CACHE, ListSource.THWARG))
    assert (cached.servers, cached.notice, thwarg.servers) == ((), "", ())
    assert "choose its UserServerList.xml" in thwarg.notice
