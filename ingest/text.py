"""Plain text from the markup and TeX that titles and abstracts arrive in."""

import html
import re
import unicodedata

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_MACRO_WITH_ARGUMENTS = re.compile(rf"\\([a-zA-Z]+)((?:{_GROUP})*)")
# Only what is surely TeX: "$50 and $60" and "5% of {a, b}" are prose.
_TEX_IN_PROSE = re.compile(
    r"(?<![\\$])\$(?=[^$\s])(?:[^$]{0,80}[\\^_ˆ{][^$]{0,80}|[A-Za-z][^$\s]{0,20})(?<=[^\s\\])\$"
    r"|\{\\(?:[^{}]|\{[^{}]*\})*\}"
    r"""|\\["'`^~=.](?:\{\\?[a-zA-Z]\}|[a-zA-Z])"""
    r"|\\[%&_#$]"
    rf"|\\[a-zA-Z]+(?:{_GROUP})+"
    r"|(?<![\w:\\])\\[a-zA-Z]{2,}\b"
)
_LINK = re.compile(r"\\(?:url|href)\{([^{}]*)\}(?:\{([^{}]*)\})?")
_HTML_ENTITY = re.compile(r"&(?:amp;)*(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
# Named tags only: "<bos>" and "a < b > c" are part of what papers say.
_HTML_INLINE = re.compile(r"</?(?:jats:)?(?:b|i|u|em|strong|italic|bold|sub|sup|inf|sc|tt)>", re.IGNORECASE)
_HTML_BLOCK = re.compile(r"</?(?:jats:)?(?:p|br)\s?/?>", re.IGNORECASE)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\ufeff\ud800-\udfff\ufffe\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Fonts carry no meaning here, and styled Unicode letters would hide words from the models.
_FONT_MACROS = frozenset(
    {"textsc", "texttt", "textsf", "textup", "textnormal", "mbox", "underline", "operatorname", "boldsymbol"}
    | {"mathbf", "mathit", "mathrm", "mathsf", "mathtt", "mathcal", "mathbb", "mathfrak", "bm"}
)
_SILENT_MACROS = frozenset(
    {"cite", "citep", "citet", "footnote", "label", "xspace", "noindent", "small"}
    | {"em", "it", "bf", "sc", "tt", "rm", "sf", "cal", "left", "right"}
)


def _converter() -> LatexNodes2Text:
    context = get_default_latex_context_db()
    symbols = {"sim": "~", "ast": "*", "textasciitilde": "~", "textless": "<", "textgreater": ">"}
    context.add_context_category(
        "plain", prepend=True, macros=[MacroTextSpec(name, text) for name, text in symbols.items()]
    )
    return LatexNodes2Text(latex_context=context, math_mode="text")


_CONVERTER = _converter()


def _simplify_macro(match: re.Match[str]) -> str:
    name, arguments = match[1], _MACRO_WITH_ARGUMENTS.sub(_simplify_macro, match[2])
    if name in _SILENT_MACROS:
        return "{}"
    if name in _FONT_MACROS:
        return arguments or "{}"
    if _CONVERTER.latex_context.get_macro_spec(name) is None:
        # An author's own macro is often the method's name, so it must not vanish.
        return arguments if arguments.strip("{}") else f"{{{name}}}"
    return f"\\{name}{arguments}"


def tex_to_text(tex: str) -> str:
    """Text that is wholly TeX, such as a formula, as plain text."""
    simplified = _MACRO_WITH_ARGUMENTS.sub(_simplify_macro, re.sub(r"(?<!\\)([%&])", r"\\\1", tex))
    try:
        text: str = _CONVERTER.latex_to_text(simplified)
    except (IndexError, KeyError, TypeError, ValueError, AttributeError, RecursionError):
        return tex  # pylatexenc raises these for macros that lack their arguments
    # F_1 and 8^th read as F1 and 8th, but n^2 needs its caret.
    return re.sub(r"_\s*(?=\d)|(?<=_) |[\^ˆ](?=(?:st|nd|rd|th)\b)", "", text)


def _unescape(entity: re.Match[str]) -> str:
    return html.unescape(re.sub(r"^&(?:amp;)+(?=.)", "&", entity[0]))


def plain_text(text: str) -> str:
    """Prose that may hold stray TeX or HTML, as one line of plain text."""
    text = _HTML_ENTITY.sub(_unescape, _INVISIBLE.sub("", text))
    text = _HTML_BLOCK.sub(" ", _HTML_INLINE.sub("", text))
    text = _LINK.sub(lambda link: link[2] or link[1], text)
    if "\\" in text or "$" in text:  # far quicker than the pattern, and all TeX has one of them
        text = _TEX_IN_PROSE.sub(lambda tex: tex_to_text(tex[0]), text)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _INVISIBLE.sub("", text))
    return " ".join(unicodedata.normalize("NFC", text).split())
