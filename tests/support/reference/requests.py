"""What people ask for: "Requests" in docs/refusals.md. Each function judges one message."""

from tests.support.reference import plan, votes
from tests.support.reference.game import game_of
from tests.support.reference.lobby import LEFT, PLAYING, STOOD_UP
from tests.support.reference.messages import refuse, trimmed


def come_in(table, said):
    if said.kind == "AskSeat":
        motion = trimmed(
            ["Admit", said.author, said.name, said.sealing_key, said.bot, said.chips], 0
        )
    else:
        motion = ["AdmitWatcher", said.author, said.name]
    if table.lobby.started:
        votes.propose(table, said.author, motion)
    else:
        votes.check(table, motion)
        votes.carry_out(table, motion, getattr(said, "place", None))


def back(table, me, said):
    members = table.log.members
    current = said.turn in table.recent and me.key in members and members == table.wanted()
    for seat in table.lobby.seats_of(me.key):
        seat.away = seat.stalled = False
        if table.rules.tournament and seat.placed and current:
            table.lobby.enter(seat)


def unattended(table, me, said):
    refuse("no-change", me.unattended == said.on)
    me.unattended = said.on
    for poll in table.lobby.polls:
        votes.withdraw(poll, me)


def sit_out(table, me, said):
    refuse("not-playing", me.standing != PLAYING)
    table.sit_out(me)
    unready = plan.unready(table) if table.plan and not table.running else []
    if said.declines and me.id in unready:
        signers = {table.lobby.seats[s].key for s in table.plan.players if s not in unready}
        table.lobby.choice = table.lobby.choice if len(signers) > 1 else b""


def stand_up(table, me, said):
    refuse("cannot-stand", table.rules.tournament and table.lobby.started)
    refuse("already-standing", me.standing == STOOD_UP)
    me.standing = STOOD_UP
    table.miss_deal(me)


def sit_in(table, me, said):
    lobby, places = table.lobby, table.lobby.places()
    moves = said.place not in (None, me.place)
    refuse("entries-closed", not me.placed and table.rules.tournament and lobby.started)
    if moves:
        refuse("cannot-move", lobby.started and (table.rules.tournament or table.dealt_in(me)))
        beyond = said.place >= lobby.seats_at_most() and said.place > max(places, default=-1)
        refuse("place-taken", said.place in places or beyond)
    refuse("table-full", not me.placed and len(places) >= lobby.seats_at_most())
    refuse("already-playing", not moves and me.placed and me.standing == PLAYING)
    if moves and me.placed and me.standing == PLAYING:
        table.miss_deal(me)
    if moves or not me.placed:
        lobby.take_place(me, said.place)
    me.standing, me.timeouts = PLAYING, 0


def buy_chips(table, me, said):
    refuse("no-rebuys", table.rules.tournament or not (table.rules.rebuys or me.may_buy))
    refuse("too-many-chips", not table.dealt_in(me) and table.room(me) < (said.chips or 1))
    wanted = said.chips or min(max(table.rules.chips, me.may_buy), said.at_most or float("inf"))
    refuse("too-few-chips", not table.dealt_in(me) and table.too_few(me, wanted))
    me.wants_chips = wanted


def remove_bot(table, me, said):
    refuse("no-such-seat", not (bot := table.lobby.seat(said.target)))
    refuse("not-your-bot", bot.owner != me.id or bot.gone)
    bot.standing = LEFT


def pause(table, me, said):
    lobby = table.lobby
    refuse("no-change", said.paused == (lobby.paused_by is not None))
    refuse("paused-already", said.paused and me.paused_in == lobby.hands)
    lobby.paused_by = me.id if said.paused else None
    if said.paused:
        me.paused_in = lobby.hands


def use_time_bank(table, me, said):
    refuse("bank-out-of-turn", not table.running or table.play.to_act() != me.id)
    refuse("no-time-bank", not (table.rules.clock and me.time_bank))
    me.time_bank = max(0, me.time_bank - 30)


def count_files(table, me, files):
    size = sum(map(len, files))
    table.file_bytes[me.id] = table.file_bytes.get(me.id, 0) + size
    refuse("too-many-files", size and table.file_bytes[me.id] > 2_000_000)


def choose(table, me, said):
    lobby, file, tournament = table.lobby, said.file, table.rules.tournament
    count_files(table, me, [file or b""])
    chooser = plan.chooser(table)
    refuse("not-your-choice", not chooser or chooser.key != me.key)
    size = len(plan.to_be_dealt(table, plan.roster(table)))
    if not file:
        last = [lobby.game] if lobby.game and (not tournament or lobby.game in lobby.mix[0]) else []
        file = next((file for file in last + lobby.mix[0] if game_of(file).fits(size)), None)
        refuse("game-does-not-fit", not file)
    refuse("game-not-entered", tournament and file not in lobby.mix[0])
    refuse("bad-game", not game_of(file))
    refuse("game-does-not-fit", not game_of(file).fits(size))
    refuse("game-too-large", len(game_of(file).deck) > 500)
    lobby.choice = file


def leave(table, me, said):
    for seat in table.lobby.seats_of(me.key):
        if seat.id in table.live():
            table.lobby.bench(seat)
        table.miss_deal(seat)
    if said.for_good:
        table.lobby.remove(me, LEFT)
        table.kill_hands(me.key)
    else:
        table.mark_away(me.key)


def vote(table, me, said):
    poll = next((poll for poll in table.lobby.polls if poll.number == said.poll), None)
    refuse("vote-over", not poll)
    refuse("not-a-voter", me.id not in votes.voters(table, poll.motion)[0])
    votes.vote(poll, me, said.yes)


def propose(table, me, said):
    refuse("not-your-request", said.motion[0] in votes.ADMISSIONS)
    if said.motion[0] == "ChangeGame":
        count_files(table, me, said.motion[1][0])
    votes.propose(table, me.key, said.motion)


REQUESTS = {
    "Back": back,
    "Unattended": unattended,
    "SitOut": sit_out,
    "StandUp": stand_up,
    "SitIn": sit_in,
    "BuyChips": buy_chips,
    "RemoveBot": remove_bot,
    "Pause": pause,
    "UseTimeBank": use_time_bank,
    "Choose": choose,
    "Leave": leave,
    "Vote": vote,
    "Propose": propose,
}


def request(table, said):
    me = table.lobby.person(said.author)
    if said.kind in ("AskSeat", "AskToWatch"):
        come_in(table, said)
    elif said.kind == "Leave" and table.lobby.watching(said.author):
        table.lobby.dismiss(said.author)
    else:
        refuse("no-seat", not me or me.gone)
        REQUESTS[said.kind](table, me, said)
