"""The page for the group."""

from decimal import Decimal

import pytest
from lxml import html
from msgspec.structs import replace

from games.cards import RANK_NAMES, SUIT_NAMES, card_text, rank_of, suit_of
from games.events import Awarded
from mentalpoker.storage.home import Home, reading
from mentalpoker.table.biggest_hands import biggest_hands
from mentalpoker.table.ledger import Payment
from mentalpoker.table.winnings import Series
from mentalpoker.text import report
from mentalpoker.text.money import Money
from mentalpoker.text.page import page_html
from tests.support.compat.pins import PINS, Pin
from tests.support.games.commands import run

HOSTILE = "</title></style><script>x()</script><img src=//x onerror=y>\"'&lt;"


def exported(pin, folder, *options):
    home, table = (
        pin.unpack(folder) / next(iter(pin.recorded()["printed"])),
        pin.recorded()["table"],
    )
    result = run("export", table, "--home", home, "-o", folder / "page.html", *options)
    assert result.exit_code == 0, result.output
    with reading(Home(home).find(table).path) as store:
        return parsed((folder / "page.html").read_text("utf-8")), list(store.records()), home


def parsed(text):
    page = html.fromstring(text)
    assert not page.xpath("//script | //img | //link | //iframe | //a | //@src | //@href")
    assert not page.xpath("//@*[starts-with(name(), 'on')]")
    (style,) = page.xpath("//style/text()")
    assert "url(" not in style and "@import" not in style
    return page


def standings(page, section=1):
    rows = page.xpath(f"(//table)[{section}]//tr")
    return {row.findtext(".//bdi"): list(row[-1].itertext()) for row in rows}


def payments(page):
    return [
        " ".join(" ".join(row.itertext()).split()) for row in page.xpath("//*[@class='debts']/li")
    ]


def test_a_continued_night_has_its_own_results_the_total_and_the_earlier_hands(tmp_path):
    page, records, _ = exported(Pin("continued"), tmp_path, "--value", "0.0125")
    assert standings(page) == {name: ["0", "0.00"] for name in ("ann", "bob", "cat")}
    total = standings(page, 2)
    assert list(total.items()) == [
        ("bob", ["+10", "+0.13"]),
        ("cat", ["0", "0.00"]),
        ("ann", ["-10", "-0.13"]),
    ]
    assert payments(page) == ["ann pays bob 0.13 10 chips"]
    assert not records and page.xpath("//*[@class='pot']/b/text()") == ["Pot 20"]
    assert "Hand 1 is unsettled" in page.text_content() and "not signed" in page.text_content()


@pytest.mark.parametrize("pin", [*PINS[1::3], Pin("rotation"), Pin("stud")], ids=repr)
def test_the_payments_are_the_ledgers_and_the_cards_those_that_all_saw(pin, tmp_path):
    page, records, home = exported(pin, tmp_path)
    owed = [
        line[:-1] for line in run("ledger", "--home", home).stdout.splitlines() if " pays " in line
    ]
    assert sorted(line.replace(",", "").rsplit(" ", 1)[0] for line in payments(page)) == sorted(
        owed
    )
    pots = [sum(e.amount for e in r.replay().events if isinstance(e, Awarded)) for r in records]
    largest = [f"Pot {pot:,}" for pot in sorted(filter(None, pots), reverse=True)[:6]]
    assert page.xpath("//*[@class='pot']/b/text()") == largest
    for article in page.xpath("//article"):
        record = records[int(article.findtext(".//small").split()[1]) - 1]
        public = {face for _, face in record.face_up + record.shown}
        assert drawn(article) <= set(map(card_name, public)) | {"a card face down"}
        story = article.find(".//details").text_content().replace("[", " ").replace("]", " ")
        hidden = {face for _, face in record.revealed + record.own} - public
        assert not set(map(card_text, hidden)) & set(story.split())


def drawn(element):
    return set(element.xpath(".//*[@role='img']/@aria-label"))


def card_name(card):
    return f"{RANK_NAMES[rank_of(card)]} of {SUIT_NAMES[suit_of(card)]}" if card < 52 else "joker"


def test_the_winner_of_a_side_pot_is_told_from_the_main_pots(tmp_path):
    hand = exported(Pin("stud"), tmp_path)[0].find(".//article")
    dan, ann, *_ = hand.xpath(".//*[@class='player']/small/text()")
    assert dan == "wins high with a pair of aces; low with a pair of aces"
    assert ann.startswith("wins high with a pair of kings (side pot")


def test_folded_cards_are_drawn_on_request(tmp_path):
    assert "a card face down" in drawn(exported(Pin("rotation"), tmp_path)[0])
    assert "a card face down" not in drawn(exported(Pin("rotation"), tmp_path, "--folded")[0])


def test_users_text_stays_text(tmp_path):
    home = Pin("long-night").unpack(tmp_path) / "ann"
    with reading(Home(home).find(None).path) as store:
        record = store.record(1)
    title = "&lt;script&gt;x()&lt;/script&gt;"
    game = record.deal.game.replace(b"Three cards", title.encode())
    names = HOSTILE, "\u202e\x00\ud800evil", "שרה"
    record = replace(record, deal=replace(record.deal, names=names, game=game))
    nets = dict(zip(names, (5, -5, 0), strict=True))
    standing = [report.Standing(name, net, HOSTILE, HOSTILE) for name, net in nets.items()]
    series = [Series(name, [net]) for name, net in nets.items()]
    parts = [
        report.Results(HOSTILE, HOSTILE, standing, series, (HOSTILE, HOSTILE), [HOSTILE]),
        report.Debts(HOSTILE, [(Payment(*names[:2], 5), HOSTILE)], [HOSTILE]),
        report.Nights([report.SeasonNight(b"", 0, nets)]),
    ]
    text = page_html(HOSTILE, parts, biggest_hands([record], 1), Money(Decimal(1), "<img>"))
    page = parsed(text)
    assert page.findtext(".//title") == HOSTILE and list(standings(page)) == [
        HOSTILE,
        "שרה",
        "evil",
    ]
    assert page.findtext(".//h3") == "<script>x()</script>" and "\u202e" not in text


def test_a_long_chart_keeps_a_swing_of_one_step_and_names_the_best_and_the_worst():
    spike = Series("spike", [0] * 2500 + [1000] + [99] * 2499)
    series = [spike, *(Series(f"p{n}", [n] * 5000) for n in range(29))]
    page = parsed(page_html("", [report.Results("", "", [], series)], []))
    names = page.xpath("//*[@class='who']/bdi/text()")
    assert set(names) == {"spike", "p28", "p27", "p26", "p3", "p2", "p1", "p0"}
    (line,) = page.xpath("//div[span/bdi='spike']/svg/path/@d")
    assert " 500 0 " in line and len(line) < 5000
    tops = sorted(float(top[4:-1]) for top in page.xpath("//*[@class='who']/@style"))
    assert 0 <= tops[0] < tops[-1] <= 100 and min(map(float.__sub__, tops[1:], tops)) > 6
