"""Finding the abstract among a page's lines, with or without a heading."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ingest.files.formats.pdf.lines import Line, text_of
from ingest.files.formats.pdf.masthead import find_authors

_HEADING = re.compile(
    r"(?i:a ?b ?s ?t ?r ?a ?c ?t|s ?u ?m ?m ?a ?r ?y(?= *$))(?:\s*(?:[.:—–|]+|-+(?![a-z])|$)\s*|\s+(?=[A-Z]))"
)
_NUMBER = r"(?:(?:1|I)\.?\s*\|?\s*)"
_FIRST_SECTION = re.compile(
    rf"{_NUMBER}?(?:I ?(?i:ntroduction)|(?i:contents))\.?$|{_NUMBER}I ?(?i:ntroduction)\b"
    rf"|{_NUMBER}(?i:background|motivation|overview)\b"
)
_AFTER_ABSTRACT = re.compile(
    r"(?=[A-Z0-9©])(?i:(?:additional )?key ?words?(?: and phrases)?\s*(?:[:.—–·-]"
    r"|$|(?-i:[A-Z]))|index terms|ccs concepts"
    r"|acm reference format|categories and subject descriptors"
    r"|mots[- ]cl[ée]f?s|pala[bv]ras[- ]c[lh]ave|schlüsselwörter|contact:|supplementary information:"
    r"|general terms|author keywords|pacs\b|jel\b|msc\b"
    r"|(?:\d{4} )?(?:mathematics|ams) subject class|doi:|©|copyright (?:©|\d)|received:? \d|citation:)"
    r"|c? ?[©⃝]"
)
_PART_LABEL = re.compile(
    r"(?=[A-Z])(?i:(background|context|importance|motivation|objective|purpose|aim|design|materials?|method"
    r"|methodology|result|finding|discussion|conclusion|interpretation|significance)s?"
    r"(?:(?: and |/| & )[a-z ]{4,20})?) ?(?:[:.—]|$)"
)
_SENTENCE_END = re.compile(r"[.!?][\"”’)\]]*$|https?://\S+$")
_FEWEST_WORDS = 12
_FEWEST_WORDS_WITHOUT_HEADING = 25
_LINES_TO_LOOK_AT = 80


@dataclass(frozen=True, slots=True)
class FoundAbstract:
    lines: list[Line]
    top: Line  # its heading, or else its first line

    @property
    def text(self) -> str:
        """The abstract's text. A bold label on its own line, such as "Methods", gets a colon."""
        return text_of(
            replace(line, text=f"{line.text}:")
            if line.text[-1].isalpha() and _PART_LABEL.fullmatch(line.text) and line.is_bold
            else line
            for line in self.lines
        )


def _words(lines: Sequence[Line]) -> list[str]:
    return [word for line in lines for word in line.plain.split()]


def _is_finished(lines: Sequence[Line]) -> bool:
    return bool(_SENTENCE_END.search(lines[-1].plain))


def _ends_abstract(line: Line) -> bool:
    return bool(_FIRST_SECTION.match(line.plain) or _AFTER_ABSTRACT.match(line.plain))


def _row_below(above: Line, page: Sequence[Line]) -> Line | None:
    """The next line down in a column, rejoined if wide spaces split it into pieces."""
    below = [line for line in page if line.baseline > above.baseline + 0.6 * above.size]
    column = [line for line in below if line.shares_column_with(above)]
    if not column:
        return None
    nearest = min(column, key=lambda line: line.baseline)
    row = sorted(
        (line for line in column if line.baseline < nearest.baseline + 0.5 * above.size),
        key=lambda line: line.left,
    )
    longest = max(row, key=lambda line: len(line.text))
    return replace(longest, text=" ".join(line.text for line in row), left=row[0].left, right=row[-1].right)


def _opens_next_part(block: list[Line], line: Line) -> bool:
    """Whether a line opens a structured abstract's next part. A repeated label is a heading of the body."""
    label = _PART_LABEL.match(line.plain)
    if not (label and _PART_LABEL.match(block[0].plain)):
        return False
    earlier = {found[1].lower() for each in block if (found := _PART_LABEL.match(each.plain))}
    is_aligned = abs(line.left - block[0].left) < line.size
    return is_aligned and "conclusion" not in earlier and label[1].lower() not in earlier


def _continues(block: list[Line], column: Line, line: Line) -> bool:
    last = block[-1]
    gap = line.baseline - last.baseline
    leading = block[1].baseline - block[0].baseline if len(block) > 1 else max(gap, line.size)
    if gap < 4 * line.size and _opens_next_part(block, line):
        return True
    if _ends_abstract(line) or gap > max(3 * line.size, 1.3 * leading):
        return False
    if not _is_finished(block):  # a line that is mostly an address or a formula may be in another size
        return line.has_size_of(column) or gap < 1.2 * leading
    # The right margin may be ragged by a word's width.
    if len(block) > 1 and (
        column.left - line.left > 1.2 * line.size or line.right - column.right > 6 * line.size
    ):
        return False
    if column.is_bold and last.is_bold and not line.is_bold and len(block) > 2:
        return False
    is_heading = (
        line.is_bold and not column.is_bold and line.right - line.left < 0.6 * (column.right - column.left)
    )
    is_next_paragraph = gap <= leading + 1.3 * line.size and not is_heading
    return line.has_size_of(column) and (gap < 1.15 * leading or is_next_paragraph)


def _block_from(first: Line, page: Sequence[Line]) -> list[Line]:
    block, column = [first], first
    while (line := _row_below(replace(column, baseline=block[-1].baseline), page)) and _continues(
        block, column, line
    ):
        block.append(line)
        style = (
            line
            if len(block) == 2 and (len(first.text) < 20 or _PART_LABEL.fullmatch(first.text))
            else column
        )
        column = replace(style, left=min(column.left, line.left), right=max(column.right, line.right))
    return block


def _with_overflow(block: list[Line], page: Sequence[Line], next_page: Sequence[Line]) -> list[Line]:
    """The block, with its continuation in the next column or page if it stops in mid-sentence."""
    if _is_finished(block) or any(
        _ends_abstract(line) and line.shares_column_with(block[0]) and line.baseline > block[-1].baseline
        for line in page
    ):
        return block
    right = max(line.right for line in block)
    beside = [line for line in page if line.left > right]
    for candidates in (beside, next_page):
        for line in candidates[:_LINES_TO_LOOK_AT]:
            if line.has_size_of(block[-1]) and not re.match(r"(?:Fig|Table|\d+$)", line.plain):
                rest = _block_from(line, candidates)
                if _is_finished(rest):
                    return block + rest
    return block


def _starts(heading: Line, rest: str, page: Sequence[Line]) -> Iterator[Line]:
    """Candidates for the abstract's first line: the rest of the heading's line, beside it, or below it."""
    if rest:
        yield replace(heading, text=rest)
        return
    following = page[page.index(heading) + 1 :][:1]
    yield from (
        line
        for line in following
        if abs(line.baseline - heading.baseline) < 0.5 * line.size and heading.left < 120 and line.left < 250
    )
    if below := _row_below(heading, page):
        yield below


def under_heading(page: Sequence[Line], next_page: Sequence[Line]) -> FoundAbstract | None:
    largest = max((line.size for line in page), default=0)
    for heading in page:
        label = _HEADING.match(heading.text) if heading.text[:1] in "AaS" else None
        if not label or (heading.text[0] == "a" and heading.text[label.end() :]):
            continue
        rest = heading.text[label.end() :]
        # "Abstract Meaning Representation" may open a title, or a line of any paragraph.
        if (
            rest
            and label[0].strip()[-1].isalpha()
            and (heading.size == largest or rest.startswith("Meaning"))
        ):
            continue
        for first in _starts(heading, rest, page):
            block = [] if _ends_abstract(first) else _block_from(first, page)
            if len(_words(block)) >= _FEWEST_WORDS:
                return FoundAbstract(_with_overflow(block, page[page.index(heading) :], next_page), heading)
    return None


def _is_prose(lines: Sequence[Line]) -> bool:
    words = _words(lines)
    return sum(word[0].islower() and "@" not in word for word in words) > 0.6 * len(words)


def _ends_in_section_heading(above: Sequence[Line], first: Line) -> bool:
    last = above[-1]
    if not last.is_bold:
        return False
    is_below_title = any(line.size > last.size for line in above)
    is_short = len(last.plain.split()) < 6 and not find_authors([last])
    return bool(re.match(r"\d\.? *[A-Z]", last.plain)) or (
        is_below_title and is_short and last.size >= first.size
    )


def without_heading(page: Sequence[Line], next_page: Sequence[Line]) -> FoundAbstract | None:
    """The first paragraph below a title, if it is set off from the body or comes before the first section."""
    for at, first in enumerate(page[:_LINES_TO_LOOK_AT]):
        if _FIRST_SECTION.match(first.plain):
            return None
        if len(first.plain.split()) < 5 or not _is_prose([first]):
            continue
        block = _block_from(first, page)
        above = [line for line in page[:at] if line.baseline < first.baseline]
        if len(_words(block)) < _FEWEST_WORDS_WITHOUT_HEADING or not (
            _is_prose(block) and _is_finished(block)
        ):
            continue
        if first.size > 1.1 * median(line.size for line in block):  # a title in sentence case
            continue
        if not any(line.size > first.size or line.is_bold > first.is_bold for line in above):
            continue
        if _ends_in_section_heading(above, first):
            return None
        later = [line for line in page if line.baseline > block[-1].baseline] + list(next_page)
        styles = Counter((round(line.size), line.is_bold) for line in later if len(line.text) > 30)
        is_set_off = styles.total() > 3 and styles.most_common(1)[0][0] != (round(first.size), first.is_bold)
        is_before_body = any(_ends_abstract(line) for line in later[:12])
        return FoundAbstract(block, first) if is_set_off or is_before_body else None
    return None
