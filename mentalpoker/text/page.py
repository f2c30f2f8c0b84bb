"""One HTML page to send to the group. It has no script and fetches nothing."""

from collections.abc import Sequence
from importlib.resources import files

from games.text.wording import counted
from mentalpoker.table.biggest_hands import BigHand
from mentalpoker.text import page_charts as charts
from mentalpoker.text.chart import signed
from mentalpoker.text.markup import Content, Element, document, person, tag
from mentalpoker.text.money import Money
from mentalpoker.text.page_hands import hand_card, sign_class
from mentalpoker.text.report import Debts, Nights, Part, Results, SeasonNight, day_text

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_NIGHTS_IN_VIEW, _DEBTS_IN_VIEW = 6, 12


def page_html(
    title: str,
    parts: Sequence[Part],
    hands: Sequence[BigHand],
    money: Money | None = None,
    folded: bool = False,
) -> str:
    """With `folded`, the hands also have the cards that nobody showed."""
    sections, pens = [], dict[str, int]()
    for part in parts:
        if isinstance(part, Results):
            pens = charts.choose_pens(part.series, pens)
            sections.append(_results(part, pens))
        else:
            sections.append(_debts(part) if isinstance(part, Debts) else _nights(part))
    if hands:
        is_dated = any(isinstance(part, Nights) for part in parts)
        cards = (hand_card(hand, money, folded, is_dated) for hand in hands)
        sections.append(
            tag("section.wide", tag("h2", "The biggest hands"), tag("div.hands", cards))
        )
    style = tag("style")
    style.text = files(__package__).joinpath("page.css").read_text("utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        style,
    )
    price = f" A chip is worth {money.price()}." if money else ""
    body = tag(
        "body",
        tag("header.top", tag("h1", person(title)), tag("p", f"Results are in chips.{price}")),
        tag("main", sections),
        tag(
            "footer",
            "Made from one player's records. To check a night against your own: ",
            tag("code", "mentalpoker verify TABLE"),
        ),
    )
    return document(tag("html", head, body, lang="en"))


def _results(results: Results, pens: dict[str, int]) -> Element:
    scale, series = charts.Scale.of(results.series), {each.name: each for each in results.series}
    ranked, rows = sorted(results.standings, key=lambda line: -line.net), []
    nets = [line.net for line in ranked]
    for name, net, worth, note in ranked:
        rows.append(
            tag(
                "tr",
                tag("td.rank", str(nets.index(net) + 1)),
                tag("th", person(name), _small(note), scope="row"),
                tag("td.spark", charts.sparkline(series[name], scale) if name in series else None),
                tag("td.net", tag(f"b.{sign_class(net)}", signed(net)), _small(worth)),
            )
        )
    chart = charts.line_chart(results.series, pens, results.ends, results.title) if pens else None
    table = tag("table.standings", tag("tbody", rows), aria_label="Place, player and chips won")
    return tag(
        "section",
        tag("h2", results.title),
        tag("p.caption", results.caption),
        [chart, table] if len(rows) > charts.PENS else [table, chart],  # a long table would bury it
        _remarks(results.remarks),
    )


def _debts(debts: Debts) -> Element:
    rows = [
        tag(
            "li",
            tag("span", tag("b", person(payer)), " pays ", tag("b", person(payee))),
            tag("span.net", tag("b", worth or _chips(chips)), _small(worth and _chips(chips))),
        )
        for (payer, payee, chips), worth in sorted(debts.payments, key=lambda d: -d[0].chips)
    ]
    listing = _folding("ul.debts", rows, _DEBTS_IN_VIEW, "smaller payment")
    return tag("section", tag("h2", debts.title), listing, (tag("p", r) for r in debts.remarks))


def _nights(part: Nights) -> Element:
    rows = [_night(night) for night in reversed(part.nights)]
    listing = _folding("ul.nights", rows, _NIGHTS_IN_VIEW, "earlier night")
    return tag("section", tag("h2", "Night by night"), listing)


def _folding(kind: str, rows: Sequence[Element], in_view: int, noun: str) -> Content:
    """A list whose later rows open on a tap."""
    first, rest = rows[:in_view], rows[in_view:]
    more = tag("details", tag("summary", counted(len(rest), noun)), tag(kind, rest))
    return [tag(kind, first) if first else None, more if rest else None]


def _night(night: SeasonNight) -> Element:
    facts = counted(len(night.nets), "player")
    facts += f" · {counted(night.hands, 'hand')}" * bool(night.hands)
    results = (
        tag("span", person(name), " ", tag(f"b.{sign_class(net)}", signed(net)))
        for name, net in sorted(night.nets.items(), key=lambda line: -line[1])
    )
    when = tag("div", tag("b", day_text(night.founded_at)), _small(facts))
    return tag("li", when, tag("div.results", results))


def _remarks(remarks: Sequence[str]) -> Content:
    return tag("div.remarks", (tag("p", remark) for remark in remarks)) if remarks else None


def _chips(chips: int) -> str:
    return f"{chips:,} chip{'s' * (chips != 1)}"


def _small(text: str) -> Content:
    return tag("small", text) if text else None
