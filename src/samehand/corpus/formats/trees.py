"""What the readers of HTML and XML share: a parser that fetches nothing, and a walk for the prose."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from lxml import etree

from samehand.corpus.limits import Unreadable
from samehand.corpus.wrapping import WRAP, join_wraps

Element = Any
PARAGRAPH = "\n\n"
GLUE = "\1"  # marks a break inside a word

_SOURCE_BREAK = re.compile(r"[\r\n][ \t\r\n]*")
_BREAKS = re.compile(f"[ \t]*+[{WRAP}\n{GLUE}][{WRAP}\n{GLUE} \t]*|[ \t]+")


def parse_xml(data: bytes, encoding: str | None = None) -> Element:
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "amplification" in error.msg or "entity reference loop" in error.msg:
            raise Unreadable("its XML entities expand past the limit. Replace them by their text") from None
        if "depth" in error.msg:
            raise Unreadable("its XML is over the limit of 256 nested elements. Save it as text") from None
        raise Unreadable(f"it is not well-formed XML ({error.msg}). Repair it, or save it as text") from None


def name(element: Element) -> str:
    """The tag without its namespace. An entity has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def prose(
    root: Element,
    unwanted: Callable[[Element], bool],
    marks: Callable[[Element], str | None],
    verbatim: frozenset[str] = frozenset(),
) -> str:
    """The text under `root`. `marks` gives what an element stands for, or the break round a block."""
    pieces: list[str] = []
    keeping = 0  # how many of the open elements keep their line breaks

    def add(text: str | None) -> None:
        if text:
            pieces.append(text if keeping else _SOURCE_BREAK.sub(WRAP, text))

    walk = etree.iterwalk(root, events=("start", "end"))
    dropped = None
    for event, element in walk:
        if event == "start" and (not name(element) or (element is not root and unwanted(element))):
            dropped = element
            walk.skip_subtree()
        elif event == "start":
            keeping += name(element) in verbatim
            pieces.append(marks(element) or "")
            add(element.text)
        else:
            if element is not dropped:
                keeping -= name(element) in verbatim
                if element.text or len(element):
                    pieces.append(marks(element) or "")
            if element is not root:
                add(element.tail)
    return join_wraps(_BREAKS.sub(_one_break, "".join(pieces)).strip(f"{WRAP} \n"))


def by_name(marks: Mapping[str, str]) -> Callable[[Element], str | None]:
    return lambda element: marks.get(name(element))


def _one_break(found: re.Match[str]) -> str:
    run = found[0]
    return "\n" * min(run.count("\n"), 2) or ("" if GLUE in run else WRAP if WRAP in run else " ")
