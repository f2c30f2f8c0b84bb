"""Rules that poker engines often get wrong, each as a recorded hand."""

from tests.support.games.phh_records import checked_down, refusal, result, shows

BOARD = ("3h8cTd", "5s", "Qh")
RUNOUT = ", ".join(f"d db {cards}" for cards in BOARD)


def test_an_all_in_may_be_less_than_a_full_raise_but_nothing_else_may():
    table, raised = ([90, 31], "AcKs 6d6s"), "p2 cc, p1 cbr 24"
    assert "raise to 31." in refusal(*table, f"{raised}, p2 cbr 30")
    assert result(*table, f"{raised}, p2 cbr 31, p1 cc, {shows(2, 1)}, {RUNOUT}") == [59, 62]


def test_an_all_in_player_stays_in_while_the_others_check_bet_and_fold():
    actions = (
        "p3 cbr 25, p1 cc, p2 cc, d db 3h8cTd, p1 cc, p2 cc, d db 5s, p1 cbr 30, p2 cc, "
        f"d db Qh, p1 cbr 44, p2 f, {shows(1, 3)}"
    )
    assert result([200, 200, 25], "7c2d QsQd JcJh", actions) == [205, 145, 75]


def test_in_deuce_to_seven_ace_to_five_is_ace_high():
    holes = "Ad5h4s3c2c 4c4d6s7d8h KsJh9c6d3d"
    actions = f"p3 cbr 20, p1 cbr 70, p2 cc, p1 sd, p2 sd, p3 sd, {shows(1, 2, 3)}"
    assert result([70, 70, 20], holes, actions, "N2L1D") == [100, 0, 60]


def test_dead_money_makes_no_odd_chips_in_a_pot_that_divides():
    holes = "KcJd 4c2d KdJh 7s7h KhJs"
    actions = "p3 cbr 13, p4 cc, p5 cbr 50, p1 cc, p2 f, p3 cc, p4 f, d db AsAd9c, d db 5h, d db 3s"
    stacks = result([50] * 5, holes, actions, blinds_or_straddles=[3, 5, 0, 0, 0])
    assert stacks == [56, 45, 56, 37, 56]


def test_heads_up_the_dealer_is_first_before_the_flop_and_last_after_it():
    table = [60, 60], "Tc7c As4h"
    assert "p2's turn to fold, call 3" in refusal(*table, "p1 cc")
    assert "p1's turn to fold, check" in refusal(*table, "p2 cc, p1 cc, d db 3h8cTd, p2 cc")
    assert result(*table, "p2 cc, p1 cc, d db 3h8cTd, p1 cbr 9, p2 f") == [66, 54]


def test_a_side_pot_with_no_low_goes_whole_to_the_high_hand():
    holes = "JhJd9s9h TcTs9d9c As2dQcQd KhKsTdJc"
    actions = (
        "p3 cc, p4 cbr 12, p1 cc, p2 cc, d db 3c4h8s, p1 cbr 6, p2 cc, "
        f"{checked_down((1, 2), 'Kd', 'Js')}, {shows(1, 2, 3, 4)}"
    )
    assert result([90, 90, 6, 12], holes, actions, "FO/8") == [84, 72, 12, 30]


def test_a_limper_may_not_raise_a_short_all_in():
    table, shoved = ([9, 80, 80], "KcKs 4d2c JcJh"), "p3 cc, p1 cbr 9, p2 cc"
    assert refusal(*table, f"{shoved}, p3 cbr 30").endswith("fold or call 3.")
    actions = f"{shoved}, p3 cc, {checked_down((2, 3), *BOARD)}, {shows(2, 3, 1)}"
    assert result(*table, actions) == [27, 71, 71]


def test_a_short_all_in_does_not_reopen_the_betting():
    table = [38, 300, 33, 300], "KcKs 4d2c AcAd 7s6s"
    shoved = "p3 cbr 33, p4 cc, p1 cbr 38, p2 cc"
    assert refusal(*table, f"{shoved}, p4 cbr 120").endswith("fold or call 5.")
    actions = f"{shoved}, p4 cc, {checked_down((2, 4), *BOARD)}, {shows(2, 4, 1, 3)}"
    assert result(*table, actions) == [15, 262, 132, 262]


def test_short_all_ins_that_add_up_to_a_raise_reopen_the_betting():
    actions = (
        "p3 cc, p4 cc, p1 cc, p2 cc, d db 3h8cTd, p1 cbr 14, p2 cbr 21, p3 cbr 28, p4 cc, "
        f"p1 cbr 60, p4 cc, {checked_down((1, 4), '5s', 'Qh')}, {shows(1, 4, 2, 3)}"
    )
    assert result([150, 27, 34, 150], "JcJh AcAd KcKs 7s7d", actions) == [148, 108, 21, 84]


def test_a_short_big_blind_is_called_in_full():
    actions = f"p3 cc, p1 cc, {checked_down((1, 3), *BOARD)}, {shows(1, 3, 2)}"
    assert result([50, 2, 50], "4d2c AcAd KcKs", actions) == [44, 6, 52]


def test_the_bring_in_goes_by_suit_and_is_completed_to_a_bet():
    table = [70, 70, 70], "Jc9d3h Ts6s3d 8c4hAs"
    for wrong in ("p1 pb", "p3 pb", "p2 pb, p3 cbr 8"):
        refusal(*table, wrong, "F7S")
    fourth = "p2 pb, p3 cbr 6, p1 f, p2 cc, d dh p2 Kc, d dh p3 2c"
    assert "It is p3's turn" in refusal(*table, f"{fourth}, p2 cc", "F7S")
    assert result(*table, f"{fourth}, p3 cbr 6, p2 f", "F7S") == [68, 62, 80]


def test_a_full_stud_table_shares_its_seventh_card():
    hands = [
        *("KcKd2cKh3s4s", "AcAd9c2d3d4d", "AhAs9d2h3h4h", "QcQd9h2s3c4c"),
        *("QhQs9s5c6c7d", "JcJdTc5d6d7h", "JhJsTd5h6h7s", "8c8dTh5s6s7c"),
    ]
    actions = ["p1 pb", *(f"p{seat} cc" for seat in range(2, 9))]
    for street in range(3):
        card = slice(6 + 2 * street, 8 + 2 * street)
        actions += [f"d dh p{seat} {cards[card]}" for seat, cards in enumerate(hands, 1)]
        actions += [f"p{seat} cc" for seat in range(1, 9)]
    table, sixth = ([40] * 8, " ".join(cards[:6] for cards in hands)), ", ".join(actions)
    assert "one shared card" in refusal(*table, f"{sixth}, d dh p1 Ks", "F7S")
    seventh = f"{sixth}, {checked_down(range(1, 9), 'Ks')}, {shows(*range(1, 9))}"
    assert result(*table, seventh, "F7S") == [68, *[36] * 7]


def test_two_odd_chips_go_to_two_players():
    actions = (
        f"p3 cc, p4 cc, p1 f, p2 cc, {checked_down((2, 3, 4), '9cTcJc', 'Qc', 'Kc')}, "
        f"{shows(2, 3, 4)}"
    )
    stacks = result([40] * 4, "8d8h 4d2s 4h3s 5s2d", actions, blinds_or_straddles=[2, 6, 0, 0])
    assert stacks == [38, 41, 41, 40]


def test_the_wheel_is_the_lowest_straight():
    actions = "p3 cbr 15, p1 cbr 55, p2 cc, d db 2h4s5c, d db Jd, d db Qs"
    assert result([55, 55, 15], "Ad3c JcJh 6h3d", actions) == [80, 0, 45]
