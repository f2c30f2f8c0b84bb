"""Steps that many scenarios share."""

from games.actions import Raise
from games.turns import default_action, passive_action
from mentalpoker.table import messages as m
from mentalpoker.text.ledger import ledger_lines
from tests.support.table.referee import Referee
from tests.support.table.sim_table import table_of


def calls(guest, turn):
    return passive_action(turn)


def shoves(guest, turn):
    return Raise(turn.max_to) if getattr(turn, "can_raise", False) else passive_action(turn)


def sit(evening, name=None, strategy=None, **settings):
    guest = evening.arrive(strategy, name, **settings)
    evening.until(lambda: guest.player.has_table and guest.player.here.seat)
    return guest


def in_play(players, *arguments, **rules):
    """People at their first decision."""
    evening, guests = table_of(players, *arguments, strategy=None, **rules)
    evening.until(lambda: any(guest.turn() for guest in guests))
    return evening, guests


def say(guest, message, turn=None):
    """Signs and sends it, whatever the guest's own program would say."""
    guest.peer.act(guest.peer.app.send, message, turn or guest.player.reader.table.chain.head)


def withhold_river(guest):
    """The guest reads the last card, and keeps their own key to it."""

    def is_river():
        play = guest.state.running
        return play is not None and len(play.hand.view(None, {}).board) == 5

    guest.doctor = lambda app, sent: [] if isinstance(sent, m.Open) and is_river() else [sent]
    return is_river


def restart(guest):
    guest.peer.crash()
    guest.peer.start()


def stacks(guest):
    return {seat.name: seat.stack for seat in guest.state.lasting.seats}


def ledger(guest, missing=()):
    state = guest.player.reader.table.state
    lines = ledger_lines(state, known=guest.store.outside_log(missing))
    return "\n".join(" ".join(line.split()) for line in lines)


def folds(guest, turn):
    return default_action(turn)


def people(players, game="holdem", **rules):
    evening, guests = table_of(players, game, strategy=None, **{"clock": 0} | rules)
    Referee(evening)
    evening.run(1)
    return evening, guests


def next_hand(evening, guest, choose=folds):
    """Plays until another hand is dealt, and returns it."""
    number = guest.state.lasting.hands
    evening.play_until(lambda: guest.state.lasting.hands > number, choose)
    return guest.state.play


def vote_through(motion, proposer, *supporters):
    proposer.do(m.Propose(motion))
    for guest in supporters:
        guest.do(m.Vote(guest.state.lasting.polls[-1].id, True))


def refusal(guest, command):
    guest.do(command)
    return guest.heard("refused")[-1].text
