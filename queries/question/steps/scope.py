"""Years, venues and datasets that a question limits itself to."""

from datetime import date

from kg.entities import dataset_named
from queries.index.names import datasets_named_in
from queries.question.sentence import Found, Sentence

_COUNTED = r"(?:\w+ )?(?:tokens|words|examples|samples|sentences|steps|documents|labels|classes|pairs|ms)\b"
_YEAR = rf"(?:19[6-9][0-9]|20[0-3][0-9])(?! {_COUNTED})"
_FIRST, _LAST = rf"(?P<first>{_YEAR})", rf"(?P<last>{_YEAR})"
_PAPERS = "papers?|work|research|publications|proceedings|results|methods|studies|only"
_CONFERENCES = "acl|emnlp|naacl|eacl|aacl|coling|lrec|tacl|ijcnlp|sigdial|inlg|ranlp|neurips|iclr|icml|aaai"
# These also name datasets, so they are venues only where papers are spoken of.
_SHARED_TASKS = "conll|wmt|semeval|iwslt|bionlp|findings"
_VENUES = (
    rf"(?P<venue>{_CONFERENCES})(?! anthology| arc)(?: ?(?P<year>{_YEAR}|[12][0-9]))?",
    rf"(?:published (?:at|in)|papers (?:at|from|in)) (?P<venue>{_SHARED_TASKS})(?: ?(?P<year>{_YEAR}))?",
    rf"(?P<venue>{_SHARED_TASKS})(?: ?(?P<year>{_YEAR}))? (?:papers|proceedings)",
)
# A pattern, and how many years lie between the one named and the nearest one meant.
_PERIODS = (
    (rf"(?:between |from |in )?{_FIRST} (?:(?:and|to|through|until|or|vs|versus) )?{_LAST}", 0),
    (rf"(?:since|starting(?: in| from)?|not? (?:older|earlier) than|not before) {_FIRST}", 0),
    (
        rf"(?:from |in )?{_FIRST} (?:onwards?|on(?= [.,])"
        r"|(?:or|and) (?:later|newer|after|more)|to (?:now|today))",
        0,
    ),
    (rf"(?:up to|until|through|no later than) {_LAST}", 0),
    (rf"(?:from |in )?{_LAST} (?:or|and) (?:earlier|before|older)", 0),
    (rf"(?:after|post|newer than|later than) {_FIRST}", 1),
    (rf"(?:before|pre|prior to|older than|earlier than) {_LAST}", 1),
    (rf"(?:in|from|during|of|year) (?P<first>(?P<last>{_YEAR}))", 0),
    (rf"(?<=[.,] )(?P<first>(?P<last>{_YEAR}))(?= [.,]| (?:{_PAPERS}))", 0),
    (r"(?<!and )(?<!or )(?<!to )(?<!size )(?<!length )(?P<first>(?P<last>20[12][0-9]))(?= \.$)", 0),
)
_SMALL_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
_RECENT = rf"(?:last|past) (?P<count>[0-9]{{1,2}}|{'|'.join(_SMALL_NUMBERS)}) years"
_LONGEST_DATASET = 4  # words


def take_venue(sentence: Sentence) -> tuple[str | None, str | None]:
    """The venue, and the year that follows its name."""
    found = [each for pattern in _VENUES for each in sentence.find_all(pattern)]
    if len(found) != 1:
        for each in found:  # the filter holds only one
            sentence.ignore(each.span())
        return None, None
    sentence.drop(found[0].span())
    year = found[0]["year"]
    return found[0]["venue"], ("20" + year if len(year) == 2 else year) or None


def _period(found: Found, pattern: str, gap: int) -> str:
    first = int(found["first"]) + gap if "<first>" in pattern else None
    last = int(found["last"]) - gap if "<last>" in pattern else None
    if first and last:
        return str(first) if first == last else f"{min(first, last)}-{max(first, last)}"
    return f"{first or ''}-{last or ''}"


def _names_an_edition(sentence: Sentence, span: range) -> bool:
    """True of the years in "WMT 2014 and 2016"."""
    before = range(span.start - 1, span.start)
    name = sentence.typed(before)
    is_a_name = name[1:] != name[1:].lower() or name in _SHARED_TASKS.split("|")
    is_a_name |= dataset_named(f"{name} {sentence.plain[span.start]}") is not None
    return sentence.plain[span.start].isdigit() and sentence.is_free(before) and is_a_name


def take_years(sentence: Sentence) -> str | None:
    """Years in the form that `Filters.year` takes."""
    periods = []
    for pattern, gap in _PERIODS:
        for found in sentence.find_all(pattern):
            if not _names_an_edition(sentence, found.span()):
                sentence.drop(found.span())
                periods.append(_period(found, pattern, gap))
    if recent := sentence.find(_RECENT):
        sentence.drop(recent.span())
        periods.append(
            f"{date.today().year - (_SMALL_NUMBERS.get(recent['count']) or int(recent['count']))}-"
        )
    if len(periods) < 2:
        return periods[0] if periods else None
    years = sorted(year for period in periods for year in period.split("-") if year)
    return f"{years[0]}-{years[-1]}"


def take_dataset(sentence: Sentence) -> str | None:
    """The one known dataset that results are wanted on. One that was only trained on is no filter."""
    found: dict[range, str] = {}
    for lead in sentence.find_all(r"(?<!trained )(?<!tuned )(?<!training )(?<!tuning )(?:on|for)(?: the)?"):
        start = lead.span().stop
        longest = min(sentence.phrase_from(start).stop, start + _LONGEST_DATASET)
        # Names such as MATH are datasets only in their own letter case, which this checks.
        names = datasets_named_in(sentence.typed(range(start, longest)))
        for span in (range(start, stop) for stop in range(start + 1, longest + 1)):
            if names and dataset_named(sentence.typed(span)) == names[0]:
                found[span] = names[0]
                break
    if len(found) != 1:
        return None
    ((span, name),) = found.items()
    if sentence.plain[span.stop] in ("and", "or", "like", "style"):
        return None
    sentence.take(span)
    return name
