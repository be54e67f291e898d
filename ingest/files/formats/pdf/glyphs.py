"""A script that reads a PDF on stdin and prints the lines of its first pages as JSON.

It runs in a process of its own, so that a PDF that hangs or crashes PDFium costs only itself. It imports
nothing of kgctl's, to start quickly.
"""

import ctypes
import json
import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

_MOST_GLYPHS = 30_000  # on a page
_MOST_MEMORY = 2 * 1024**3
_BOLD = re.compile(r"bold|medi|demi|black|heavy|bx|[-.]b(?:d|i)?$|t[bz]i?$", re.IGNORECASE)
_WIDEST_SPACE = 1.7  # ems; a wider gap parts columns, or one author from the next
_ACCENTS = dict(
    zip(
        "¨´`ˆ˜ˇ˘˚˝¯˙¸",
        "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u030b\u0304\u0307\u0327",
        strict=True,
    )
)
# Bitmap fonts from TeX have no Unicode map, and keep their ligatures and dashes among the control codes.
_TEX_GLYPHS = dict(
    zip("\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f", [*"“”–—", "ff", "fi", "fl", "ffi", "ffl"], strict=True)
)
_HYPHENS = (0x02, 0xAD, 0xFFFE)  # how PDFium reports a hyphen at a line's end


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # from the top of the page
    size: float
    is_bold: bool
    is_upright: bool


def _glyphs(page: Any) -> Iterator[Glyph]:
    text, height = page.get_textpage(), page.get_height()
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    x, y, space = ctypes.c_double(), ctypes.c_double(), ""
    for index in range(min(text.count_chars(), _MOST_GLYPHS)):
        code = raw.FPDFText_GetUnicode(text, index)
        is_hyphen = code in _HYPHENS and (code != 0x02 or raw.FPDFText_IsHyphen(text, index))
        character = "-" if is_hyphen else chr(min(code, sys.maxunicode))
        if code < 0x20 and raw.FPDFText_IsGenerated(text, index) != 1:
            character = _TEX_GLYPHS.get(character, character)
        if character.isspace():
            space = " "
            continue
        raw.FPDFText_GetMatrix(text, index, matrix)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
        _, bottom, right, top = text.get_charbox(index, loose=True)
        size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
        is_bold = bool(_BOLD.search(font.value.decode("latin-1")))
        is_upright = abs(matrix.b) < 0.1 * abs(matrix.a)
        size = round(size if size > 2 else top - bottom, 1)
        yield Glyph(space + character, x.value, right, height - y.value, size, is_bold, is_upright)
        space = ""


def _with_accents_on_letters(glyphs: list[Glyph]) -> list[Glyph]:
    """Combine accents with their letters. TeX draws each accent as a separate glyph."""
    marks: dict[int, str] = {}
    used = set()
    for at, accent in enumerate(glyphs):
        if mark := _ACCENTS.get(accent.text.strip()):
            middle = (accent.left + accent.right) / 2
            for near in range(max(0, at - 80), min(at + 3, len(glyphs))):
                letter = glyphs[near]
                is_level = abs(letter.baseline - accent.baseline) < 0.5 * accent.size
                if (
                    near != at
                    and is_level
                    and letter.left < middle < letter.right
                    and letter.text[-1].isalpha()
                ):
                    marks[near] = mark
                    used.add(at)
    kept: list[Glyph] = []
    for at, glyph in enumerate(glyphs):
        if at in marks:
            space = " " if kept and glyph.left - kept[-1].right > 0.15 * glyph.size else ""
            letter_and_mark = glyph.text.strip().replace("ı", "i") + marks[at]
            glyph = glyph._replace(text=space + unicodedata.normalize("NFC", letter_and_mark))
        if at not in used:
            kept.append(glyph)
    return kept


def _runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Glyphs that follow one another on a line, in the order in which the file draws them."""
    run: list[Glyph] = []
    largest = None
    for glyph in glyphs:
        if largest:
            em = max(largest.size, glyph.size)
            is_level = abs(glyph.baseline - largest.baseline) < 0.6 * em
            if not (is_level and -2 * em < glyph.left - run[-1].right < _WIDEST_SPACE * em):
                yield run
                run, largest = [], None
        run.append(glyph)
        largest = glyph if not largest or glyph.size > largest.size else largest
    if run:
        yield run


def _line(run: list[Glyph]) -> dict[str, object]:
    """A run of glyphs as a line's JSON. Superscripts are put between U+E000 and U+E001."""
    size, baseline = Counter((glyph.size, round(glyph.baseline)) for glyph in run).most_common(1)[0][0]
    level = [glyph for glyph in run if abs(glyph.baseline - baseline) < 0.15 * size + 0.5]
    letters = [glyph for glyph in level if glyph.text[-1].isalpha()]
    are_capitals = bool(letters) and all(glyph.text.isupper() for glyph in letters)
    size = max(glyph.size for glyph in letters) if are_capitals else size
    text = ""
    for glyph in run:
        if glyph.size < 0.9 * size and glyph.baseline < baseline - 0.2 * size:
            text += f"\ue000{glyph.text}\ue001"
        else:  # small capitals are lower-case letters
            text += glyph.text.lower() if are_capitals and glyph.size < 0.9 * size else glyph.text
    # PDFium gives a character outside the basic plane as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return {
        "text": text.replace("\ue001\ue000", "").strip(),
        "left": run[0].left,
        "right": run[-1].right,
        "baseline": baseline,
        "size": size,
        "is_bold": 2 * sum(glyph.is_bold for glyph in run) > len(run),
    }


def _page(page: Any) -> dict[str, object]:
    glyphs = _with_accents_on_letters(list(_glyphs(page)))
    return {
        "lines": [_line(run) for run in _runs([glyph for glyph in glyphs if glyph.is_upright])],
        "margin": "".join(glyph.text for glyph in glyphs if not glyph.is_upright),
    }


def _document(content: bytes, most_pages: int) -> dict[str, object]:
    try:
        document = pypdfium2.PdfDocument(content)
        pages = [_page(document[number]) for number in range(min(len(document), most_pages))]
        return {"pages": pages, "title": document.get_metadata_value("Title")}
    except pypdfium2.PdfiumError as error:
        return {"is_encrypted": error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)}


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if ceiling == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, ceiling))
    json.dump(_document(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout)
