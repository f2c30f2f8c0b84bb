"""Takes up an unfinished table on the simulator, and plays on."""

from tests.support.compat.inside import end_pause, resumed


def play_on(folder, table, members, hands, is_paused):
    """Until hand `hands + 1` is verified. Gives the notices that each member heard, by name."""
    with resumed([folder / name for name in members], table) as (evening, guests):
        if is_paused:
            evening.run(5)
            assert not guests[0].heard("hand_started"), "the pause was forgotten"
            end_pause(guests[0])
        evening.until(
            lambda: all(about(guest.notices, "hand_verified", hands + 1) for guest in guests)
        )
    return {guest.name: guest.notices for guest in guests}


def about(notices, kind, hand):
    return [each.data for each in notices if each.kind == kind and each.data["hand"] == hand]
