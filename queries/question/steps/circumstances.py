"""The asker's own situation, whose words would find papers on something else."""

from queries.question.sentence import Sentence

_OURS = (
    r"(?:apps?|applications?|products?|servers?|services?|sites?|websites?|platforms?|backend|pipelines?"
    r"|customers|users|business|use cases?|demo|setup|stack)"
)
_CIRCUMSTANCES = (
    r"(?:in|into|for|to) prod(?:uction)?|every (?:single )?time|in (?:our|my) case"
    rf"|(?:our|my) {_OURS}|for (?:customers|clients)|when(?:ever)? (?:users|customers|people)"
)
_STAGE = r"at (?:inference|decoding|generation|test|training) time"
_DATA = (
    r"(?:(?:labeled|annotated|training|parallel|hand|manually) )*"
    r"(?:examples|samples|instances|sentences|sentence pairs|documents|texts|tweets|reviews|utterances|rows"
    r"|data points|pairs|dialogues)"
)
_DATA_SIZE = (
    r"(?:have|has|got|only|just|with|from)(?: (?:only|just|about|around|roughly|like|maybe|under|some))* "
    rf"(?P<size>(?P<count>[0-9]{{1,12}}) ?(?P<scale>k|m|thousand|million|billion)? {_DATA})"
)
_SCALES = {"": 1, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "billion": 10**9}
_FEW_SHOT, _LOW_RESOURCE = 1000, 10_000  # examples, at most


def drop_circumstances(sentence: Sentence) -> None:
    """Drop "in production" and "for our app", unless they start a longer phrase: "our app reviews"."""
    for found in sentence.find_all(_CIRCUMSTANCES):
        span = found.span()
        if not sentence.is_content(span.stop):
            sentence.drop(span)


def take_stage(sentence: Sentence) -> None:
    """Keep "at decoding time" for the search, but from being read as a metric."""
    for found in sentence.find_all(_STAGE):
        sentence.take(found.span())


def take_data_size(sentence: Sentence) -> list[str]:
    """The field's term for "only 200 labelled sentences". A large count has none, and is ignored."""
    settings = []
    for found in sentence.find_all(_DATA_SIZE):
        count = int(found["count"]) * _SCALES[found["scale"]]
        if sentence.find(r"prompts?|context|batch(?:es)?|per|demonstrations?"):
            continue  # a count of inputs, and not of training data
        if count > _LOW_RESOURCE:
            sentence.ignore(found.span("size"))
            continue
        settings.append("few-shot" if count <= _FEW_SHOT else "low-resource")
        sentence.drop(found.span("size"), instead=settings[-1])
    return settings
