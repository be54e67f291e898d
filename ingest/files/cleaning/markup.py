"""HTML, JATS, MathML and TeX in exported text.

This goes further than `plain_text`, which can't change: stored offsets index the Anthology's text.
"""

import html
import re

from ftfy import fix_encoding
from ftfy.fixes import remove_terminal_escapes

from ingest.text import plain_text, tex_to_text

_ATTRIBUTES = r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*"""
_TAG = re.compile(rf"<(/?)(?:([A-Za-z]\w*):)?([A-Za-z][\w-]*)({_ATTRIBUTES})(/?)>")
_ESCAPED_TAG = re.compile(r"&(?:amp;)*lt;(/?[A-Za-z][^<>&]{0,200})&(?:amp;)*gt;")
_NAMESPACES = frozenset({"jats", "mml", "m", "ce", "o", "w", "xhtml", "ns0", "ns1", "ns2", "ns3", "ns4"})
_HEADINGS = "title|section-title|h[1-6]"
_BLOCK = re.compile(
    rf"{_HEADINGS}|p|br|hr|div|sec|section|abstract|abstracttext|para|simple-para|[uod]l|li|d[td]|list|list-item"
    "|label|blockquote|table|t[rdh]|thead|tbody|disp-formula|break|body|html"
)
_INLINE = re.compile(
    "a|[biu]|em|strong|italic|bold|sub|sup|inf|scp?|tt|span|font|small|code|underline|monospace|roman|sans-serif"
    "|ext-link|uri|xref|email|named-content|styled-content|inline-formula|formula|alternatives|inline-graphic"
    "|graphic|img|math|semantics|m(?:[inos]|row|text|su[bp]|subsup|frac|sqrt|style|space|over|under|fenced)"
)
_PREFIX = r"(?:\w+:)?"
_TEXT_OF_ELEMENT = r"((?:(?!</?(?:\w+:)?\1\b).){0,5000})"
_TEX_ELEMENT = re.compile(
    rf"<{_PREFIX}(tex-math|tex|annotation(?:-xml)?)(?:\s[^<>]*)?>{_TEXT_OF_ELEMENT}</{_PREFIX}\1>", re.DOTALL
)
_MATH = re.compile(rf"<{_PREFIX}(math)(?:\s[^<>]*)?>{_TEXT_OF_ELEMENT}</{_PREFIX}\1>", re.DOTALL)
_ALTERNATIVES = re.compile(rf"<{_PREFIX}(alternatives)>{_TEXT_OF_ELEMENT}</{_PREFIX}\1>", re.DOTALL)
_TWO_PARTS = re.compile(rf"<{_PREFIX}(msup|mfrac)(?:\s[^<>]*)?>(<({_PREFIX}m\w+)[^<>]*>.*?</\3>)", re.DOTALL)
_HEADING = re.compile(rf"<{_PREFIX}({_HEADINGS})(?:\s[^<>]*)?>{_TEXT_OF_ELEMENT}</{_PREFIX}\1>", re.DOTALL)
_POWER_OF_TEN = re.compile(rf"(?<=10)<{_PREFIX}sup>(?=[-−–]?\d)")
_UNFINISHED_ITEM = re.compile(rf"(?<=[\w%])(?=(?:\s?</[\w:-]+>){{0,3}}\s?</{_PREFIX}(?:li|list-item)>)")
_COMMENT = re.compile(r"<!--[^<>]*-->|<!\[CDATA\[|\]\]>|<\?[^<>]*\?>")

_BRACKETED_MATHS = re.compile(
    r"\\\((.{1,300}?)\\\)|\\\[(.{1,300}?)\\\]|\$\$([^$]{1,300})\$\$(?!\d)", re.DOTALL
)
# Only numbers, signs and single letters, as in $4.2$ and $p < 0.05$. "$5-$10" and "$50 and $60" are prices.
_PLAIN_MATHS = re.compile(
    r"(?<![\\$\w])\$(?=\S)((?:[\d\s.,%+\-−–±×*/=<>≤≥≈~():]|[A-Za-z](?![A-Za-z])){1,40})(?<=\S)\$"
)
_ENVIRONMENT = re.compile(
    r"\\(?:begin|end)\{(?:itemize|enumerate|description|inparaenum|abstract|quote|center)\*?\}(?:\[[^\]]{0,30}\])?"
)
_ITEM = re.compile(r"\\item\b\s*(?:\[([^\]]{0,80}?)[:.]?\])?")
_PREAMBLE = re.compile(r"\\documentclass.{0,1000}?\\begin\{document\}|\\end\{document\}", re.DOTALL)


def _formula(tex: str) -> str:
    tex = re.sub(r"^\s*(?:\$+|\\[(\[])|(?:(?<!\\)\$+|\\[)\]])\s*$", "", _PREAMBLE.sub("", tex))
    return tex_to_text(f"${tex.strip()}$").strip()


def _mathml(math: re.Match[str]) -> str:
    content = re.sub(r">\s+<", "><", _TEX_ELEMENT.sub("", math[2])).strip()
    return _TWO_PARTS.sub(lambda parts: parts[2] + ("^" if parts[1] == "msup" else "/"), content)


def _one_alternative(alternatives: re.Match[str]) -> str:
    """JATS gives a formula twice, as MathML and as TeX."""
    math = _MATH.search(alternatives[2])
    return math[0] if math else alternatives[2]


def _heading(heading: re.Match[str]) -> str:
    text = _TAG.sub("", heading[2]).strip().rstrip(":.")
    return " " if text.lower() in ("", "abstract", "summary") else f" {text}: "


def _without_tags(text: str) -> str:
    text = _COMMENT.sub("", text)
    text = _MATH.sub(_mathml, _ALTERNATIVES.sub(_one_alternative, text))
    text = _TEX_ELEMENT.sub(lambda tex: _formula(html.unescape(tex[2])), text)
    text = _POWER_OF_TEN.sub("^", _HEADING.sub(_heading, text))
    text = _UNFINISHED_ITEM.sub(".", text)  # or a list's items would run into one sentence
    closed = {tag[3].lower() for tag in _TAG.finditer(text) if tag[1]}

    def replacement(tag: re.Match[str]) -> str:
        name = tag[3].lower()
        is_block = bool(_BLOCK.fullmatch(name))
        if (tag[2] or "").lower() not in _NAMESPACES:
            # Papers also mention tokens and tags, as in "a <bos> token" and "the <table> element".
            is_used = name in closed or tag[4].strip() or tag[5] or name in ("p", "br", "li")
            if not (is_used and (is_block or _INLINE.fullmatch(name))):
                return tag[0]
        return " " if is_block else ""

    return _TAG.sub(replacement, text)


def _plain_maths(maths: re.Match[str]) -> str:
    before_number = maths.string[maths.end() : maths.end() + 1].isdigit()
    is_price = before_number and any(character.isdigit() for character in maths[1])
    return maths[0] if is_price else maths[1]


def _without_tex(text: str) -> str:
    text = _ENVIRONMENT.sub(" ", _PREAMBLE.sub("", text))
    text = _ITEM.sub(lambda item: f" {item[1]}: " if item[1] else " ", text)
    text = _BRACKETED_MATHS.sub(lambda maths: _formula(maths[1] or maths[2] or maths[3]), text)
    return _PLAIN_MATHS.sub(_plain_maths, text)


def clean_text(text: str) -> str:
    """One line of plain text, with markup removed and mojibake such as "cafÃ©" repaired."""
    text = remove_terminal_escapes(text)
    if not text.isascii():
        text = fix_encoding(text)
    if "lt;/" in text:
        text = _ESCAPED_TAG.sub(r"<\1>", text)
    if "<" in text:
        text = _without_tags(text)
    if "\\" in text or "$" in text:
        text = _without_tex(text)
    return plain_text(text)
