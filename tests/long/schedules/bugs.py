"""The bugs that `planted.py` plants: each takes one guard out of the table, dealing or player."""

from typing import NamedTuple


class Bug(NamedTuple):
    name: str
    module: str
    edits: tuple  # pairs: a piece of its source, and what takes its place


def within(module, *rows):
    return [Bug(name, module, tuple(zip(e[::2], e[1::2], strict=True))) for name, *e in rows]


# fmt: off
BUGS = [
    *within(
        "deck.keys_owed",
        ("an owner opens their own card", "is_owner and slot.audience is Audience.OWNER", "False"),
        ("a card for nobody is opened", "slot.audience is Audience.NONE", "False"),
        ("a viewer opens a card to its holder",
         "slot.audience is Audience.OPPONENTS and not is_owner", "False"),
        ("a rejected key stays sealed", "seat in position.disputed and seat not in position.opened",
         "False"),
        ("viewers keep a leaver's keys", "[(position, other) for other in position.orphaned(live)]",
         "[]"),
    ),
    *within(
        "deck.hand_cards",
        ("a fold opens the folder's cards",
         "self.owner(slot) != folder or slot.place is Place.BOARD",
         "True"),
        ("a fold owes no undelivered card", "if self._is_strict:", "if False:"),
        ("a broken deal is mended in part", "is_broken and self._is_strict", "False"),
        ("face-up cards go into a new deck", "card not in face_up", "True"),
        ("held cards go into a new deck", "[self.at[slot] for slot in sorted(kept)]", "[]"),
        ("a new deck waits for the dead", "set(self.job.players) != set(self.live)", "False"),
        ("a stuck card is waited for", "self.at[slot].is_stuck(self.live)", "False"),
    ),
    *within(
        "deck.passes",
        ("a copy may be under any key",
         "stage is Stage.COPY and any(lock != self.shuffle_locks[seat] for lock in locks)",
         "False"),
        ("copies are not struck out", "element not in copies", "True"),
    ),
    *within(
        "deck.proof_checker",
        ("shuffles are not checked", "check_shuffle(self.group, context, deck, proof)",
         "read_shuffle(self.group, proof)"),
        ("locks are not checked", "check_relock(self.group, context, deck, commitments, proof)",
         "read_relock(self.group, proof)"),
    ),
    *within(
        "deck.audit",
        ("revealed keys are not checked",
         "_digest(group, map(group.powers.of_generator, keys)) != self.commitments", "False"),
    ),
    Bug(
        "the audit does not unlock the deck", "deck.audit",
        (("job.checker.unlock_deck(job.shuffled, shuffle_keys, len(faces))", "job.cards"),
         ("any(physical[cards.at[slot].origin] != card for slot, card in cards.physical.items())",
          "False")),
    ),
    *within(
        "deck.run_out",
        ("a claim's keys are not checked",
         "check_keys(group, locks, read_keys(group, data, len(locks)))", "None"),
    ),
    *within(
        "table.hand",
        ("opened keys are not checked",
         "check_keys(group, [position.locks[seat] for position, seat in given], "
         "list(given.values()))", "None"),
        ("a new deck keeps the hand's tag", "self._version.tags_each_deck", "False"),
    ),
    *within(
        "table.dispatch",
        ("anyone signs for any seat", "seat.key != said.author", "False"),
        ("a pass counts on any turn", "not duties.open_duty(state, seat, task, said.turn)",
         "(seat, task) not in state.duties"),
        ("a late fold leaves the hand alive", "isinstance(act.action, Fold | Muck)", "False"),
        ("a fold without keys spares their other seats", "each is seat or play.is_live(each.id)",
         "each is seat"),
        ("a bot may fold while its owner owes keys",
         "is_whole and may_have_read and state.version.deals_strictly", "False"),
        ("anyone removes any seat as their bot", "bot.owner != seat.id or bot.is_gone",
         "bot.is_gone"),
        ("anyone asks for another's admission", "case m.Propose(m.Admit() | m.AdmitWatcher()):",
         "case None:"),
        ("a player may pause again and again", "seat.paused_in == lasting.hands", "False"),
    ),
    *within(
        "table.duties",
        ("one member's word times a player out", "is_majority(duty.overdue, state.members)",
         "True"),
        ("half of the members time a player out", "is_majority(duty.overdue, state.members)",
         "2 * len(duty.overdue) >= len(state.members)"),
        ("a message counts on any turn", "duty.turn == turn", "True"),
        ("a forfeit does not kill the hand",
         "seats.bench(state, seat)\n        seats.mark_away(state, seat, SeatChange.DROPPED)",
         "seats.bench(state, seat)"),
    ),
    *within(
        "table.hand_start",
        ("a player who owes keys is dealt in",
         "seat.owed_reveal.hand if seat.owed_reveal else 0", "0"),
        ("a player who owes a claim is dealt in", "set_aside_pots.unopened(state, seat)", "None"),
        ("a signature serves for any terms", "readies[s].ready.terms != terms", "False"),
        ("a deal does not wait for removals", "state.members <= state.wanted_members", "True"),
        ("bots count in the median", "state.version.counts_keys", "False"),
    ),
    *within(
        "table.seats",
        ("a barred key may sit again", "person and person.is_barred", "False"),
        ("a tournament takes late entries", "state.lasting.started and state.rules.tournament:\n"
         '        raise Refused("entries', 'False:\n        raise Refused("entries'),
        ("a taken place may be taken", "any(other.place == place for other in state.lasting.seats)",
         "False"),
        ("a rebuy has no limit", "most - seat.stack if state.rules.rebuys else 0",
         "most if state.rules.rebuys else 0"),
        ("chips may be bought without rebuys",
         "most - seat.stack if state.rules.rebuys else 0", "most - seat.stack",
         "state.rules.tournament or not (state.rules.rebuys or seat.may_buy)", "False"),
        ("holding up a deal costs nothing", "state.lasting.hands + 1 + (1 << seat.misses)", "0"),
        ("a cheat keeps their hand", "kill_hands(state, key)", "None"),
        ("a new place owes no blind", "state.lasting.hands and state.version.posts_missed_blinds",
         "False"),
    ),
    *within(
        "table.settlement",
        ("a leaver gets their bets back", "after - before", "(after - before) * (not seat.away)"),
        ("no deck is audited", "audit(play.cards, play.reveals)", "{}"),
    ),
    *within(
        "table.tournament",
        ("a finalist who leaves keeps their stack",
         "state.is_signed_tournament and lasting.hands and not lasting.closing", "False"),
    ),
    *within(
        "table.votes",
        ("one vote passes a motion", "len(voters.seats.intersection(poll.yes)) >= voters.needed",
         "bool(poll.yes)"),
        ("chips are granted before the start",
         "state.version.refuses_early_grants and not lasting.started", "False"),
        ("requests are never evicted", "state.version.evicts_requests", "False"),
    ),
    *within(
        "table.votes",
        ("a majority changes a tournament",
         "isinstance(motion, m.ChangeGame | m.ChangeRules | m.BombPot)", "False"),
        ("unattended seats admit anyone", "not seat.unattended", "True"),
        ("the broke have no vote", "not state.version.has_wide_votes", "True"),
    ),
    *within(
        "table.amendments",
        ("new rules do not wait for the hand to end", "change is None or state.running",
         "change is None"),
        ("a vote changes a tournament's terms",
         "not changes(change).keys() <= _OPEN_IN_A_TOURNAMENT", "False"),
    ),
    *within("player.voted_rules", ("new rules need no consent", "if risky else None", "and None")),
    *within(
        "table.next_hand",
        ("a tournament's dealer picks any game",
         "source and state.is_signed_tournament and source not in lasting.mix.games", "False"),
        ("one person plays a tournament on",
         "state.is_signed_tournament and len(tournament.contestants(state)) > 1", "False"),
        ("the button leads the blinds", "state.version.moves_big_blind", "False"),
    ),
    *within(
        "table.blinds",
        ("missed blinds are forgotten",
         "0 < ((seat.place or 0) - start) % MAX_SEATS < (end - start) % MAX_SEATS", "False"),
    ),
    *within(
        "table.signed_lines",
        ("a line is signed while it can change", "state.is_live(seat) or may_post or keeps_posting",
         "False"),
        ("any figure signs a line", "message == _line(state, person)", "True"),
    ),
    *within(
        "table.state",
        ("a leaver's line omits their bets", "play.put_in(seat.id)", "0"),
    ),
    *within(
        "table.set_aside_pots",
        ("a pot is set aside while choices remain", "play.hand.is_run_out", "True"),
        ("a tournament's pot is set aside", "not state.rules.tournament", "True"),
    ),
    *within(
        "table.disputes",
        ("a stopped hand is left out of the ledger",
         "found.append(_hand(state, state.running, known))",
         "None"),
        ("a pot counts for whoever stays away", "seat != loser", "seat == loser"),
    ),
    *within("table.message_budget", ("junk has no budget", "seat.waste > BUDGET", "False")),
    *within(
        "table.drift",
        ("a minority's doubt stops the table",
         "is_suspected(state) and (_could_halt(state) or (is_last_entry and not "
         "_is_vouched(state)))",
         "bool(state.doubters)"),
    ),
    *within(
        "table.table",
        ("any change of members is valid", "is_wanted != isinstance(change, AddMember)", "False"),
    ),
    *within(
        "table.watchers",
        ("anyone may read the log", "not state.lasting.started", "True"),
        ("a leaver may read on", "seat.is_gone and seat.read_until is None", "False"),
    ),
    *within(
        "player.keyring",
        ("a deck's keys are not kept", "self._store.get(path) is None", "True"),
        ("another copy's keys are used",
         "check_keys(self._group, [commitment], [key], secret=True)",
         "None"),
        ("a sealed hand's keys are kept", 'path.split("/")[1] not in kept', "False"),
        ("another copy's keys are revealed", "check(self._group, data)", "None"),
    ),
    *within(
        "player.responder",
        ("any terms are signed",
         "settings.run.strategy is None and not self.consent.covers(terms)", "False"),
    ),
    *within(
        "player.private_cards",
        ("a sealed key is not checked",
         "check_keys(self._group, [position.locks[sender]], [value], secret=True)", "None"),
        ("a card is sealed to its holder", "owners[at] != reader", "True"),
        ("keys that are owed are forgotten",
         "[job for reveal in owed if reveal for job, _, _ in reveal.jobs]", "[]"),
        ("keys to a pot are forgotten",
         "[card.job for pot in state.lasting.pots_aside for card in pot.cards]", "[]"),
    ),
    *within(
        "player.player",
        ("nobody keeps the others' time", "self.clocks.call_overdue()", "None"),
    ),
    *within(
        "player.clocks",
        ("clocks run without a majority", "status.can_commit and state.lasting.paused_by is None",
         "state.lasting.paused_by is None"),
        ("clocks run in a pause", "status.can_commit and state.lasting.paused_by is None",
         "status.can_commit"),
        ("there is no grace", "max(grace - self._grace_used[duty.seat], 0)", "0"),
    ),
    *within(
        "player.viewpoint",
        ("leaving folds an all-in",
         "play is not None and any(play.is_all_in(seat.id) for seat in self.seats)", "False"),
    ),
    *within(
        "player.autopilot",
        ("unattended seats never end a pause", "self._end_abandoned_pause()", "None"),
        ("nobody comes back", "self._come_back()", "None"),
    ),
]
# fmt: on
