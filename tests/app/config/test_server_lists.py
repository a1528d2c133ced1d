import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from actors.messages.shell import ListedServer, ListServers, ListSource
from app.config.server_lists import list_servers, parse_server_list
from app.failures import BadInputError

COMMUNITY = """<?xml version="1.0" encoding="utf-8"?>
<ArrayOfServerItem xmlns:xsd="http://www.w3.org/2001/XMLSchema">
  <ServerItem>
    <id>1</id><name>Zoë's &lt;b&gt;World</name><description>No bots.
      Be kind.</description><emu>ACE</emu>
    <server_host>127.0.0.1</server_host><server_port>9050</server_port><type>PvE</type><status>Stable</status>
  </ServerItem>
  <ServerItem><name>Old</name><emu>GDL</emu><server_host>localhost</server_host></ServerItem>
  <ServerItem><name>Broken</name><server_host>localhost</server_host><server_port>soon</server_port></ServerItem>
</ArrayOfServerItem>
"""
SERVERS = (
    ListedServer(
        name="Zoë's <b>World",
        address="127.0.0.1:9050",
        emulator="ACE",
        kind="PvE Stable",
        description="No bots. Be kind.",
    ),
    ListedServer(name="Old", address="localhost:9000", emulator="GDL"),
)
THWARG = """<ArrayOfServerItem><ServerItem><name>Long name</name><alias>Mine</alias><emu>ACE</emu>
<connect_string> localhost : 9010 </connect_string><emu>ACE</emu></ServerItem></ArrayOfServerItem>"""


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr("app.config.server_lists.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@contextmanager
def serving(body):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.handle_request)
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}/Servers.xml"
        thread.join()


@pytest.mark.parametrize(
    "data",
    [
        COMMUNITY.encode(),
        COMMUNITY.encode("utf-8-sig"),
        COMMUNITY.replace("\n", "\r\n").encode("utf-16"),
        COMMUNITY.replace("utf-8", "utf-16").encode(),
        COMMUNITY.encode("cp1252"),
        ("\n " + COMMUNITY.replace("server_host", "Server_Host").replace(">9050<", "> 9050 <")).encode(),
        COMMUNITY.replace("xmlns:xsd", "xmlns").replace("ServerItem", "serveritem").replace("ACE<", "ace<").encode(),
    ],
    ids=["plain", "bom", "utf-16", "wrong declaration", "ansi", "spaces", "case and namespace"],
)
def test_a_list_reads_the_same_however_it_was_saved(data):
    assert parse_server_list(data, "it") == (SERVERS, "Left out, for want of a usable address: Broken.")


@pytest.mark.parametrize(
    "data", [b"", b"<html>Sign in</html>", b"<ArrayOfServerItem>", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>']
)
def test_anything_else_is_refused_by_name(data):
    with pytest.raises(BadInputError, match=r"^that\.xml is not a server list: "):
        parse_server_list(data, "that.xml")


def test_the_fetched_list_is_kept_for_offline_use_and_a_bad_answer_does_not_spoil_it():
    def fetch(url):
        return list_servers(ListServers(source=ListSource.COMMUNITY, place=url))

    assert list_servers(ListServers(source=ListSource.CACHE)).servers == ()
    with serving(COMMUNITY) as url:
        assert fetch(url).servers == SERVERS
    offline = fetch(url)
    assert (offline.servers, offline.notice.startswith(f"The list could not be fetched from {url}")) == (SERVERS, True)
    with serving("<html>Sign in</html>") as url:
        assert "is not a server list" in fetch(url).notice
    assert "must start with https://" in fetch("file:///servers.xml").notice
    assert list_servers(ListServers(source=ListSource.CACHE)).servers == SERVERS


def test_thwarglaunchers_list_is_found_under_wine(monkeypatch, tmp_path):
    monkeypatch.delenv("APPDATA", raising=False)
    monkeypatch.setenv("WINEPREFIX", str(tmp_path))
    assert "choose its UserServerList.xml" in list_servers(ListServers(source=ListSource.THWARG)).notice
    path = tmp_path / "drive_c/users/Zoë O'Neil/AppData/Roaming/ThwargLauncher/Servers/UserServerList.xml"
    path.parent.mkdir(parents=True)
    path.write_text(THWARG)
    listed = list_servers(ListServers(source=ListSource.THWARG))
    assert listed.servers == (ListedServer(name="Mine", address="localhost:9010", emulator="ACE"),)
