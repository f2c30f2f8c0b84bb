"""Planning, dealing and settling a hand: docs/checkpoints.md."""

from statistics import median_low
from typing import NamedTuple

from msgspec.msgpack import encode
from msgspec.structs import astuple

from tests.support.reference import needs
from tests.support.reference.dealing import Play
from tests.support.reference.game import blinds, game_of, one_pays, seats_of
from tests.support.reference.jobs import Job
from tests.support.reference.lobby import PLAYING
from tests.support.reference.log import H, sha
from tests.support.reference.messages import trimmed
from tests.support.reference.pots import divide
from tests.support.reference.stakes import change, first_levels, unit_of

NOTHING_TALLIED = [0, [], 0, bytes(32)]


class Plan(NamedTuple):
    hand: int
    file: bytes
    players: list
    dealt: list
    run_twice: bool


def able(table):
    ready = [s for s in table.lobby.seats if s.standing == PLAYING and s.stack]
    return [s for s in ready if not (s.away or s.stalled) and s.key in table.log.members]


def to_be_dealt(table, seats):
    if not table.rules.tournament:
        return seats
    entered = [s for s in table.lobby.seats if s.stack and s.placed and s.entered]
    return seats + [seat for seat in entered if seat not in seats]


def playable(table, seats):
    dealt = to_be_dealt(table, seats)
    present = [seat for seat in dealt if not (seat.away or seat.stalled)]
    if table.rules.tournament and len(table.lobby.contestants()) > 1:
        present = {seat.key for seat in present if not seat.gone}
    return seats and len(dealt) >= table.lobby.needs() and len(present) > 1


def roster(table):
    lobby, seats = table.lobby, able(table)
    if not lobby.started or lobby.closing or (table.running and lobby.hands == table.rules.hands):
        return []
    for until in sorted({max(seat.benched_until, lobby.hands + 1) for seat in seats}):
        if playable(table, chosen := [seat for seat in seats if seat.benched_until <= until]):
            return chosen
    return []


def clockwise(seats, first):
    return sorted(seats, key=lambda seat: (seat.place - first) % 10)


def in_turn(lobby, seats):
    return clockwise(seats, lobby.order[len(lobby.order) > 2] + 1 if lobby.order else 0)


def dealer(lobby, seats):
    return in_turn(lobby, seats)[0 if not lobby.order else -1 if len(seats) == 2 else -2]


def which_game(lobby, size):
    """The file or None, its index, and whether a new stint begins."""
    files, dealers_choice, hands_each, _ = lobby.mix
    if dealers_choice:
        file = lobby.choice or (lobby.game if 0 < lobby.game_hands < hands_each else None)
        return file if file and game_of(file).fits(size) else None, 0, bool(lobby.choice)
    over, games = lobby.game_hands >= (hands_each or size), lobby.games()
    indices = [(lobby.game_index + over + n) % len(files) for n in range(len(files))]
    fitting = [at for at in indices if games[at].fits(size)]
    index = (fitting or [at for at in indices if games[at].least <= size])[0]
    return files[index], index, over or index != lobby.game_index


def chooser(table):
    lobby, seats = table.lobby, roster(table)
    dealt = to_be_dealt(table, seats)
    if not seats or which_game(lobby, len(dealt))[0]:
        return None
    return clockwise(seats, dealer(lobby, dealt).place)[0]


def make_plan(table):
    lobby, seats = table.lobby, roster(table)
    if not seats:
        lobby.choice = lobby.choice if table.running else b""
        return None
    dealt = to_be_dealt(table, seats)
    if not (file := which_game(lobby, len(dealt))[0]):
        return None
    kept = (in_turn(lobby, seats) + in_turn(lobby, dealt[len(seats) :]))[: game_of(file).most]
    players = [seat.id for seat in seats if seat in kept]
    dealt = [seat.id for seat in clockwise(kept, dealer(lobby, kept).place + 1)]
    return Plan(lobby.hands + 1, file, players, dealt, table.rules.run_twice)


def update(table):
    plan = make_plan(table)
    if plan == table.plan:
        return
    table.plan, table.job = plan, None
    if plan:
        table.lobby.decks += 1
        name = H([table.log.table_id, table.lobby.decks, plan.hand, sha(plan.file), *plan[2:4]])
        game = game_of(plan.file)
        count = needs.first_deck(game, len(plan.dealt), table.rules.run_twice)
        table.job = Job(name, plan.players, range(len(game.deck)), count=count)


def terms(table):
    lobby, rules, plan = table.lobby, table.rules, table.plan
    game, digest, unit = game_of(plan.file), sha(plan.file), lobby.mix[3]
    levels = first_levels(game, unit)
    if rules.tournament and any(rules.tournament):
        levels = first_levels(game, levels[1] * 2**lobby.level)
    else:
        levels = next((item[1] for item in lobby.progress if item[0] == digest), levels)
    bomb = lobby.bomb_pot or (rules.bomb_pot_every and plan.hand % rules.bomb_pot_every == 0)
    fields = [plan.hand, digest, unit, levels[0], 2 * unit_of(levels[0]) if bomb else 0]
    return trimmed([*fields, tally(table) if rules.club else b"", lobby.amended], b"", None)


def tally(table):
    """Its digest."""
    rules, (*counts, past) = table.rules, table.lobby.tallied or NOTHING_TALLIED
    night = rules.club[0], table.log.table_id, rules.founded_at
    fields = [*night, *counts, rules.chip_value, rules.currency, past]
    return sha(b"mentalpoker tally" + encode(fields))


def write_tally(table, dealt):
    lobby = table.lobby
    _, earlier, _, past = lobby.tallied or NOTHING_TALLIED
    keys = [key for key, _, _ in earlier] + [seat.key for seat in dealt]
    lines = [
        [person.key, person.name, sum(s.stack - s.bought for s in lobby.seats_of(person.key))]
        for person in lobby.people()
        if person.key in keys
    ]
    held = sum(aside.chips for aside in lobby.asides)
    lobby.tallied = [lobby.hands, lines, held, sha(past + tally(table)[:12])]


def unready(table):
    wanted, signed = terms(table), table.readies
    return [s for s in table.plan.players if s not in signed or signed[s].terms != wanted]


def due(table):
    if table.running or table.lobby.paused_by is not None or not table.plan:
        return False
    done = table.job.next_seat() is None and not unready(table)
    return done and table.log.members <= table.wanted()


def paying(game, size):
    indices = []
    for step in game.steps[: game.first_bet]:
        if step.type == "blinds":
            indices[:0] = reversed(blinds(size))
        elif one_pays(step):
            indices += seats_of(step, size)
    return indices


def missed_blinds(table, game, dealt):
    lobby, order, indices = table.lobby, table.lobby.order, paying(game, len(dealt))
    playing, charged = roster(table), order and not table.rules.tournament
    for old, new in zip(paying(game, len(order)), indices, strict=True) if charged else []:
        start, end = order[old], dealt[new].place
        for seat in lobby.seats:
            passed = seat.placed and 0 < (seat.place - start) % 10 < (end - start) % 10
            if passed and (seat not in playing or not (seat.place in order or seat.blinds)):
                seat.blinds = 2
    if indices:
        dealt[indices[0]].blinds = 0
    if not indices or len(dealt) < 3:
        return [], []
    lists = [[at for at, seat in enumerate(dealt) if seat.blinds > n] for n in (0, 1)]
    for seat in dealt:
        seat.blinds = 0
    return lists


def count_hand(table, played):
    lobby, plan, tournament = table.lobby, table.plan, table.rules.tournament
    game, digest = game_of(plan.file), sha(plan.file)
    _, lobby.game_index, begins = which_game(lobby, len(plan.dealt))
    lobby.game_hands = 1 if begins else lobby.game_hands + 1
    if lobby.progress:
        lobby.progress[-1][3] += played
    fresh = [digest, first_levels(game, lobby.mix[3]), 0, 0]
    item = next((item for item in lobby.progress if item[0] == digest), fresh)
    lobby.progress = [*[other for other in lobby.progress if other is not item][-100:], item]
    item[2] += 1
    change(game, item[1], item[2], item[3] // 60)
    if tournament:
        lobby.level_hands += 1
        lobby.level_seconds += played
        hands, minutes = tournament
        if 0 < hands <= lobby.level_hands or 0 < 60 * minutes <= lobby.level_seconds:
            lobby.level, lobby.level_hands, lobby.level_seconds = min(lobby.level + 1, 40), 0, 0


def deal(table):
    """Begins the planned hand, and returns its checkpoint."""
    lobby, rules, plan, job = table.lobby, table.rules, table.plan, table.job
    stakes, bomb_pot = terms(table)[3:5]
    dealt = [lobby.seats[seat] for seat in plan.dealt]
    readies = [table.readies[seat] for seat in plan.players]
    for seat in plan.players if rules.tournament else []:
        lobby.enter(lobby.seats[seat])
    asked = {plan.dealt.index(ready.seat): ready for ready in readies}
    straddle = rules.straddle and 2 in asked and asked[2].straddle
    twice = [at for at in sorted(asked) if rules.run_twice and asked[at].run_twice]
    absent = [at for at in range(len(dealt)) if at not in asked]
    missed = ([], []) if bomb_pot else missed_blinds(table, game_of(plan.file), dealt)
    options = [straddle, bomb_pot, twice, absent, *missed]
    record = [plan.hand, plan.file, stakes, options, plan.dealt, [seat.stack for seat in dealt]]
    times = {ready.author: ready.played for ready in reversed(readies)}
    alone = rules.tournament and len(lobby.contestants()) > 1 and len(times) == 1
    count_hand(table, 0 if alone else median_low(times.values()))
    lobby.hands, lobby.game, lobby.order = plan.hand, plan.file, [seat.place for seat in dealt]
    lobby.choice, lobby.bomb_pot = b"", False
    for seat in lobby.seats:
        seat.waste = max(0, seat.waste - 100_000)
    passes = H(job.passes + [ready.signed for ready in readies])
    state = [
        2,
        table.log.snapshot(),
        trimmed(astuple(lobby), None, None),
        record,
        plan.players,
        passes,
    ]
    checkpoint = encode(state, enc_hook=lambda aside: aside.record())
    table.play, table.running = Play(record, checkpoint, job), True
    table.plan = table.job = None
    table.readies, table.duties, table.file_bytes, table.recent = {}, {}, {}, set()
    return checkpoint


def settle(table):
    lobby, play = table.lobby, table.play
    if not (table.running and play.over()):
        return
    table.running, play.job = False, None
    dealt, stacks = [lobby.seats[seat] for seat in play.dealt], play.deal[5]
    for seat, before, after in zip(dealt, stacks, play.hand.stacks, strict=True):
        seat.stack += after - before
    for seat in map(lobby.seat, play.jobs[0].players):
        if lobby.hands % 10 == 0:
            seat.misses = max(0, seat.misses - 1)
        if not table.rules.sealed:
            seat.debt = play.debt(seat.id)
    if table.rules.tournament:
        out = sorted((stacks[at], at) for at, seat in enumerate(dealt) if not seat.stack)
        for rank, (_, at) in enumerate(out):
            dealt[at].finish = len(lobby.contesting()) + len(out) - rank
    if table.rules.club:
        write_tally(table, dealt)
    lobby.closing |= lobby.hands == table.rules.hands


def close(table):
    lobby = table.lobby
    if lobby.seats and all(seat.gone for seat in lobby.seats):
        lobby.closing = True
    if table.rules.tournament and lobby.started:
        ranked = sorted(lobby.contesting(), key=lambda seat: (seat.gone, -seat.stack))
        staying = [seat for seat in ranked if not seat.gone]
        forfeits = lobby.hands and staying and not lobby.closing
        lobby.closing |= len(staying) < lobby.needs()
        for place, seat in enumerate(ranked if lobby.closing else [], 1):
            seat.finish = place
        if lobby.closing and forfeits:
            left = sum(seat.stack for seat in ranked if seat.gone)
            for seat in ranked[len(staying) :]:
                seat.stack = 0
            for seat, chips in divide(left, staying):
                seat.stack += chips
    if lobby.closing:
        lobby.closed, lobby.polls, lobby.paused_by = True, [], None
