"""Authors as "Last, First", however a file lists them."""

import re

from bibtexparser.middlewares.names import parse_single_name_into_parts

_INITIALS = r"(?:[A-ZÀ-Þ]\.?[- ]?){1,3}"
_INITIALS_ALONE = re.compile(_INITIALS)
_INITIALS_LAST = re.compile(rf"(.*?[a-zß-ɏ]) ({_INITIALS})")  # "Phillips J.C.", as in Scopus and PubMed
_SCOPUS_ID = re.compile(r" ?\([0-9]+\)$")
_SUFFIXES = frozenset({"Jr", "Jr.", "Sr", "Sr.", "II", "III"})
_AND_OTHERS = re.compile(r"(?:^|,? )(?:et al\.?|others|\[No author name available\])$")
_LONGEST_NAME = 200


def last_first(name: str) -> str:
    name = _SCOPUS_ID.sub("", name.strip(" ,"))
    name = re.sub(r",(?=\S)", ", ", name)  # RefWorks writes "Lee,Ann"
    if "," in name or " " not in name or len(name) > _LONGEST_NAME:
        return name
    if (turned := _INITIALS_LAST.fullmatch(name)) and turned[2] not in _SUFFIXES:
        return f"{turned[1]}, {turned[2]}"
    words = name.split()
    suffix = [words.pop()] if words[-1] in _SUFFIXES else []
    parts = parse_single_name_into_parts(" ".join(words), strict=False)
    return ", ".join(filter(None, (" ".join(parts.von + parts.last), *suffix, " ".join(parts.first))))


def _split_at_commas(names: str) -> list[str]:
    parts = [part.strip() for part in names.split(",") if part.strip()]
    if len(parts) % 2 == 0 and all(_INITIALS_ALONE.fullmatch(part) for part in parts[1::2]):
        return [f"{last}, {first}" for last, first in zip(parts[::2], parts[1::2], strict=True)]
    is_one_name = len(parts) <= 2 and (
        any(" " not in part or part[0].islower() for part in parts) or bool(_SUFFIXES.intersection(parts))
    )
    if is_one_name or (len(parts) == 3 and _SUFFIXES.intersection(parts) and " " not in parts[0]):
        return [names]
    return [part for part in parts if part not in _SUFFIXES]


def split_authors(names: str) -> list[str]:
    """One cell's names, set apart by semicolons, "and" or commas."""
    if ";" in names or "|" in names:
        listed = re.split(r"[;|]", names)
    else:
        groups = re.split(r",? (?:and|&) ", _AND_OTHERS.sub("", names))
        listed = [name for group in groups for name in _split_at_commas(group)]
    return [name for each in listed if (name := _AND_OTHERS.sub("", each.strip()))]
