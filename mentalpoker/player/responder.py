"""Sends what the committed state says that our seats owe, and nothing before it does."""

from contextlib import suppress
from functools import partial

from games.actions import Action, Show
from games.bots.simple import CallBot, RandomBot
from games.engine.hand import Hand
from games.engine.pending import Deliver
from games.format.library import bundled_game, bundled_names
from games.slots import Place
from games.turns import default_action
from mentalpoker.deck.keys_owed import owed_by, owed_on_folding, owed_on_showing, own_hidden_cards
from mentalpoker.deck.passes import Job, ShuffleTask
from mentalpoker.player import claims
from mentalpoker.player.keyring import LostKey
from mentalpoker.player.peer import Peer, Work
from mentalpoker.player.private_cards import SeatCards
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.relock import Relock, prove_relock
from mentalpoker.sra.shuffle import Shuffle, prove_shuffle
from mentalpoker.table import messages as m
from mentalpoker.table import next_hand, set_aside_pots, signed_lines
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.messages import Choose, RemoveBot, SitOut, Task
from mentalpoker.table.rules import fits, game_of
from mentalpoker.table.state import Duty

# No honest duty takes this many messages; it keeps a fault of ours from flooding the log.
_MOST_ATTEMPTS = 20
_RUN_OUT_SECONDS = 1.2  # for people to take in each card of an all-in
_DEALING_SECONDS = 0.25
_ANSWERS: dict[Task, tuple[type, ...]] = {
    Task.DECIDE: (m.Act,),
    Task.KEYS: (m.Open, m.Seal, m.Answer),
    Task.HAND_PASS: (m.Shuffled, m.Relocked),
    Task.DECK_PASS: (m.Shuffled, m.Relocked),
    Task.CHOOSE: (Choose,),
    Task.READY: (m.Ready,),
}
_LOST = "This copy of the table lacks keys that you dealt with: resume it where you last played."


def pay(peer: Peer) -> None:
    for seat in peer.seats:
        try:
            _reveal(peer, seat)
            _show(peer, seat)
            for task in _ANSWERS:
                duty = peer.state.duties.get((seat.id, task))
                if duty and not _is_moot(peer, task) and is_unanswered(peer, duty):
                    _pay(peer, seat, duty)
        except LostKey:
            peer.warn_once(_LOST)
    _sign(peer)


def claim_pots(peer: Peer) -> None:
    """Even at a table that cannot commit, where whoever is there keeps the claim."""
    for seat in peer.table.state.seats_of(peer.key):
        try:
            claims.claim(peer, seat)
        except LostKey:
            peer.warn_once(_LOST)


def accepts(peer: Peer, terms: m.Terms) -> bool:
    """A first signature enters him in a tournament, for every game that it can bring."""
    state, profile = peer.state, peer.profile
    enters = state.is_signed_tournament and not all(seat.entered for seat in peer.seats)
    return profile.accepts(terms, state.rules) and (
        not enters or profile.accepts_mix(state.lasting.mix)
    )


def is_unanswered(peer: Peer, duty: Duty) -> bool:
    if duty in peer.working or peer.attempts.get(duty, 0) >= _MOST_ATTEMPTS:
        return False
    if duty.task is Task.CHOOSE:
        return not peer.post.has(Choose)
    return not peer.post.has(_ANSWERS[duty.task], duty.seat, duty.turn)


def act(peer: Peer, duty: Duty, action: Action, timed_out: bool = False) -> None:
    sight = peer.sights[duty.seat]
    keys = fold_keys(sight) if sight.play.is_fold(action) else ()
    if isinstance(action, Show):  # which saves each player at a showdown a round of the log
        with suppress(LostKey):
            keys = sight.keys(owed_on_showing(sight.play.cards, duty.seat))
    _answer(peer, duty, m.Act(duty.seat, sight.play.tag, action, keys, timed_out))


def _is_moot(peer: Peer, task: Task) -> bool:
    """Whoever is going signs for no more hands, but one who plays on must not hold up the deck."""
    if task is Task.DECK_PASS:
        return peer.is_leaving
    return peer.departure is not None and task in (Task.CHOOSE, Task.READY)


def _pay(peer: Peer, seat: Seat, duty: Duty) -> None:
    state = peer.state
    if duty.task is Task.DECIDE:
        _decide(peer, seat, duty)
    elif duty.task is Task.KEYS:
        sight = peer.sights[seat.id]
        pause: float = sight.play.pause if peer.settings.honours_waits else 0
        if peer.settings.result_seconds and _is_run_out(sight.play.hand):
            pause = max(pause, _RUN_OUT_SECONDS)
        if peer.is_time(peer.first_seen[duty] + pause):
            _answer(peer, duty, sight.payment(owed_by(sight.play.cards, seat.id), state))
    elif duty.task is Task.HAND_PASS and state.play and state.play.cards.job:
        _prove(peer, duty, state.play.cards.job)
    elif duty.task is Task.DECK_PASS and state.upcoming:
        # The hand's first cards come before the next deck, on a machine that does both.
        play = state.running
        is_dealing = play is not None and play.actor is None and state.upcoming.deck.step == 0
        if not is_dealing or peer.is_time(peer.first_seen[duty] + _DEALING_SECONDS):
            _prove(peer, duty, state.upcoming.deck)
    elif duty.task is Task.READY:
        _get_ready(peer, seat, duty)
    elif duty.task is Task.CHOOSE:
        _choose(peer, seat, duty)


def _sign(peer: Peer) -> None:
    for person in peer.seats[:1]:
        message = signed_lines.signature(peer.state, person)
        if message and not peer.post.has((type(message), m.AskSeat)):
            peer.send(message)


def _is_run_out(hand: Hand) -> bool:
    """Whether the hands lie open and only cards are left to come."""
    held = [slot for slot in hand.slots if slot.owner in hand.live and slot.place is Place.HELD]
    coming = hand.pending.slots if isinstance(hand.pending, Deliver) else ()
    dealt = [slot for slot in held if slot.id not in coming]
    with_chips = sum(bool(hand.stacks[seat]) for seat in hand.live)
    return with_chips < 2 and bool(dealt) and all(slot.face is not None for slot in dealt)


def _answer(peer: Peer, duty: Duty, message: m.Message) -> None:
    peer.attempts[duty] = peer.attempts.get(duty, 0) + 1
    peer.send(message, duty.turn)


def fold_keys(sight: SeatCards) -> tuple[m.Key, ...]:
    with suppress(LostKey):
        return sight.keys(owed_on_folding(sight.play.cards, sight.seat))
    return ()


def _decide(peer: Peer, seat: Seat, duty: Duty) -> None:
    sight, bot = peer.sights[seat.id], peer.bots.get(seat.id)
    turn = sight.play.hand.turn
    if turn is None or (peer.is_leaving and peer.post.has(m.Act, seat.id)):
        return
    if peer.is_leaving:
        # He stays only for an all-in. With none, he is about to fold or to go without a word.
        if any(sight.play.is_all_in(each.id) for each in peer.seats):
            act(peer, duty, default_action(turn))
    elif bot is None:
        if peer.has_run_out(peer.clocks.left_to_answer(peer.state, duty)):
            act(peer, duty, default_action(turn), timed_out=True)
    elif peer.is_time(peer.first_seen[duty] + peer.settings.think_seconds):
        view = sight.play.hand.view(sight.index, sight.known())
        if type(bot) in (CallBot, RandomBot):  # too quick to be worth a thread
            act(peer, duty, bot.decide(view))
        else:
            peer.start(Work(duty, partial(bot.decide, view), partial(act, peer, duty)))


def _prove(peer: Peer, duty: Duty, job: Job) -> None:
    task, checker, rng = job.task(), peer.state.checker, peer.rng
    group, key = checker.group, partial(peer.keyring.key, duty.seat)
    peer.keyring.sow(duty.seat, task)
    if isinstance(task, ShuffleTask):
        secret = key(task.key)

        def prove() -> Shuffle | Relock:
            return prove_shuffle(group, task.context, task.deck(group), secret, rng)
    else:
        keys = {name: key(name) for name in {*task.old_keys, *task.new_keys}}
        old, new = [keys[name] for name in task.old_keys], [keys[name] for name in task.new_keys]
        if old:
            peer.keyring.confirm(old[0], task.commitments[0])

        def prove() -> Shuffle | Relock:
            return prove_relock(group, task.context, task.elements, task.commitments, old, new, rng)

    def send(proof: Shuffle | Relock) -> None:
        checker.vouch_for(task.context, proof)
        if isinstance(proof, Shuffle):
            _answer(peer, duty, m.Shuffled(duty.seat, job.name, proof))
        else:
            _answer(peer, duty, m.Relocked(duty.seat, job.name, proof))

    peer.start(Work(duty, prove, send))


def _get_ready(peer: Peer, seat: Seat, duty: Duty) -> None:
    state, profile, terms = peer.state, peer.profile, duty.detail
    owes = (seat.debt and not peer.post.has(m.Reveal, seat.id)) or (
        set_aside_pots.unopened(state, seat) and not peer.post.has(m.Claim, seat.id)
    )
    if not isinstance(terms, m.Terms) or owes:
        return
    is_person = seat.owner is None and peer.strategy(seat) is None
    # His bots' losses are his, so they too wait for his word.
    if peer.settings.strategy is None and not accepts(peer, terms):
        decline = SitOut() if is_person else RemoveBot(seat.id)
        late = peer.has_run_out(peer.clocks.left_to_answer(state, duty))
        if late and not peer.post.has(type(decline), turn=duty.turn):
            _answer(peer, duty, decline)
    elif peer.is_time(peer.look_until):
        played = min(round(peer.clocks.played), 86_400) if state.lasting.hands else 0
        wall_time = int(peer.settings.wall_clock())
        wishes = (profile.straddle and is_person, profile.run_twice or not is_person)
        _answer(peer, duty, m.Ready(seat.id, terms, played, wall_time, *wishes))


def _choose(peer: Peer, seat: Seat, duty: Duty) -> None:
    if peer.strategy(seat) is not None:
        players = next_hand.players_next(peer.state)
        offered = map(bundled_game, bundled_names())
        if peer.state.is_signed_tournament:
            offered = map(game_of, peer.state.lasting.mix.games)
        sources = [game.source for game in offered if fits(game, players)]
        _answer(peer, duty, Choose(peer.rng.choice(sources) if sources else None))
    elif peer.has_run_out(peer.clocks.left_to_answer(peer.state, duty)):
        _answer(peer, duty, Choose(None))


def _reveal(peer: Peer, seat: Seat) -> None:
    if seat.debt and not seat.is_barred and not peer.post.has(m.Reveal, seat.id):
        keys = [peer.keyring.key(seat.id, name) for name in seat.debt.key_names()]
        group = peer.state.checker.group
        data = group.encode_scalars(keys)
        try:
            seat.debt.check(group, data)
        except ProofError:
            raise LostKey from None
        peer.send(m.Reveal(seat.id, seat.debt.tag, data))


def _show(peer: Peer, seat: Seat) -> None:
    sight = peer.sights.get(seat.id)
    if (
        sight
        and seat.owner is None
        and sight.play.over
        and sight.play.deal.number == peer.shows_hand
    ):
        peer.shows_hand = 0
        hidden = own_hidden_cards(sight.play.cards, seat.id).values()
        if keys := sight.keys((position, seat.id) for position in hidden):
            peer.send(m.Flaunt(seat.id, sight.play.tag, keys))
