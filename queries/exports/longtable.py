r"""A LaTeX document that holds one table and the BibTeX for it, so that every \cite resolves."""

from collections.abc import Callable, Iterable, Mapping
from typing import TextIO

from kg.records import Paper
from queries.exports.bibtex import CitationKeys, write_entries
from queries.exports.tex import escape

_BIBLIOGRAPHY = "kgctl-references"
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=2cm]{geometry}
\usepackage{array,longtable}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}
\small

"""


def row(*cells: str) -> str:
    """The cells are LaTeX: pass text through `escape`."""
    # The braces keep a leading [ or * from being read as part of the line break above.
    return " & ".join(f"{{{cell}}}" for cell in cells) + " \\\\[3pt]\n"


def heading_row(text: str, columns: int) -> str:
    width = r"\dimexpr\linewidth-2\tabcolsep"
    return f"\\multicolumn{{{columns}}}{{p{{{width}}}}}{{\\textbf{{{escape(text)}}}}} \\\\*\n"


def write_document(
    out: TextIO,
    *,
    papers: Iterable[Paper],
    caption: str,
    columns: Mapping[str, float],
    rows: Callable[[CitationKeys], Iterable[str]],
) -> None:
    """`columns` maps each heading to its share of the line's width. `rows` may cite any of the papers."""
    keys = CitationKeys()
    out.write(f"\\begin{{filecontents*}}[overwrite]{{{_BIBLIOGRAPHY}.bib}}\n")
    credit = write_entries(papers, keys, out)
    layout = "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr {share}\linewidth-2\tabcolsep}}"
        for share in columns.values()
    )
    header = f"\\hline\n{' & '.join(map(escape, columns))} \\\\\n\\hline\n"
    out.write(f"\\end{{filecontents*}}\n{_PREAMBLE}\\begin{{longtable}}{{{layout}}}\n")
    out.write(f"\\caption{{{escape(f'{caption} {credit}' if credit else caption)}}} \\\\\n")
    out.write(f"{header}\\endfirsthead\n{header}\\endhead\n\\hline\n\\endfoot\n")
    out.writelines(rows(keys))
    out.write("\\end{longtable}\n\n")
    if keys:  # an empty bibliography is an error
        out.write(f"\\bibliographystyle{{plain}}\n\\bibliography{{{_BIBLIOGRAPHY}}}\n")
    out.write("\\end{document}\n")
