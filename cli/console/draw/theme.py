"""Colours, and what stands in for them and for drawing characters where a terminal has none."""

from prompt_toolkit.styles import Style

# All from the 256-colour palette, so that most terminals show them exactly.
_COLOUR = {
    "screen": "bg:#121212 #d0d0d0",
    "bar": "bg:#303030 #e4e4e4",
    "felt": "bg:#005f00 #d7ffd7",
    "upper-floor": "#121212",
    "upper-rail": "#875f00",
    "upper-felt": "#005f00",
    "lower-floor": "bg:#121212",
    "lower-rail": "bg:#875f00",
    "lower-felt": "bg:#005f00",
    "seat": "bg:#1c1c1c",
    "edge": "#6c6c6c",
    "dim": "#949494",
    "strong": "bold #ffffff",
    "title": "bold #87d7ff",
    "chips": "bold #ffd75f",
    "active": "bold #ffd700",
    "good": "#87ff87",
    "alarm": "bold #ff8787",
    "chat": "#d7afff",
    "banner": "bg:#005f87 #ffffff",
    "turn": "bg:#ffd700 #000000 bold",
    "button": "bg:#3a3a3a #eeeeee",
    "key": "bold #ffd700",
    "dealer": "bg:#ffffff #000000 bold",
    "card": "bg:#ffffff bold",
    "lit": "bg:#ffffaf",
    "picked": "bg:#a8a8a8",
    "card clubs": "#008700",
    "card diamonds": "#005fd7",
    "card hearts": "#d70000",
    "card spades": "#000000",
    "card joker": "#af00af",
    "clubs": "#5fd75f",
    "diamonds": "#5fafff",
    "hearts": "#ff5f5f",
    "spades": "#ffffff",
    "cyan": "#5fd7d7",  # a chart's
    "yellow": "#ffd75f",
    "magenta": "#d787ff",
    "green": "#87d75f",
    "red": "#ff8787",
    "back": "bg:#00005f #5f87d7",
    "completion-menu": "bg:#3a3a3a #eeeeee",
    "completion-menu.meta.completion": "bg:#303030 #bcbcbc",
}
_MONOCHROME = {
    **dict.fromkeys(("strong", "title", "active", "alarm", "key", "lit"), "bold"),
    **dict.fromkeys(("bar", "banner", "dealer", "completion-menu"), "reverse"),
    "turn": "reverse bold",
}

# One column for one, so the layout is the same in both.
TO_ASCII = str.maketrans("♣♦♥♠★╭╮╰╯─│╔╗╚╝═║░●…·━✓↑↓←→»", "cdhs*..''-|####=##*~|=+^v<>>")


def style_for(colour: bool) -> Style:
    rules = _COLOUR if colour else _MONOCHROME
    # Later rules win, so those that name two styles come last.
    return Style(sorted(rules.items(), key=lambda rule: " " in rule[0]))
