"""Admissions and motions: "Coming in" and "Votes" in docs/refusals.md."""

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from tests.support.reference import amendments, names
from tests.support.reference.game import game_of
from tests.support.reference.lobby import BANNED, PLAYING, REMOVED, Poll, Seat
from tests.support.reference.messages import Refused, refuse

ADMISSIONS = "Admit", "AdmitWatcher"


def agreeable(key):
    try:
        X25519PrivateKey.from_private_bytes(bytes(32)).exchange(
            X25519PublicKey.from_public_bytes(key)
        )
    except ValueError:
        return False
    return True


def check_admission(table, kind, key, name, sealing_key=None, bot=False, chips=0):
    lobby, person = table.lobby, table.lobby.person(key)
    here = person and not person.gone
    refuse("barred", person and person.standing >= BANNED)
    if kind == "AdmitWatcher":
        refuse("already-admitted", here or lobby.watching(key))
        refuse("bad-name", not names.allowed(name))
        refuse("watchers-full", len(lobby.watchers) >= 30)
        return
    refuse("no-seat", bot and not here)
    refuse("already-seated", here and not bot)
    refuse("bad-name", not names.allowed(name))
    refuse("entries-closed", table.rules.tournament and lobby.started)
    if chips and (bot or not person):
        rules = table.rules
        least = rules.least_buy_in if rules.least_buy_in or rules.most_buy_in else rules.chips
        refuse("bad-buy-in", not least <= chips <= rules.most)
    refuse("roster-full", (bot or not person) and len(lobby.seats) >= 100)
    refuse("table-full", len(lobby.places()) >= lobby.seats_at_most())
    refuse("bad-sealing-key", not agreeable(sealing_key))


def check(table, motion):
    lobby, (kind, *fields) = table.lobby, motion
    refuse("closing", lobby.closing)
    if kind == "Start":
        refuse("already-started", lobby.started)
        refuse("too-few-players", len(lobby.places()) < lobby.needs())
    elif kind in ADMISSIONS:
        check_admission(table, *motion)
    elif kind == "Dismiss":
        refuse("no-such-watcher", not lobby.watching(fields[0]))
    elif kind in ("Remove", "Grant"):
        refuse("no-such-seat", not (seat := lobby.seat(fields[0])))
        if kind == "Remove":
            refuse("already-gone", seat.standing >= BANNED or (seat.gone and not fields[1]))
            refuse("bot-ban", fields[1] and seat.owner is not None)
        else:
            refuse("no-grant", seat.gone or table.rules.tournament)
            refuse("early-grant", not lobby.started)
    elif kind == "ChangeRules":
        amendments.check(table, motion)
    elif kind == "ChangeGame":
        files, dealers_choice, *_ = fields[0]
        refuse("bad-game", not all(map(game_of, files)))
        fits = any(game_of(file).fits(max(2, len(lobby.places()))) for file in files)
        refuse("game-does-not-fit", not (dealers_choice or fits))


def admit(table, key, name, sealing_key, bot, chips=0, place=None):
    lobby, seat = table.lobby, table.lobby.person(key)
    new = bot or not seat
    if new:
        name = names.distinct(name, [other.name for other in lobby.seats])
        seat = Seat(len(lobby.seats), key, name, sealing_key, seat.id if bot else None)
        seat.time_bank = table.rules.time_bank
        seat.give(chips or table.rules.chips)
        lobby.seats.append(seat)
    else:
        if seat.signed:
            seat.earlier_lines.append(table.signed_lines[key])
        seat.sealing_key, seat.standing, seat.away, seat.signed = sealing_key, PLAYING, False, False
    if not seat.placed:
        free = place in range(lobby.seats_at_most()) and place not in lobby.places()
        lobby.take_place(seat, place if free else None, new)
    lobby.dismiss(key)


def carry_out(table, motion, place=None, yes=()):
    lobby = table.lobby
    match motion:
        case ["Start"]:
            lobby.started = True
        case ["Admit", *fields]:
            admit(table, *fields, place=place)
        case ["AdmitWatcher", key, name]:
            others = [seat.name for seat in lobby.seats if seat.key != key]
            others += [other for _, other in lobby.watchers]
            lobby.watchers.append([key, names.distinct(name, others)])
        case ["Dismiss", key]:
            lobby.dismiss(key)
        case ["Remove", target, ban]:
            lobby.remove(lobby.seats[target], BANNED if ban else REMOVED)
        case ["Grant", target, chips]:
            lobby.seats[target].give(chips)
        case ["ChangeGame", mix]:
            lobby.mix, lobby.progress, lobby.choice = mix, [], b""
            lobby.game_index = lobby.game_hands = 0
            table.pending.pop("unit", None)
        case ["ChangeRules", *_]:
            amendments.adopt(table, motion, yes)
        case ["BombPot"]:
            lobby.bomb_pot = True
        case ["Adjourn", *_]:
            lobby.closing = True


def voters(table, motion):
    """The voters' seats, and how many votes this motion needs."""
    lobby, rules, kind = table.lobby, table.rules, motion[0]
    people = [person for person in lobby.people() if not person.gone]
    if rules.tournament and kind in ("ChangeGame", "ChangeRules", "BombPot"):
        keys = {seat.key for seat in lobby.seats if seat.stack and seat.placed}
        everyone = {person.id for person in lobby.people() if person.key in keys}
        return everyone, len(everyone)
    people = [person for person in people if lobby.started or not person.away]
    is_awaited = any(person.away and lobby.asides_of(person.key) for person in people)
    if motion == ["Adjourn", True] and not rules.tournament and not is_awaited:
        people = [person for person in people if not person.away] or people
    anyone = kind in (*ADMISSIONS, "Remove", "Dismiss") or (rules.rebuys and not rules.tournament)
    kept = [
        person
        for person in people
        if any(seat.stack for seat in lobby.seats_of(person.key))
        or lobby.asides_of(person.key)
        or (anyone and not person.away)
    ] or people
    needed = len(kept) // 2 + 1
    if kind in ADMISSIONS and (attended := [person for person in kept if not person.unattended]):
        kept, needed = attended, min(needed, len(attended))
    return {person.id for person in kept}, needed


def withdraw(poll, person):
    poll.yes, poll.no = ([s for s in side if s != person.id] for side in (poll.yes, poll.no))


def vote(poll, person, yes):
    withdraw(poll, person)
    (poll.yes if yes else poll.no).append(person.id)


def propose(table, key, motion):
    lobby, kind = table.lobby, motion[0]
    check(table, motion)
    poll = next((poll for poll in lobby.polls if poll.motion == motion), None)
    if not poll:
        alike = [poll for poll in lobby.polls if poll.motion[0] == kind]
        bot = kind == "Admit" and motion[4]
        dropped = [poll for poll in alike if poll.proposer == key and not bot]
        alike = [poll for poll in alike if poll not in dropped]
        if len(alike) >= (2 if kind == "ChangeGame" else 20):
            refuse("polls-full", kind not in ADMISSIONS)
            dropped.append(min(alike, key=lambda poll: backers(lobby, alike).count(poll)))
        lobby.polls_opened += 1
        poll = Poll(lobby.polls_opened, motion, key, lobby.hands)
        lobby.polls = [other for other in lobby.polls if other not in dropped] + [poll]
    person = lobby.person(key)
    if person and person.id in voters(table, motion)[0]:
        vote(poll, person, True)


def backers(lobby, polls):
    """Each poll, once for each person who backs it."""
    backed = (
        [p for p in polls if me.id in p.yes and p.proposer != me.key] for me in lobby.people()
    )
    return [poll for own in backed for poll in own[-2:]]


def decide(table):
    lobby = table.lobby
    for poll in list(lobby.polls):
        try:
            check(table, poll.motion)
        except Refused:
            lobby.polls.remove(poll)
            continue
        seats, needed = voters(table, poll.motion)
        if len(seats & set(poll.yes)) >= needed:
            carry_out(table, poll.motion, yes=poll.yes)
        elif len(seats - set(poll.no)) >= needed and lobby.hands < poll.hands + 5:
            continue
        lobby.polls.remove(poll)
