"""The names that exporters give to a paper's fields."""

import re
from collections.abc import Iterable
from functools import lru_cache

# Best first, in lower case without spaces or punctuation. Two-letter names are Web of Science's.
_NAMES = {
    "abstract": "abstract abstractnote abstracttext abstracts paperabstract ab summary",
    "inverted_index": "abstractinvertedindex",
    "title": "title articletitle documenttitle papertitle itemtitle primarytitle titleprimary ti displayname",
    "id": "id paperid recordid key eid ut utuniquewosid pmid",
    "citation_key": "citationkey citekey bibtexkey bibkey",
    "year": "year publicationyear pubyear publishedyear yearpublished yearofpublication py date"
    " publicationdate published issued datepublished pubdate coverdate",
    "url": "url link urlabs pdflink articleurl primarylocationlandingpageurl links",
    "authors": "authorfullnames af authors author authornames au authorsprimary primaryauthors"
    " authorshipsauthordisplayname authorshipsrawauthorname authordisplaynames",
    "venues": "venues venue",
    "published_in": "publishedin booktitle journal journaltitle containertitle"
    " publicationtitle proceedingstitle sourcetitle so"
    " periodicalfull titlesecondary secondarytitle periodicalabbrev primarylocationsourcedisplayname"
    " primarylocationdisplayname hostvenuedisplayname journalbook journalname publicationname",
    "doi": "doi di itemdoi doilink",
    "arxiv_id": "arxivid arxiv eprint",
    "acl_id": "aclid anthologyid",
    "notes": "extra note",
    "kind": "documenttype dt type publicationtype publicationtypes itemtype"
    " referencetype articletype worktype"
    " typeofwork typecrossref subtype pubstate",
    "retracted": "isretracted retracted",
}
_FIELD_AND_RANK = {
    name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())
}


@lru_cache(maxsize=256)
def locate_fields(names: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    """Each field with the position of a name for it, better names first."""
    plain = [re.sub(r"[\W_]", "", name).lower() for name in names]
    found = sorted((_FIELD_AND_RANK[name], at) for at, name in enumerate(plain) if name in _FIELD_AND_RANK)
    return tuple((field, at) for (field, _), at in found)


def named_fields(names: Iterable[str], values: Iterable[object]) -> dict[str, object]:
    """A record's values under kgctl's field names. A field takes its best-ranked column that isn't empty."""
    row = tuple(values)
    fields: dict[str, object] = {}
    for field, at in locate_fields(tuple(names)):
        # NaN, which is how pandas writes an empty cell, differs from itself.
        if at < len(row) and row[at] not in (None, "", []) and row[at] == row[at]:
            if field == "kind":  # any of these may mark a retraction
                fields[field] = f"{fields.get(field, '')} {row[at]}"
            fields.setdefault(field, row[at])
    return fields
