"""Verdicts on passes, signatures and messages in a hand: docs/refusals.md."""

from tests.support.reference import plan
from tests.support.reference.asides import Aside, kept_cards
from tests.support.reference.jobs import S, commit, cut
from tests.support.reference.lobby import EJECTED, PLAYING
from tests.support.reference.log import sha
from tests.support.reference.messages import Misconduct, refuse
from tests.support.reference.requests import request

DECIDE, KEYS, HAND_PASS, NEXT_PASS, CHOOSE, READY, SIGN, PRESENCE = range(8)
PASSES = "Shuffled", "Relocked"


def judge(table, said):
    """Applies the message, or raises Refused or Misconduct."""
    lobby, tagged = table.lobby, hasattr(said, "tag")
    refuse("ejected", any(seat.standing == EJECTED for seat in lobby.seats_of(said.author)))
    refuse("unreadable", not said.kind)
    refuse("closed", lobby.closed and not (tagged or said.kind in (*PASSES, "SignLine")))
    if said.kind == "Overdue":
        overdue(table, said)
    elif said.kind == "SignLine":
        sign_line(table, said)
    elif not hasattr(said, "seat"):
        request(table, said)
    else:
        refuse("no-such-seat", not (seat := lobby.seat(said.seat)))
        refuse("not-your-seat", seat.key != said.author)
        OF_A_SEAT.get(said.kind, in_hand)(table, seat, said)


def take_pass(table, seat, said):
    jobs = {NEXT_PASS: table.job, HAND_PASS: table.running and table.play.job}
    task = next((task for task, job in jobs.items() if job and job.name == said.job), None)
    refuse("pass-not-due", not table.answers(said, task))
    jobs[task].take(table.log.table_id, said)
    if task == HAND_PASS and jobs[task].next_seat() is None:
        table.play.finish_job()
        table.play.advance()


def ready(table, seat, said):
    refuse("ready-not-due", not table.answers(said, READY) or said.terms != plan.terms(table))
    awaited = any(aside.waits_for(seat.id) for aside in table.lobby.asides)
    refuse("keys-outstanding", seat.debt or awaited)
    table.readies[seat.id] = said


def overdue(table, said):
    lobby, members = table.lobby, table.log.members
    refuse("not-a-member", said.author not in members)
    refuse("no-such-duty", said.task == SIGN or not table.answers(said, said.task))
    seat, duty = lobby.seats[said.seat], table.duties[said.seat, said.task]
    duty.said.add(said.author)
    if 2 * len(duty.said & members) <= len(members):
        return
    del table.duties[said.seat, said.task]
    if said.task <= HAND_PASS:
        two = len(table.live()) == len({lobby.seats[s].key for s in table.live()}) == 2
        if two and not table.rules.tournament and (kept := kept_cards(table.play)) is not None:
            lobby.asides.append(Aside(table.play, kept, seat.id))
            lobby.asides[-1].update(lobby.seats)
    if said.task != PRESENCE:
        lobby.bench(seat)
    if NEXT_PASS <= said.task <= READY:
        seat.stalled = True
    else:
        table.mark_away(seat.key)


def line(table, me):
    """The person's ledger line, or None while it is not certain."""
    seats, play = table.lobby.seats_of(me.key), table.play
    net = sum(seat.stack - seat.bought for seat in seats)
    if table.lobby.closed:
        return net
    if not me.gone or any(seat.entered and seat.stack for seat in seats):
        return None
    for seat in filter(table.dealt_in, seats):
        if seat.id in table.live() or play.hand.begun <= play.hand.game.first_bet:
            return None
        index = play.dealt.index(seat.id)
        net -= play.deal[5][index] - play.hand.stacks[index]
    return net


def sign_line(table, said):
    refuse("no-seat", not (me := table.lobby.person(said.author)))
    refuse("already-signed", me.signed)
    set_aside = sum(aside.chips for aside in table.lobby.asides_of(me.key))
    refuse("wrong-line", (line(table, me), set_aside) != (said.net, said.set_aside))
    me.signed, table.signed_lines[me.key] = True, said.net


def reveal(table, seat, said):
    refuse("reveal-not-owed", not seat.debt or seat.debt[1] != said.tag)
    if sha(b"".join(map(commit, cut(said.scalars, S)))) != seat.debt[3]:
        raise Misconduct
    seat.debt = None


def claim(table, seat, said):
    aside = next((aside for aside in table.lobby.asides if aside.waits_for(seat.id)), None)
    refuse("nothing-to-claim", not aside or aside.tag != said.tag)
    refuse("claim-after-close", table.lobby.closed and seat.away)
    aside.claim(seat.id, said.scalars)
    aside.update(table.lobby.seats)


def in_hand(table, seat, said):
    play = table.play
    refuse("wrong-tag", not play or said.tag != play.tag or seat.id not in play.dealt)
    if said.kind == "Flaunt":
        return flaunt(play, seat, said)
    refuse("not-live", seat.id not in table.live())
    locks, seals, answers = play.owed(seat.id)
    if said.kind == "Open":
        refuse("keys-not-owed", not play.open(said.keys, locks))
    elif said.kind == "Seal":
        refuse("seal-not-owed", not seals or not seals <= set(said.positions))
        for number in seals:
            play.positions[number].sealed.add(seat.id)
    elif said.kind == "Answer":
        refuse("answer-not-owed", not answers or not answers <= set(said.positions))
        for number in answers:
            position = play.positions[number]
            position.answered.add(seat.id)
            senders = {sender for at, sender in said.rejects if at == number}
            position.rejected |= senders & position.sealed - {seat.id}
    else:
        act(table, seat, said)
    return play.advance()


def flaunt(play, seat, said):
    own = [p for p in play.positions if p.slot and play.owner(p.slot) == seat.id]
    locks = {(position.number, seat.id) for position in own if position.closed() == {seat.id}}
    refuse("nothing-to-show", not play.over() or not play.open(said.keys, locks))


def act(table, seat, said):
    play, wait, kind = table.play, table.play.hand.wait, said.action[0]
    in_turn = table.answers(said, DECIDE)
    legal = in_turn and wait.legal(wait.seat, said.action)
    declines = in_turn and kind == "decline" and wait.kind == "payorfold"
    if kind in ("fold", "muck") or (said.keys and kind != "show") or declines:
        give_up(table, seat, said, legal)
    else:
        refuse("not-your-turn", not in_turn)
        refuse("illegal-action", not legal)
        play.hand.move(said.action)
        play.advance()
        play.open(said.keys, play.owed(seat.id)[0])
    seat.timeouts = seat.timeouts + 1 if said.timed_out else 0
    if seat.timeouts >= 2 and seat.standing == PLAYING:
        table.sit_out(seat)


def give_up(table, seat, said, legal):
    play, seats = table.play, table.lobby.seats_of(seat.key)
    owed = play.fold_owes(seat.id)
    lacking = owed - {(number, lock) for number, lock, _ in said.keys}
    live = [other.id for other in seats if other.id in play.live()]
    owing = any(any(play.owed(other)) for other in live)
    refuse("fold-while-owing", not lacking and len(live) > 1 and owing)
    play.open(said.keys, owed)
    if legal:
        play.hand.move(said.action)
        play.advance()
    play.kill(seat.id)
    for other in seats if lacking else []:
        if other is seat or other.id in play.live():
            table.lobby.bench(other)
            play.kill(other.id)


OF_A_SEAT = dict.fromkeys(PASSES, take_pass) | {"Ready": ready, "Reveal": reveal, "Claim": claim}
