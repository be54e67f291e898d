"""The title, authors, year and ids that are printed around an abstract."""

import re
from collections.abc import Iterator, Sequence

from ingest.files.formats.pdf.lines import SUPERSCRIPT, Line, plain_letters

_BANNER = re.compile(
    r"(?:original |research |review |regular |full length )*(?:article|paper"
    r"|research|report|letter)s?$|open(?: access)?$"
    r"|arxiv:|https?:|www\.|contents lists|sciencedirect|available online"
    r"|published (?:as|in)|under review|preprint\b"
    r"|(?:the |international )?journal of |proceedings of |ieee (?:trans|access)|plos |procedia "
    r"|nature \w+$|(?-i:[a-z]+(?: [a-z]+){0,2})$",  # a journal's logo
    re.IGNORECASE,
)
_BELOW_JOURNAL_NAME = re.compile(r"journal homepage|www\.elsevier", re.IGNORECASE)
_CAPTION = re.compile(r"Fig(?:ure|\.) ?1[.:]")
_GROUPS_ABOVE_A_FIGURE = 2  # the title, and a header or the authors
_NOT_A_NAME = re.compile(
    r"\b(?:univ|institu|depart|dept|school|college|faculty|laborator|cent(?:er"
    r"|re)\b|labs?\b|research|academy|corpora"
    r"|inc\b|ltd|gmbh|group\b|scien|technolog|engineer|comput|informati"
    r"|linguist|language|intelligen|systems|member"
    r"|fellow|ieee|anonym|author|google|microsoft|amazon|facebook|ai\b"
    r"|usa\b|united |hospital|received|abstract"
    r"|january|february|october|[a-z]+ember\b|article|keyword|team\b|division)",
    re.IGNORECASE,
)
_PARTICLE = re.compile("v[ao]n|de[lnr]?|della|d[aiu]|dos|l[ae]|[ae]l|bin|te[nr]")
_BETWEEN_NAMES = re.compile(r"[,;·•&|*∗⋆†‡§¶\d()]|\b(?:and|AND)\b")
_YEAR = r"(?<!\d{3}[–-])\b((?:19[5-9]|20\d)\d)\b(?![–-]\d{3})"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
# Best first: a paper may be received in one year and published in the next.
_YEAR_CUES = tuple(
    re.compile(cue, re.IGNORECASE | re.MULTILINE)
    for cue in (
        rf"(?:©|⃝|copyright)\s*c?\s*(?:the authors?(?:\(s\))?,? )?{_YEAR}",
        rf"ACM Reference Format:(?s:.){{0,500}}?\.\s{_YEAR}\.",
        rf"(?:proceedings|conference|workshop|published|vol\.|volume|journal"
        rf"|transactions)\b[^\n]{{0,120}}?{_YEAR}",
        rf"\({_YEAR}\),? \d",
        rf"^(?:\(?Dated?: )?(?:\d+ )?{_MONTH}(?: \d+,)? {_YEAR}\)?$",
    )
)
_DOI = re.compile(r"(?:doi(?:\.org/|:?\s*)|Digital Object Identifier\s*)(10\.\d{4,9}/\S+)", re.IGNORECASE)
_BREAK_IN_DOI = re.compile(r"(doi\.org/(?:10\.(?:\d+/)?)?)\n(?=\d)")
_DUMMY_DOI = re.compile(r"nnnn|xxxx|10\.1145/1122445\.1122456|\.DOI$", re.IGNORECASE)  # left in templates
_ARXIV_STAMP = re.compile(r"arXiv: ?(\S+?)v\d+ ?(?:\[[\w.-]+\])? ?\d+ ?[A-Za-z]{3} ?(\d{4})")
_FOOTER_HEIGHT = 15  # points


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", plain_letters(text)).lower()


def _groups(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Runs of lines in one style."""
    group: list[Line] = []
    for line in lines:
        last = group[-1] if group else line
        is_alike = line.has_size_of(last) and line.is_bold == last.is_bold
        if not (is_alike and 0 <= line.baseline - last.baseline < 2.1 * line.size):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def find_title(above: Sequence[Line], stated: str) -> list[Line]:
    """The largest text above the abstract, unless other text there is the title in the file's metadata."""
    groups = list(_groups([line for line in above if len(_letters(line.plain)) > 1]))
    candidates = [
        group
        for group, following in zip(groups, [*groups[1:], None], strict=False)
        if not _BANNER.match(group[0].plain)
        and not (following and _BELOW_JOURNAL_NAME.match(following[0].plain))
    ]
    if any(_CAPTION.match(line.plain) for line in above):  # a teaser figure's labels may be of any size
        candidates = candidates[:_GROUPS_ABOVE_A_FIGURE]

    def likelihood(group: list[Line]) -> tuple[bool, bool, int, bool]:
        text = " ".join(line.plain for line in group)
        is_stated = " " in stated and _letters(text) == _letters(stated)
        return is_stated, " " in text or len(text) > 15, round(group[0].size), group[0].is_bold

    return max(candidates, key=likelihood, default=[])


def _is_name(text: str) -> bool:
    words = text.split()
    return (
        2 <= len(words) <= 5
        and words[-1][0].isupper()
        and all(
            (word[0].isupper() or _PARTICLE.fullmatch(word)) and re.fullmatch(r"[\w.'’-]+", word)
            for word in words
        )
        and not _NOT_A_NAME.search(text)
    )


def find_authors(between: Sequence[Line]) -> list[str]:
    """The names between title and abstract that have the first name's font, which affiliations seldom do."""
    names: list[str] = []
    first = None
    affiliations: list[Line] = []
    for line in between:
        parts = [
            part.strip() for part in _BETWEEN_NAMES.split(plain_letters(SUPERSCRIPT.sub(",", line.text)))
        ]
        found = list(filter(_is_name, parts))
        # An address goes on below its institution, whose superscript comes first.
        is_address = any(
            line.shares_column_with(other)
            and 0 < line.baseline - other.baseline < 2.05 * line.size
            and line.is_bold == other.is_bold
            for other in affiliations
        )
        if is_address or line.text.startswith("\ue000") or _NOT_A_NAME.search(parts[0]):
            affiliations.append(line)
        elif found and (first is None or (line.has_size_of(first) and line.is_bold == first.is_bold)):
            first = first or line
            names += found
    return list(dict.fromkeys(name.title() if name.isupper() else name for name in names))


def find_imprint(page: Sequence[Line], top: Line, margin: str) -> dict[str, object]:
    """The year and ids in headers, footers and small print. Those in the body are other papers'."""
    bottom = max(line.baseline for line in page)
    sizes = sorted(line.size for line in page for _ in line.text)
    small = [
        line
        for line in page
        if line.size < 0.95 * sizes[len(sizes) // 2] or line.baseline > bottom - _FOOTER_HEIGHT
    ]
    lines = [
        line
        for line in page
        if line.baseline < top.baseline or line in small or re.match("DOI|doi", line.text)
    ]
    text = "\n".join(line.plain for line in lines if not line.text.startswith("\ue000"))
    text = _BREAK_IN_DOI.sub(r"\1", text)
    stamp = _ARXIV_STAMP.search(f"{margin}\n{text}")
    years = (found[1] for cue in _YEAR_CUES if (found := cue.search(text)))
    dois = (
        doi for doi in _DOI.findall(f"{text}\n{margin}") if not _DUMMY_DOI.search(doi) and "zenodo" not in doi
    )
    # arXiv's stamp dates this version, while the id starts with the first version's year.
    submitted = stamp and (f"20{stamp[1][:2]}" if stamp[1][0].isdigit() else stamp[2])
    return {
        "year": next(years, submitted),
        "doi": next(dois, None),
        "arxiv_id": stamp and stamp[1],
    }
