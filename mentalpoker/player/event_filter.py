"""What a player is told beyond the table's own notices, and which of those he hears."""

from games.cards import card_text
from games.slots import Place
from mentalpoker.notice import Notice
from mentalpoker.player.peer import Peer
from mentalpoker.player.waiting import halt_text
from mentalpoker.table.hand import TableHand

_LOOK_AFTER_FOLDS = 0.5  # of the look at a showdown
_RETOLD = ("hand_started", "play", "action", "new_deck", "forfeit", "set_aside")


class News:
    def __init__(self) -> None:
        self._recap: list[str] = []
        self._sequencer = ""
        self._cards: tuple[TableHand, int, list[str]] | None = None  # as told, and at which step
        self._last_word: list[Notice] = []

    def pass_on(self, peer: Peer, notices: list[Notice]) -> None:
        """Of an entry that is new to him. Refusals are not for here."""
        self._retell(peer)
        for notice in notices:
            if notice.kind == "hand_settled":
                self._tell_cards(peer)
            if notice.kind in ("hand_settled", "shown"):
                play = peer.state.play
                share = 1 if play and (len(play.hand.live) > 1 or play.shown) else _LOOK_AFTER_FOLDS
                peer.look_until = peer.now + share * peer.settings.result_seconds
            if notice.kind == "closed":
                self._last_word.append(notice)  # after the last hand's check
            elif notice.kind != "refused":
                peer.notices.append(notice)
        if peer.state.running and peer.state.running.actor is not None:
            self._tell_cards(peer)

    def pass_over(self, notices: list[Notice]) -> None:
        """Of an old entry. Only the hand in play is worth telling again."""
        for notice in notices:
            if notice.kind in ("hand_started", "hand_settled"):
                self._recap = []
            if notice.kind in _RETOLD:
                self._recap.append(notice.text)

    def look_around(self, peer: Peer, is_level: bool) -> None:
        state, status = peer.state, peer.status
        if is_level or peer.seats:
            self.pass_on(peer, [])
        seats = state.seats_of(status.sequencer) if status.sequencer else []
        # Every arrival brings an election, so the lobby hears of the first only.
        matters = is_level and (state.lasting.started or not self._sequencer)
        if seats and seats[0].name != self._sequencer and matters and not state.rules.practice:
            self._sequencer = name = seats[0].name
            peer.tell("sequencer", f"{name} now orders the table's messages.", name=name)
        if status.halted:
            peer.warn_once(halt_text(peer))

    def tell_earlier_votes(self, peer: Peer) -> None:
        """To a newcomer: the host may have been the whole majority."""
        for text in peer.state.lasting.passed if not peer.seats else ():
            peer.tell("poll", f"Before you came: {text}", poll=0, outcome="earlier")

    def say_goodbye(self, peer: Peer) -> None:
        peer.notices += self._last_word
        self._last_word = []

    def _retell(self, peer: Peer) -> None:
        recap, self._recap = self._recap, []
        if peer.settings.result_seconds:  # a person, and not a script that would count it twice
            peer.notices += [Notice("play", text) for text in recap]

    def _tell_cards(self, peer: Peer) -> None:
        sight = peer.sights.get(peer.seats[0].id) if peer.seats else None
        if sight is None:
            return
        play = sight.play
        _, step, told = self._cards if self._cards and self._cards[0] is play else (play, -1, [])
        if step == play.steps:
            return
        known = sight.known()
        faces = [
            known.get(slot.id, slot.face)
            for slot in play.hand.slots
            if slot.owner == sight.index and slot.place in (Place.HELD, Place.MUCKED)
        ]
        cards = [card_text(face) for face in faces if face is not None]
        self._cards = play, play.steps, cards
        if cards and cards != told:
            peer.tell(
                "cards", f"Your cards: {' '.join(cards)}.", hand=play.deal.number, cards=cards
            )
