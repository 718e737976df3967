"""The report's pictures as files for papers. They need no display, and leave Matplotlib's state alone."""

import io
import logging
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from samehand.explain.explanation import Explanation
from samehand.explain.overview import Overview
from samehand.report.figures import pictures, waterfall

DOTS_PER_INCH = 200
_STYLE: dict = {
    "font.size": 8,
    "text.parse_math": False,  # ids stay text
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "samehand",
    "pdf.fonttype": 42,
}
_UNDATED: dict[str, dict] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def draw_figures(
    overview: Overview, formats: Sequence[str], column: str | None, pair: Explanation | None
) -> dict[str, bytes]:
    """Every figure that the result supports, by file name."""
    drawings: dict[str, Callable[[], Figure]] = {}
    if overview.is_drawable:
        drawings["heatmap"] = partial(pictures.heatmap, overview)
        drawings["dendrogram"] = partial(pictures.dendrogram, overview)
        if overview.bootstrap:
            drawings["consensus"] = partial(pictures.consensus, overview, overview.bootstrap)
        drawings["map"] = partial(pictures.scatter, overview, column)
    if pair:
        drawings["waterfall"] = partial(waterfall.waterfall, pair)
    words = [*overview.names, *overview.analysis.names.values(), *map(str, pair.documents if pair else ())]
    if column:
        words += [column, *pictures.colouring(overview, column).categories]
    files = {}
    with rc_context(_STYLE | {"font.family": _fonts_for(words)}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, draw in drawings.items():
            figure = draw()
            for kind in formats:
                buffer = io.BytesIO()
                figure.savefig(
                    buffer, format=kind, dpi=DOTS_PER_INCH, bbox_inches="tight", metadata=_UNDATED[kind]
                )
                files[f"{name}.{kind}"] = buffer.getvalue()
    return files


def _fonts_for(words: Iterable[str]) -> list[str]:
    """Matplotlib's own font, then whichever installed ones have the letters that it lacks."""
    families: list[str] = []
    missing = {ord(letter) for word in words for letter in word if letter.isprintable()}
    installed = (
        font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400
    )
    for font in sorted(
        installed, key=lambda f: (f.name != "DejaVu Sans", "Sans" not in f.name, "JP" not in f.name, f.name)
    ):
        if families and not missing:
            break
        if font.name in families or "Last Resort" in font.name:
            continue
        try:
            found = missing & FT2Font(font.fname).get_charmap().keys()
        except (OSError, RuntimeError):  # removed since Matplotlib listed it, or of a kind that it cannot use
            continue
        if found or not families:
            families.append(font.name)
            missing -= found
    if missing:
        logging.getLogger("samehand").warning(
            f"No installed font has {''.join(map(chr, sorted(missing)[:10]))}, so the PNG and PDF figures "
            "show boxes there. Use the SVG figures, or install the Noto fonts."
        )
    return [*families, "sans-serif"]
