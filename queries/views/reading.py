"""How a question was read, in sentences, for notebooks and assistants."""

from collections.abc import Iterator
from dataclasses import replace

from queries.exports.scope import conditions
from queries.records import Answer, Intent


def reading_sentences(answer: Answer) -> Iterator[str]:
    query = answer.query
    if len(answer.sides) > 1:  # the operation is only the first side
        yield f"Comparing: {' with '.join(answer.sides)}."
        query = replace(query, operation=None)
    # A question about harms orders the hits by outcome, and does not filter them.
    if in_force := conditions(replace(query, outcome=None) if answer.intent is Intent.HARMS else query):
        yield in_force
    if query.qualifiers:
        yield f"Ranked by the words: {', '.join(query.qualifiers)}."
