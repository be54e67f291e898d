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
MEDLINE = f"""
PMID- 11
DP  - 2021 Jul 1
TI  - Café
      decoding
LID - S0000-1 [pii]
LID - 10.1000/ABC.1 [doi]
AB  - {FIRST[:26]}
      {FIRST[26:]}
FAU - Müller, Jörg
AU  - Müller J
FAU - Lee, Ann
AU  - Lee A
PT  - Journal Article

PMID- 12
DP  - 2019
TI  - Pruning.
AB  - {SECOND}
FAU - Chen, Bo
"""
ENDNOTE = f"""%0 Conference Paper
%T Café decoding
%A Müller, Jörg
%A Lee, Ann
%D 2021
%R 10.1000/ABC.1
%K one
two
%X {FIRST}

%0 Journal Article
%T Pruning
%A Chen, Bo
%8 July 2019
%X {SECOND}
"""
REFWORKS = f"""RT Journal Article
A1 Müller, Jörg;Lee, Ann;
T1 Café decoding
YR 2021
DO 10.1000/ABC.1
AB {FIRST}

RT Journal Article
A1 Chen, Bo
T1 Pruning
YR 2019
AB {SECOND}
"""
PUBMED_XML = f"""<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>11</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2021 Jul-Aug</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle><i>Café</i> decoding</ArticleTitle><ELocationID EIdType="doi">10.1000/ABC.1</ELocationID>
<Abstract><AbstractText>{FIRST}</AbstractText><CopyrightInformation>Ours</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Müller</LastName><ForeName>Jörg</ForeName></Author>
<Author><LastName>Lee</LastName><ForeName>Ann</ForeName></Author></AuthorList>
</Article></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>12</PMID><Article><ArticleDate><Year>2019</Year></ArticleDate>
<ArticleTitle>Pruning</ArticleTitle><Abstract><AbstractText>{SECOND}</AbstractText></Abstract>
<AuthorList><Author><LastName>Chen</LastName><ForeName>Bo</ForeName></Author></AuthorList>
</Article></MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
</PubmedArticle></PubmedArticleSet>
"""
ENDNOTE_XML = '<?xml version="1.0" encoding="UTF-8"?><xml><records>{}</records></xml>'.format(
    "".join(
        f"<record><contributors><authors><author>{'</author><author>'.join(authors)}</author></authors>"
        f"</contributors><titles><title><style>{title[:3]}</style><style>{title[3:]}</style></title></titles>"
        f"<dates><year>{year}</year></dates><electronic-resource-num>{doi or ''}</electronic-resource-num>"
        f"<abstract><style face='normal'>{abstract}</style></abstract></record>"
        for title, authors, year, doi, abstract in EXPECTED
    )
)
OPENALEX = [
    {
        "display_name": title,
        "authorships": [{"author": {"display_name": " ".join(name.split(", ")[::-1])}} for name in authors],
        "publication_year": year,
        "doi": doi and f"https://doi.org/{doi}",
        "is_retracted": False,
        "primary_location": None,
        "abstract_inverted_index": {
            word: [at for at, each in enumerate(abstract.split()) if each == word]
            for word in sorted(abstract.split())
        },
    }
    for title, authors, year, doi, abstract in EXPECTED
]
OPENREVIEW = [
    {
        "id": "a",
        "content": {key: {"value": value} for key, value in RECORDS[0].items()},
        "cdate": 1_620_000_000_000,
    },
    {"id": "b", "content": RECORDS[1], "cdate": 1_560_000_000_000},
]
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
    "medline": MEDLINE,
    "endnote": ENDNOTE,
    "refworks": REFWORKS,
    "pubmed xml": PUBMED_XML,
    "endnote xml": ENDNOTE_XML,
    "openalex": json.dumps({"meta": {}, "results": OPENALEX}),
    "openreview": json.dumps({"notes": OPENREVIEW}),
    "crossref": json.dumps(
        {"message": {"items": [each | {"title": [each["title"]], "subtitle": []} for each in CSL]}}
    ),
    "refworks's table": table([["Title Primary", "Authors, Primary", "Pub Year", *ROWS[0][3:]], *ROWS[1:]]),
    "covidence": table([[*ROWS[0][:2], "Published Year", *ROWS[0][3:]], *ROWS[1:]]),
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
