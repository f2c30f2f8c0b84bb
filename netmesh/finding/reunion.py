"""Finding the other peers of our own table by their notices, when known addresses fail."""

import trio

from netmesh.finding.boards import Boards
from netmesh.finding.notices import Notice
from netmesh.finding.search import LOOK_SECONDS, Search, Visit
from netmesh.links.mesh import Mesh

_SLOW_LOOK_SECONDS = 1.0


async def reunite(mesh: Mesh, boards: Boards) -> None:
    dialer, topology, topic = mesh.dialer, mesh.topology, mesh.credentials.notice_topic

    def choose(notice: Notice) -> Visit | None:
        present = (topology.key, *topology.reachable, *topology.links)
        if not notice.is_about(topic()) or any(notice.is_about(topic(key)) for key in present):
            return None
        return dialer.meet_anyone

    async with trio.open_nursery() as nursery:
        while True:
            await dialer.until_someone_is_lost()
            search = Search(boards, nursery, dialer.sighting_failed)
            sure_at = trio.current_time() + boards.patience
            while dialer.misses_someone():
                search.look(choose)
                if trio.current_time() >= sure_at and not search.calls_in_flight:
                    dialer.stop_hoping()
                await trio.sleep(LOOK_SECONDS if dialer.hopes_for_notice else _SLOW_LOOK_SECONDS)
