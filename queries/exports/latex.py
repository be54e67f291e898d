r"""LaTeX: one document that holds a table and the BibTeX for it, so that every \cite resolves."""

from itertools import groupby
from typing import TextIO

from queries.exports.bibtex import CitationKeys, write_entries
from queries.exports.selection import CAVEAT, Selection
from queries.exports.tex import escape
from queries.exports.wording import claimed_effect, claimed_result

_BIBLIOGRAPHY = "kgctl-references"
_WIDTHS = (0.26, 0.19, 0.2, 0.15, 0.06)
_COLUMNS = "".join(rf">{{\raggedright\arraybackslash}}p{{{width}\linewidth}}" for width in _WIDTHS)
_PREAMBLE = r"""\end{filecontents*}
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{array,longtable}
\begin{document}

"""
_HEADER = r"""\hline
Operation & Claim & Result & Tasks & Paper \\
\hline
"""


def write_latex(selection: Selection, out: TextIO) -> None:
    keys = CitationKeys()
    out.write(f"\\begin{{filecontents*}}[overwrite]{{{_BIBLIOGRAPHY}.bib}}\n")
    credit = write_entries(selection, keys, out)
    caption = " ".join(filter(None, (f"“{selection.title}”.", CAVEAT, credit)))
    out.write(f"{_PREAMBLE}\\begin{{longtable}}{{{_COLUMNS}}}\n\\caption{{{escape(caption)}}} \\\\\n")
    out.write(f"{_HEADER}\\endfirsthead\n{_HEADER}\\endhead\n\\hline\n\\endfoot\n")
    has_rows = False
    for family, entries in groupby(selection.with_mechanisms(), lambda entry: entry.family):
        has_rows = True
        if family:
            out.write(f"\\multicolumn{{{len(_WIDTHS)}}}{{l}}{{\\textbf{{{escape(family)}}}}} \\\\*\n")
        for entry in entries:
            tasks = ", ".join(task.name for task in entry.extraction.tasks)
            for each in entry.extraction.mechanisms:
                result = claimed_result(entry.extraction.paper.abstract, each)
                texts = (each.operation.text, claimed_effect(each), result, tasks)
                # The braces keep a leading [ or * from being read as part of the line break above.
                cells = " & ".join(f"{{{escape(text)}}}" for text in texts)
                out.write(f"{cells} & \\cite{{{keys.of(entry.extraction.paper)}}} \\\\[3pt]\n")
    out.write("\\end{longtable}\n\n")
    if has_rows:  # an empty bibliography is an error
        out.write(f"\\bibliographystyle{{plain}}\n\\bibliography{{{_BIBLIOGRAPHY}}}\n")
    out.write("\\end{document}\n")
