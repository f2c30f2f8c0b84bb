"""Builds a page as a tree, so that no text can ever become markup."""

from collections.abc import Iterable

from lxml import etree

from mentalpoker.text.terminal import one_line

Element = etree._Element
Content = Element | str | None | Iterable["Content"]
_LONGEST = 10_000


def tag(name: str, /, *content: Content, **attributes: object) -> Element:
    """`name` may carry classes, as in "p.note". An attribute's underscores become hyphens."""
    name, *classes = name.split(".")
    element = etree.Element(name, {"class": " ".join(classes)} if classes else {})
    for key, value in attributes.items():
        element.set(key.replace("_", "-"), one_line(str(value), _LONGEST))
    _append(element, content)
    return element


def person(name: str) -> Element:
    """Isolated, or a name in Hebrew or Arabic would reorder the figures beside it."""
    return tag("bdi", name)


def document(root: Element) -> str:
    return f"<!DOCTYPE html>\n{etree.tostring(root, method='html', encoding='unicode')}\n"


def _append(parent: Element, content: Content) -> None:
    if isinstance(content, str):
        text = one_line(f"({content})", _LONGEST)[1:-1]  # the brackets keep spaces at the ends
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + text
        else:
            parent.text = (parent.text or "") + text
    elif isinstance(content, Element):
        parent.append(content)
    elif content is not None:
        for each in content:
            _append(parent, each)
