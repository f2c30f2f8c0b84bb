"""Finding a table by the number of its short code, and trading the words for its invite."""

from contextlib import closing

import trio

from netmesh.errors import JoinError, NetError, SpokenCodeError
from netmesh.finding.search import Search, open_search
from netmesh.links import spoken_code
from netmesh.links.address import Address
from netmesh.links.credentials import derive
from netmesh.links.dialer import JOIN_SECONDS
from netmesh.links.handshake import Busy, Rejection, WrongPlace
from netmesh.links.invite import Invite
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.relay import PUBLIC_RELAYS
from netmesh.links.settings import NetOptions
from netmesh.links.short_code import ShortCode

# Each proof lets whoever answered test one guess at our words.
MOST_PROOFS = 3
_SPARE_SECONDS = 2.0
# After a no, how long to look for another table that has drawn the same number.
_SECOND_LOOK_SECONDS = {"relay": 4.0, "network": 2.0, "machine": 0.3}
_TURN_SECONDS = 3.0


def code_topic(number: str) -> bytes:
    return derive(number.encode(), b"", b"code notice")


def code_token(number: str) -> bytes:
    return derive(number.encode(), b"", b"code relay")


async def fetch_by_code(text: str, options: NetOptions) -> Invite:
    """Raises SpokenCodeError if the code is misspelt or wrong, and JoinError if no table is met."""
    code = ShortCode.parse(text)
    public = PUBLIC_RELAYS if code.is_long and not options.same_network else ()
    attempt = _Attempt(code, tuple(dict.fromkeys(options.relays + public)))
    async with open_search(options, attempt.failed) as search:
        return await attempt.run(search)


class _Attempt:
    """Makes one guess at each table that has the number, however many of its peers answer."""

    def __init__(self, code: ShortCode, relays: tuple[Address, ...]) -> None:
        self._code = code
        self._relays = relays
        self._invite: Invite | None = None
        self._refusal: NetError | None = None
        self._failure: str | None = None
        self._marks_refused: set[bytes] = set()
        self._proved_to: list[Address] = []
        self._turn = trio.Lock()
        self._waiting = trio.CancelScope()
        self._second_look = 0.0

    async def run(self, search: Search) -> Invite:
        topic, token = code_topic(self._code.number), code_token(self._code.number)
        search.nursery.start_soon(
            search.keep_looking, lambda notice: self._visit if notice.is_about(topic) else None
        )
        for relay in self._relays:
            search.nursery.start_soon(search.keep_calling, relay, lambda: token, self._visit)
        reach = "relay" if self._relays else "network" if search.boards.uses_network else "machine"
        self._second_look = _SECOND_LOOK_SECONDS[reach]
        seconds = JOIN_SECONDS if self._relays else search.boards.patience + _SPARE_SECONDS
        self._waiting.deadline = trio.current_time() + seconds
        with self._waiting:
            await trio.sleep_forever()
        if self._invite is None:
            async with self._turn:  # A guess that is under way may still be right.
                pass
        if self._invite is None:
            raise self._refusal or JoinError(self._why_not_found(search))
        return self._invite

    def failed(self, address: Address, error: LinkError) -> None:
        who = f"The table behind relay {address}" if address in self._relays else address
        if isinstance(error, Rejection) and not isinstance(error, Busy | WrongPlace):
            self._refused(JoinError(f"{who} {error}."))
        elif isinstance(error, Busy) or not address.is_loopback:
            self._failure = f"{who} {error}"

    async def _visit(self, pipe: Pipe) -> None:
        with closing(pipe):
            mark = await spoken_code.greet(pipe)
            async with self._turn:
                if self._invite or not self._may_guess(pipe, mark):
                    return
                with trio.move_on_after(_TURN_SECONDS):
                    await self._guess(pipe, mark)
                    return
        raise LinkError("took the connection but did not answer")

    def _may_guess(self, pipe: Pipe, mark: bytes) -> bool:
        is_repeat = mark in self._marks_refused or (pipe.direct and pipe.address in self._proved_to)
        return not is_repeat and len(self._proved_to) < MOST_PROOFS

    async def _guess(self, pipe: Pipe, mark: bytes) -> None:
        cipher = await spoken_code.prove(pipe, self._code.words)
        self._proved_to.append(pipe.address)
        try:
            invite = await spoken_code.collect(pipe, cipher)
        except SpokenCodeError as error:
            self._marks_refused.add(mark)
            self._refused(error)
        else:
            self._invite = invite.by_way_of(pipe.address, pipe.direct)
            self._waiting.cancel()

    def _refused(self, error: NetError) -> None:
        if self._refusal is None:
            self._waiting.deadline = trio.current_time() + self._second_look
        if not isinstance(self._refusal, SpokenCodeError):
            self._refusal = error

    def _why_not_found(self, search: Search) -> str:
        if self._failure:
            return (
                f"{self._failure}, though it has the number {self._code.number}: check that the "
                "table is still open and that its firewall lets you in, or ask for the invite."
            )
        down = search.relay_failures
        places = ["on this network" if search.boards.uses_network else "on this machine"]
        places += [
            f"at relay {relay}" + (f" (which {down[relay]})" if relay in down else "")
            for relay in self._relays
        ]
        if not (self._relays or search.boards.uses_network):
            advice = "For a table on another machine, leave out --listen or add its --relay."
        elif not self._relays:
            advice = (
                "From another network, add the table's --relay, or ask for a code from a table "
                "opened with --internet. If this network blocks multicast, ask for the invite."
            )
        elif all(relay in down for relay in self._relays):
            advice = "Check your internet connection too, or ask for the invite."
        else:
            advice = "Or ask a player there for the invite."
        return (
            f"No table with the number {self._code.number} was found {' or '.join(places)}: "
            f"check the number, and that the table is open and has no newer code. {advice}"
        )
