"""Pots that were set aside: opening our keys to them, and keeping claims that cannot commit."""

from mentalpoker.deck.run_out import check_opening, key_names
from mentalpoker.player.keyring import LostKey
from mentalpoker.player.peer import Peer
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import set_aside_pots
from mentalpoker.table.disputes import CLAIM_SECONDS, claimed_asides, with_late_claim
from mentalpoker.table.lasting_state import Seat, SetAsidePot
from mentalpoker.table.messages import Claim
from netmesh.chain.events import Said


def claim(peer: Peer, seat: Seat) -> None:
    """Always, win or lose: the keys give only the true result."""
    state = peer.table.state
    aside = set_aside_pots.unopened(state, seat)
    if aside is None or seat.is_barred or peer.post.has(Claim, seat.id):
        return
    if aside.tag in peer.claimed:  # a closed table refuses it, and the others keep it
        return
    side, group = aside.seats.index(seat.id), state.checker.group
    keys = [peer.keyring.key(seat.id, name) for name in key_names(aside.cards, side)]
    data = group.encode_scalars(keys)
    try:
        check_opening(group, aside.cards, side, data)
    except ProofError:
        raise LostKey from None
    peer.claimed.add(aside.tag)
    peer.send(Claim(seat.id, aside.tag, data))


def keep_late_claims(peer: Peer, waiting: list[Said]) -> None:
    """For a table that has closed, or that everyone has quit: its log may never take them."""
    state, store = peer.table.state, peer.store
    for aside in open_pots(peer):
        for said in waiting:
            if with_late_claim(state, aside, said):
                store.save("claims", [*store.claims(), said])
                if (claimant := state.seats_of(said.author)[0]).away:
                    number = aside.deal.number
                    text = f"{claimant.name} claims the pot of hand {number}: see the ledger."
                    peer.tell("claim", text, hand=number, name=claimant.name)
                break


def drop_taken_claims(peer: Peer) -> None:
    """Those that the log has taken after all."""
    state, kept = peer.table.state, peer.store.claims()
    needed = [s for s in kept if any(with_late_claim(state, a, s) for a in state.lasting.asides)]
    if needed != kept:
        peer.store.save("claims", needed)


def note_deadlines(peer: Peer) -> None:
    """By our own clock, since either player would gain by stating the time."""
    deadlines = peer.store.deadlines()
    hands = {aside.deal.number for aside in peer.table.state.lasting.asides} - deadlines.keys()
    if hands:
        until = int(peer.settings.wall_clock()) + CLAIM_SECONDS
        peer.store.save("deadlines", deadlines | dict.fromkeys(hands, until))


def open_pots(peer: Peer) -> list[SetAsidePot]:
    """Those for which we would still take a claim."""
    state, deadlines, now = peer.table.state, peer.store.deadlines(), peer.settings.wall_clock()
    return [
        aside
        for aside in claimed_asides(state, peer.store.claims())
        if not aside.shares and now <= deadlines.get(aside.deal.number, now)
    ]
