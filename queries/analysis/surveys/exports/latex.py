"""A survey as a LaTeX document: a table with a row a family, every citation, and the BibTeX for them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TextIO

from kg.entities import is_efficiency_method
from queries.analysis.surveys.periods import percentage, periods_of
from queries.analysis.surveys.records import PaperGroup, Survey, SurveyFamily
from queries.analysis.surveys.wording import CAVEAT, TALLIED, extent, finding, uncounted
from queries.exports.bibtex import CitationKeys, write_entries
from queries.exports.scope import conditions
from queries.exports.tex import escape
from queries.records import OutcomeCounts

_BIBLIOGRAPHY = "kgctl-survey"
# A family's papers are cited together, so `cite` and an unsorted bibliography print them as one range.
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=1.8cm]{geometry}
\usepackage{array,booktabs,longtable}
\usepackage[nosort]{cite}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}

\begingroup\footnotesize\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.25}
\edef\claimwidth{\the\dimexpr\linewidth-3em}
"""
_PERIODS = 4
_YEAR_WIDTH, _SIGN_WIDTH, _DIGIT_WIDTH = 3.7, 1.6, 0.5  # ems
_CITED_IN_A_ROW = 500  # a row can't break across pages, and is tall until the citations resolve
_SHORT_TABLE = 20  # families
_SINGLE = "Families with one paper"
_SIGNS = ("$+$", "$=$", "$-$")
_BROAD, _UNLISTED = "General-purpose models and methods", "Not in the catalogue of methods"
_NOT_SHOWN = "Not shown singly"


def _row(*cells: str, end: str = "") -> str:
    """An `end` of "*" keeps the next row on the same page."""
    # The braces keep a leading [ or * from being read as part of the line break above.
    return " & ".join(cell and f"{{{cell}}}" for cell in cells) + f" \\\\{end}\n"


def _numbers(counts: Iterable[int]) -> list[str]:
    return [f"{count:,}" for count in counts]


def _tallies(outcomes: OutcomeCounts) -> list[str]:
    return _numbers(getattr(outcomes, each) for each in TALLIED)


def _sections(survey: Survey) -> list[tuple[str, list[SurveyFamily]]]:
    """The families by area, largest first. Singletons, broad and uncatalogued ones come last.

    A survey of efficiency starts with the areas whose techniques are made for it.
    """
    is_of_efficiency = survey.is_of_efficiency
    has_a_tail = len(survey.families) > _SHORT_TABLE and not survey.folded
    rest = _NOT_SHOWN if survey.folded else _UNLISTED
    sections = defaultdict(list)
    for family in survey.families:
        is_single = has_a_tail and family.papers == 1
        heading = _BROAD if family.is_broad else _SINGLE if is_single else family.area
        sections[heading if heading and family.area else rest].append(family)
    last = {_SINGLE: 1, _BROAD: 2, rest: 3}

    def place(heading: str) -> tuple[int, int, int]:
        families = sections[heading]
        apt = sum(each.papers for each in families if is_of_efficiency and is_efficiency_method(each.name))
        return last.get(heading, 0), -apt, -sum(each.papers for each in families)

    return [(heading, sections[heading]) for heading in sorted(sections, key=place)]


def _caption(survey: Survey) -> str:
    title = escape(f"Method families for “{survey.name}”: {extent(survey)}")
    other = ", on the topic's metrics and on others" if survey.metrics else ""
    key = (
        "Each paper is in one family. The signs count papers that claim a better ($+$), preserved ($=$) or"
        f" worse ($-$) result{other}; a paper may claim several. Amounts are not comparable across rows."
    )
    rest = (conditions(survey.query), *survey.notes, uncounted(survey), CAVEAT, *survey.credits)
    return f"{title} {key} {escape(' '.join(filter(None, rest)))}"


class _Table:
    def __init__(self, survey: Survey, keys: CitationKeys) -> None:
        self._survey, self._keys = survey, keys
        self._periods = periods_of(survey.held_by_year, _PERIODS)
        self._tallied = ["On the topic", "On others"] if survey.metrics else ["Outcome"]
        self._counts, self._signs = 1 + len(self._periods), len(_SIGNS) * len(self._tallied)
        self._columns = 1 + self._counts + self._signs
        self._held = [sum(survey.held_by_year.values()), *(each.held for each in self._periods)]

    def _layout(self) -> str:
        """The column specification. The first column gets the width that the numeric ones leave."""
        count, sign = (_DIGIT_WIDTH * len(f"{each:,}") for each in (self._held[0], self._survey.papers))
        numbers = [max(count, _YEAR_WIDTH)] * self._counts + [max(sign, _SIGN_WIDTH)] * self._signs
        rest = rf"\dimexpr\linewidth-{sum(numbers):.2f}em-{2 * self._columns}\tabcolsep"
        column = r">{{\ragged{}\arraybackslash}}p{{{}}}".format
        return column("right", rest) + "".join(column("left", f"{width:.2f}em") for width in numbers)

    def _header(self) -> str:
        spans = [("Papers", self._counts), *((name, len(_SIGNS)) for name in self._tallied)]
        top, rules, at = [], "", 2
        for name, width in spans:
            top.append(rf"\multicolumn{{{width}}}{{c}}{{{name}}}")
            rules += rf"\cmidrule(l){{{at}-{at + width - 1}}}"
            at += width
        years = (escape(period.label) for period in self._periods)
        names = _row("Family, and its best-evidenced claim", "All", *years, *_SIGNS * len(self._tallied))
        return f"\\toprule\n & {' & '.join(top)} \\\\\n{rules}\n{names}\\midrule\n"

    def _counted(self, group: PaperGroup) -> list[str]:
        by_period = (period.count(group.by_year) for period in self._periods)
        return [*_numbers([group.papers, *by_period]), *_tallies(group.outcomes)]

    def _padded(self, *cells: str, end: str = "") -> str:
        return _row(*cells, *[""] * (self._columns - len(cells)), end=end)

    def _family(self, family: SurveyFamily) -> Iterator[str]:
        other = _tallies(family.other_outcomes) if self._survey.metrics else []
        if not family.best:
            yield _row(escape(family.name), *self._counted(family), *other)
            return
        papers, best = [hit.paper for hit in family.best], family.best[0]
        first, *further = (
            self._keys.cite(*papers[at : at + _CITED_IN_A_ROW])
            for at in range(0, len(papers), _CITED_IN_A_ROW)
        )
        claim = rf"\textit{{{escape(best.mechanism.operation.text)}}}: {escape(finding(best))}"
        # The claim runs on under the numbers, where it mostly fits on one line.
        cited = rf"\scriptsize\raggedright {claim}~{self._keys.cite(best.paper)}\strut\par\vspace{{2pt}}"
        quoted = rf"\newline\mbox{{}}\quad\rlap{{\parbox[t]{{\claimwidth}}{{{cited}}}}}"
        yield _row(f"{escape(family.name)} {first}{quoted}", *self._counted(family), *other)
        yield from (self._padded(f"{escape(family.name)}, continued {each}") for each in further)

    def _totals(self) -> Iterator[str]:
        survey = self._survey
        found = [survey.papers, *(each.count(survey.by_year) for each in self._periods)]
        other = [sum(getattr(each.other_outcomes, sign) for each in survey.families) for sign in TALLIED]
        counts = [*self._counted(survey), *_numbers(other if survey.metrics else [])]
        yield "\\midrule\n" + self._padded("All families", *counts, end="*")
        yield self._padded("Papers held", *_numbers(self._held), end="*")
        yield self._padded("Share of the papers held", *map(escape, map(percentage, found, self._held)))

    def lines(self) -> Iterator[str]:
        yield f"\\begin{{longtable}}{{{self._layout()}}}\n"
        yield f"\\caption{{{_caption(self._survey)}}}\\label{{tab:survey}} \\\\\n"
        yield f"{self._header()}\\endfirsthead\n"
        yield f"\\multicolumn{{{self._columns}}}{{l}}{{\\tablename~\\thetable, continued}} \\\\\n"
        yield f"{self._header()}\\endhead\n\\bottomrule\n\\endfoot\n"
        for place, (heading, families) in enumerate(_sections(self._survey)):
            space = "\\addlinespace\n" if place else ""
            yield f"{space}\\multicolumn{{{self._columns}}}{{l}}{{\\textbf{{{escape(heading)}}}}} \\\\*\n"
            for family in families:
                yield from self._family(family)
        yield from self._totals()
        yield "\\end{longtable}\n"


def write_latex(survey: Survey, out: TextIO) -> None:
    keys = CitationKeys()
    out.write(f"\\begin{{filecontents*}}[overwrite]{{{_BIBLIOGRAPHY}.bib}}\n")
    write_entries(survey.cited_papers(), keys, out)
    out.write(f"\\end{{filecontents*}}\n{_PREAMBLE}")
    out.writelines(_Table(survey, keys).lines())
    out.write("\\endgroup\n\n")
    if keys:  # an empty bibliography is an error
        out.write(f"\\bibliographystyle{{unsrt}}\n\\bibliography{{{_BIBLIOGRAPHY}}}\n")
    out.write("\\end{document}\n")
