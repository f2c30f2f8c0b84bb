import pytest

from netmesh.finding import search
from netmesh.finding.local_board import LocalBoard
from netmesh.node import NetOptions
from tests.support.links.meshes import LOOPBACK
from tests.support.links.relay_server import RelayServer


@pytest.fixture(scope="package")
def relay():
    with RelayServer() as server:
        yield server.address


@pytest.fixture
def relay_only(relay, monkeypatch):
    """Options for tables and callers who can meet at the relay and nowhere else."""
    monkeypatch.setattr(LocalBoard, "look", lambda _: [])
    return NetOptions(LOOPBACK, (relay,))


@pytest.fixture(params=["board", "relay"])
def way(request):
    if request.param == "relay":
        return request.getfixturevalue("relay_only")
    return NetOptions(LOOPBACK)


@pytest.fixture(autouse=True)
def _call_again_soon(monkeypatch):
    monkeypatch.setattr(search, "_RECALL_SECONDS", 0.3)
