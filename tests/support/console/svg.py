"""A terminal's screen as an SVG picture."""

from itertools import groupby
from xml.sax.saxutils import escape

WIDTH, HEIGHT, MARGIN = 9, 18, 10
_FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
_BACKGROUND, _FOREGROUND = "121212", "d0d0d0"


def _colours(cell):
    ink = _FOREGROUND if cell.fg == "default" else cell.fg
    paper = _BACKGROUND if cell.bg == "default" else cell.bg
    pair = (paper, ink) if cell.reverse else (ink, paper)
    return [f"#{name}" if set(name) <= set("0123456789abcdef") else name for name in pair]


def _rectangle(x, y, columns, colour, height=HEIGHT):
    place = f'x="{x * WIDTH}" y="{y * HEIGHT}"'
    return f'<rect {place} width="{columns * WIDTH}" height="{height}" fill="{colour}"/>'


def _words(run, y, ink, bold):
    """A text for each word, since some viewers heed only the first of a text's places."""
    weight = ' font-weight="bold"' if bold else ""
    for is_word, group in groupby(run, lambda pair: bool(pair[1].data.strip())):
        if is_word:
            cells = list(group)
            places = " ".join(str(x * WIDTH) for x, _ in cells)
            text = escape("".join(cell.data for _, cell in cells))
            yield f'<text x="{places}" y="{y * HEIGHT + 14}" fill="{ink}"{weight}>{text}</text>'


def picture(screen):
    """Every character is placed by itself, so the picture does not depend on a font's widths."""
    blocks, letters = [], []
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        for (ink, paper, bold, half), group in groupby(
            cells, lambda pair: (*_colours(pair[1]), pair[1].bold, pair[1].data == "▀")
        ):
            run = list(group)
            if paper != f"#{_BACKGROUND}":
                blocks.append(_rectangle(run[0][0], y, len(run), paper))
            if half:
                blocks.append(_rectangle(run[0][0], y, len(run), ink, HEIGHT // 2))
            else:
                letters += _words(run, y, ink, bold)
    width, height = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="{-MARGIN} {-MARGIN} {width} {height}" font-family="{_FONTS}"'
            ' font-size="15">',
            f'<rect x="{-MARGIN}" y="{-MARGIN}" width="{width}" height="{height}" rx="8"'
            f' fill="#{_BACKGROUND}"/>',
            '<g shape-rendering="crispEdges">',
            *blocks,
            "</g>",
            *letters,
            "</svg>\n",
        ]
    )
