"""JSON records as papers: kgctl's own form, CSL-JSON, and the records of scholarly services."""

from collections.abc import Iterator
from typing import Any

from ftfy import fix_encoding

from ingest.files.formats.json_shapes import author_name, source_and_fields
from ingest.files.records.fields import named_fields
from ingest.files.records.papers import broken, storable, to_paper, too_long
from kg.attribution import SEMANTIC_SCHOLAR
from kg.files.json_records import BadJson, json_values
from kg.files.reading import Text
from kg.records import Paper, Skipped

_WRAPPERS = ("data", "papers", "items", "records", "results", "notes", "references")


def _paper(record: Any, where: str, is_unicode: bool) -> Paper | Skipped:
    if not isinstance(record, dict):
        return broken(where, "it is not a JSON object")
    source, special = source_and_fields(record)
    fields = named_fields(record, record.values())
    if "abstract" not in fields and "title" not in fields and source == "file" and "abstract" not in record:
        return broken(where, f"it has no key 'abstract', only {storable(', '.join(record))[:200] or 'none'}")
    fields.update((name, value) for name, value in special.items() if value)
    if isinstance(authors := fields.get("authors"), list):
        fields["authors"] = [author_name(author) for author in authors]
    for name in ("title", "published_in"):
        if isinstance(titles := fields.get(name), list):
            fields[name] = titles[0]
    if source != "file":
        return to_paper(fields, where, source)
    if record.get("source") == SEMANTIC_SCHOLAR:  # its licence asks for credit, which must survive an export
        source = SEMANTIC_SCHOLAR
    # Users' offsets index the text as given. Only a legacy encoding can have garbled it on the way in.
    clean = storable if is_unicode else lambda text: storable(fix_encoding(text))
    return to_paper(fields, where, source, clean, verbatim=True)


def _unwrapped(value: Any) -> Any:
    """The record, or the list of records, in a service's reply."""
    if not isinstance(value, dict) or "abstract" in value:
        return value
    if isinstance(value.get("message"), dict):  # Crossref
        return _unwrapped(value["message"])
    wrapped = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), None)
    is_paper = "title" in value and ("references" in value or "notes" in value)
    if wrapped is not None and not is_paper and all(isinstance(each, dict | None) for each in wrapped):
        return wrapped
    return value


def read_json(text: Text) -> Iterator[Paper | Skipped]:
    for line, value in json_values(text):
        where, records = text.where(line), _unwrapped(value)
        if isinstance(value, BadJson):
            yield too_long(where) if value.is_too_long else broken(where, value.cause)
        elif isinstance(records, list):
            for number, record in enumerate(records, 1):
                yield _paper(record, f"{where}, record {number}", text.is_unicode)
        else:
            yield _paper(records, where, text.is_unicode)
