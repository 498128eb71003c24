"""A chart as a PNG, because mail programs show no SVG."""

import io
import math
import re
import sys
from functools import cache
from typing import TYPE_CHECKING

import fontpkg_roboto

if TYPE_CHECKING:
    from resvg.usvg import Options

WIDTH = 600
"""The most, which is as wide as a mail's column. A chart that is narrower is drawn at its own size."""
PALETTE_FROM_BYTES = 100_000
"""A palette makes a picture a third of the size, but takes nearly as long as drawing a plain chart."""
PALETTE_COLOURS = 40

_OWN_WIDTH = re.compile(r'<svg\b[^>]*\swidth="(\d+)"')
_FONT = "Roboto"
_FONT_FILES = sorted(fontpkg_roboto.ROOT.glob("files/*.ttf"))
_LAST_IN_ROBOTO = "\u052f"  # it has Latin, Greek and Cyrillic


def png(svg: str) -> bytes:
    """The machine's own fonts are slow to list, so they are used only for letters that Roboto lacks."""
    system_fonts = any(char > _LAST_IN_ROBOTO and char.isalpha() for char in set(svg))
    own = _OWN_WIDTH.match(svg, svg.find("<svg"))
    picture = _draw(svg, min(WIDTH, int(own[1])) if own else WIDTH, system_fonts)
    return _with_palette(picture) if len(picture) >= PALETTE_FROM_BYTES else picture


def _with_palette(picture: bytes) -> bytes:
    from PIL import Image, PngImagePlugin

    smaller = io.BytesIO()
    opaque = PngImagePlugin.PngImageFile(io.BytesIO(picture)).convert("RGB")
    opaque.quantize(PALETTE_COLOURS, Image.Quantize.FASTOCTREE).save(smaller, "png")
    return smaller.getvalue()


def draw_with_resvg(svg: str, pixels: int, system_fonts: bool) -> bytes:
    import resvg

    tree = resvg.usvg.Tree.from_str(svg, _options(system_fonts))
    width, height = tree.int_size()
    size = (pixels, math.ceil(height * pixels / width))
    return resvg.render(tree, (size[0] / width, 0, 0, 0, size[1] / height, 0), bg_size=size, bg_color=(255,) * 4)


@cache
def _options(system_fonts: bool) -> "Options":
    from resvg import usvg

    options = usvg.Options.default()
    options.font_family = _FONT
    for file in _FONT_FILES:
        options.load_font_data(file.read_bytes())  # given a path, it opens the file again for every glyph
    if system_fonts:
        options.load_system_fonts()
    return options


def draw_with_resvg_py(svg: str, pixels: int, system_fonts: bool) -> bytes:
    import resvg_py

    return resvg_py.svg_to_bytes(
        svg,
        width=pixels,
        background="white",
        font_files=list(map(str, _FONT_FILES)),
        font_family=_FONT,
        skip_system_fonts=not system_fonts,
    )


# Both packages wrap the same renderer. `resvg` is three times as fast, but has no wheels for Python 3.15 or later.
_draw = draw_with_resvg if sys.version_info < (3, 15) else draw_with_resvg_py
