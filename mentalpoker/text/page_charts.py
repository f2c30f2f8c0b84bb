"""Running totals as inline SVG.

The lines stretch to fill their box and the labels are HTML laid over it, so that one drawing has
legible text on a phone and on a desk.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from mentalpoker.table.winnings import Series
from mentalpoker.text.chart import signed
from mentalpoker.text.markup import Content, Element, person, tag

PENS = 10  # page.css has a colour and a dash pattern for each
_NAMED_AT_EACH_END = 4  # of the standings, when there are more players than pens
_SIZE = 1000  # of a drawing, each way
_LABEL_GAP = 68
_MOST_TICKS = 6
_BUCKETS, _SPARK_BUCKETS = 250, 30


class Scale(NamedTuple):
    steps: int
    low: int
    high: int

    @classmethod
    def of(cls, series: Sequence[Series]) -> "Scale":
        totals = [0, *(f(each.totals) for each in series if each.totals for f in (min, max))]
        steps = max((each.end for each in series), default=0)
        return cls(steps, min(totals), max(totals)) if any(totals) else cls(steps, -1, 1)

    def x(self, step: int) -> int:
        return round(_SIZE * step / self.steps)

    def y(self, total: int) -> int:
        return round(_SIZE * (self.high - total) / (self.high - self.low))


def choose_pens(series: Sequence[Series], earlier: dict[str, int]) -> dict[str, int]:
    """For those whom the chart names. Whoever had a pen in the `earlier` chart keeps it."""
    names = [each.name for each in _ranked(series) if each.totals]
    if len(names) > PENS:
        names = [*names[:_NAMED_AT_EACH_END], *names[-_NAMED_AT_EACH_END:]]
    pens = {name: earlier[name] for name in names if name in earlier}
    free = sorted(set(range(PENS)) - set(pens.values()), key=lambda p: (p in earlier.values(), p))
    return pens | dict(zip((name for name in names if name not in pens), free, strict=False))


def line_chart(
    series: Sequence[Series], pens: dict[str, int], ends: tuple[str, str], title: str
) -> Element:
    scale = Scale.of(series)
    named = [each for each in _ranked(series) if each.name in pens]
    others = [each for each in series if each.totals and each.name not in pens]
    ticks = list(_ticks(scale))
    grid = _drawing(
        (tag("path.grid" if at else "path.zero", d=f"M0 {scale.y(at)}H{_SIZE}") for at in ticks),
        (tag("path.other", d=_path(each, scale, _BUCKETS)) for each in others),
    )
    labels = _spread([scale.y(each.last) for each in named])
    lines = [
        tag(
            f"div.series.pen{pens[each.name]}",
            _drawing(tag("path.line", d=_path(each, scale, _BUCKETS))),
            tag("div.leader", _drawing(tag("path", d=f"M0 {scale.y(each.last)}L{_SIZE} {y}"))),
            tag("span.who", swatch(pens[each.name]), person(each.name), style=_top(y), tabindex=0),
        )
        for each, y in zip(named, labels, strict=True)
    ]
    marks = [tag("span.tick", _short(at), style=_top(scale.y(at))) for at in ticks]
    rest = f"Grey lines are the other {len(others)} players." * bool(others)
    return tag(
        "figure",
        tag("div.plot", grid, marks, lines[::-1], role="group", aria_label=f"{title}: chips won"),
        tag("figcaption", tag("span", ends[0]), tag("span", ends[1])),
        tag("p.note", rest) if rest else None,
    )


def sparkline(series: Series, scale: Scale) -> Element | None:
    """Shaded to zero, in one colour above it and another below."""
    if not series.totals:
        return None
    zero, start = scale.y(0), scale.x(series.start)
    path = _path(series, scale, _SPARK_BUCKETS)
    # A nested drawing shows only what is inside its own box.
    sides = [
        tag(
            f"svg.{side}",
            tag("path", d=f"{path}V{zero}H{start}"),
            y=top,
            width=_SIZE,
            height=height,
            viewBox=f"0 {top} {_SIZE} {height}",
        )
        for side, top, height in (("up", 0, zero), ("down", zero, _SIZE - zero))
        if height
    ]
    return _drawing(sides, tag("path.trace", d=path))


def swatch(pen: int) -> Element:
    line = tag("path.line", d="M0 2H22")
    return tag(f"svg.swatch.pen{pen}", line, viewBox="0 0 22 4", aria_hidden="true")


def _drawing(*content: Content) -> Element:
    box = f"0 0 {_SIZE} {_SIZE}"
    return tag("svg.drawing", content, viewBox=box, preserveAspectRatio="none", aria_hidden="true")


def _path(series: Series, scale: Scale, buckets: int) -> str:
    """Of many steps, keeps the highest and lowest in each bucket, so that no swing is lost."""
    stride, kept = -(-scale.steps // buckets), {series.start, scale.steps}
    for first in range(series.start + 1, scale.steps + 1, stride):
        bucket = range(first, min(first + stride, scale.steps + 1))
        kept |= {min(bucket, key=series.after), max(bucket, key=series.after)}
    return "M" + " ".join(f"{scale.x(n)} {scale.y(series.after(n))}" for n in sorted(kept))


def _ticks(scale: Scale) -> Iterable[int]:
    gaps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    gap = next(gap for gap in gaps if gap * _MOST_TICKS > scale.high - scale.low)
    return range(-(-scale.low // gap) * gap, scale.high + 1, gap)


def _short(tick: int) -> str:
    """A round number, to fit the margin."""
    for size, suffix in ((10**12, "T"), (10**9, "B"), (10**6, "M"), (10**3, "k")):
        if abs(tick) >= size:
            return f"{tick / size:+g}{suffix}"
    return signed(tick)


def _spread(wanted: Sequence[int]) -> list[int]:
    """Places for labels, from the top down: near the ones they want, and clear of each other."""
    places = list(wanted)
    for index in range(1, len(places)):
        places[index] = max(places[index], places[index - 1] + _LABEL_GAP)
    floor = _SIZE + _LABEL_GAP
    for index in reversed(range(len(places))):
        floor = places[index] = min(places[index], floor - _LABEL_GAP)
    return places


def _top(y: int) -> str:
    return f"top:{100 * y / _SIZE:g}%"


def _ranked(series: Sequence[Series]) -> list[Series]:
    return sorted(series, key=lambda each: -each.last)
