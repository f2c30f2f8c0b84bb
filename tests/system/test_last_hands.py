"""Real programs change the rules, and the last two end the night after the others have quit."""

from tests.support.processes import ledger_line, run


def test_a_vote_changes_the_rules_and_the_last_two_end_the_night(room):
    ann, bob, cat, dan = room.people(4, "--sealed")
    for player in ann, bob, cat:
        player.type("set table open")
    dan.wait_to_say("an open table (all can see folded cards after each hand)? Yes.")
    for player in dan, cat:
        player.type("quit now")
        player.type("yes")
        player.finish()
    ann.wait_for("turn", hand=1)
    ann.type("fold")
    bob.wait_for("cards", hand=2)
    for player in ann, bob:
        player.type("end")
        player.type("yes")
    for player in ann, bob:
        player.finish()
        report = run("verify", "--home", player.home).stdout
        assert "From hand 2, the rules change to an open table" in report
        assert [ledger_line(report, name)[1] for name in ("ann", "bob")] == ["signed"] * 2
        assert report.endswith("The transcript is valid.\n")
