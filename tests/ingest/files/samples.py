"""One invented library of two papers, in every format."""

import csv
import io
import json

import openpyxl

FIRST = "We propose café decoding, a “simple” method – it improves BLEU by 2.1 points on the test set."
SECOND = "Our pruning of the model reduces latency by 40%, with no loss in the accuracy of the parser."
ROWS = [
    ["Title", "Authors", "Year", "DOI", "Abstract"],
    ["Café decoding", "Müller, Jörg; Lee, Ann", "2021", "10.1000/ABC.1", FIRST],
    ["Pruning", "Chen, Bo", "2019", "", SECOND],
]
EXPECTED = [
    ("Café decoding", ("Müller, Jörg", "Lee, Ann"), 2021, "10.1000/abc.1", FIRST),
    ("Pruning", ("Chen, Bo",), 2019, None, SECOND),
]
RECORDS = [dict(zip(map(str.lower, ROWS[0]), row, strict=True)) for row in ROWS[1:]]
BIBTEX = f"""% Exported today
@string{{pre = "Caf{{\\'e}}"}}
@Article{{mueller21,
  TITLE = pre # " {{d}}ecoding",
  author = {{M{{\\"u}}ller, J\\"org and Ann Lee and others}},
  % month = aug, says the publisher
  month = jul, year = 2021,
  doi = {{https://doi.org/10.1000/ABC.1}},
  abstract = {{We propose caf\\'e decoding, a ``simple'' method -- it improves {{BLEU}}
     by 2.1~points on the \\emph{{test}} set.}},
}}
% @article{{old, title = {{Commented out}}}}
@online(chen, title = "Pruning", author = "Chen, Bo", date = {{2019-07-01}}, abstract = "{SECOND}")
"""
RIS = f"""Provider: a publisher

TY  - JOUR
TI  - Café decoding
AU  - Müller, Jörg
AU  - Lee, Ann
PY  - 2021/07/01/
DO  - 10.1000/ABC.1
AB  - {FIRST[:26]}
{FIRST[26:]}
ER  -

TY - CONF
T1 - Pruning
A1 - Chen, Bo
Y1 - 2019
N2 - {SECOND}
ER -
"""
WOS = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, J
   Lee, A
AF Müller, Jörg
   Lee, Ann
TI Café
   decoding
ID KEYWORDS
AB {FIRST}
PY 2021
DI 10.1000/ABC.1
ER

PT J
AU Chen, Bo
TI Pruning
AB {SECOND}
PY 2019
ER

EF
"""
CSL = [
    {
        "type": "article",
        "title": title,
        "author": [dict(zip(("family", "given"), name.split(", "), strict=True)) for name in authors],
        "issued": {"date-parts": [[year, 7]]},
        "DOI": doi,
        "abstract": abstract,
    }
    for title, authors, year, doi, abstract in EXPECTED
]


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows(rows)
    return out.getvalue()


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


LIBRARIES = {
    "bibtex": BIBTEX,
    "ris": RIS,
    "ris from a web page": RIS.replace("  - ", "\u00a0 – "),
    "web of science": WOS,
    "web of science from a web page": WOS.replace("AB ", "AB\u00a0"),
    "csl": json.dumps(CSL, indent=2, ensure_ascii=False),
    "json lines": lines(RECORDS),
    "json on one line": json.dumps(RECORDS),
    "json in a wrapper": json.dumps({"total": 2, "data": RECORDS}, indent=1),
    "json objects in a row": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "csv": table(ROWS),
    "tsv": table(ROWS, delimiter="\t"),
    "semicolons": "sep=;\n" + table(ROWS, delimiter=";"),
    "title and blank rows": table([["Summary"], [], ROWS[0], [""] * 5, ROWS[1], [], ROWS[0], ROWS[2]]),
    "other header case": table([[f" {name.upper()} " for name in ROWS[0]], *ROWS[1:]]),
}
