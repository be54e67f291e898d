"""Text as LaTeX that any engine typesets as that text."""

import re
import unicodedata
from functools import cache

from pylatexenc.latexencode import unicode_to_latex

from queries.exports.selection import one_line

# BibTeX counts braces even after a backslash.
_SPELT_OUT = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "|": r"\textbar{}", '"': "''", "@": "{@}"}
# The library also knows macros for other scripts and for phonetics, which need packages of their own.
_NEEDS_NO_PACKAGE = re.compile(r"[ -~¡-ňŊ-ž–—‘’“”†‡•…‰€™ℓΑ-Ωα-ω←↑→↓↔⇐⇒⇔∀∂∃∇∈∉∑−∗∘√∝∞∧∨∩∪∼≃≈≠≡≤≥≪≫⊂⊃⊆⊇⊕⊗⋅]")


@cache
def _character(character: str) -> str:
    if character in _SPELT_OUT:
        return _SPELT_OUT[character]
    if _NEEDS_NO_PACKAGE.match(character):
        tex: str = unicode_to_latex(
            character, replacement_latex_protection="braces-all", unknown_char_warning=False
        )
        if tex.isascii():
            return tex
    plain = "".join(
        each for each in unicodedata.normalize("NFKD", character) if not unicodedata.combining(each)
    )
    return "".join(map(_character, plain)) if plain != character else f"{{[U+{ord(character):04X}]}}"


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", one_line(text))))
