"""The four tools. Their docstrings are the descriptions that an assistant reads."""

import shlex
from typing import Annotated, Any

from pydantic import Field

from kg.errors import InputError
from kg.progress import Progress
from kgctl.jobs.analysis import family_named, run_comparison, run_survey, scope_of, topic_query
from kgctl.jobs.ask import Searcher
from kgctl.jobs.corrections import show_paper
from kgctl.jobs.home import FIRST_INGEST, Home, resolve_home
from kgctl.mcp.arguments import Limit, Offset, search_arguments
from kgctl.mcp.replies.analysis import comparison_reply, evidence_reply, survey_reply
from kgctl.mcp.replies.answer import answer_reply
from kgctl.mcp.replies.lines import Paging, holdings
from kgctl.mcp.replies.paper import paper_reply
from queries.analysis.surveys.evidence import evidence_for
from queries.analysis.surveys.records import Cell, Facet
from queries.options import build_query
from queries.records import Query


class Tools:
    def __init__(self, home: Home, progress: Progress) -> None:
        self._home = resolve_home(home)
        self.searcher = Searcher(self._home, progress=progress)

    def _require_papers(self) -> str:
        """Fail on an empty home. Else return its size and years, which put "no match" in context."""
        with self.searcher.searching() as (_, search):
            if search.table.paper_ids:
                return holdings(search.table.years.tolist())
        raise InputError(
            f"There are no papers in {self._home} yet.",
            f"Ask the user to run `{FIRST_INGEST} --home {shlex.quote(str(self._home))}` in a"
            " terminal, or to start this server with the --home that holds their papers.",
        )

    @search_arguments
    def ask(
        self,
        question: Annotated[str | None, Field(description="One question, in plain English.")] = None,
        *,
        limit: Limit = 10,
        offset: Offset = 0,
        **options: Any,
    ) -> str:
        """Find methods that move a metric on a task, each with its paper's own sentence and link.

        Start with the question alone, such as "how to speed up translation without losing BLEU" or
        "does quantization ever hurt?". The other arguments override its reading and are strict, so add
        them only to correct or narrow an answer. `direction` is the way that a number moved, not
        whether that is good. Returns one claim for each paper, the most relevant first, and then
        related papers that have no fitting claim.
        """
        query, page = build_query((question or "").strip() or None, **options), Paging(offset, limit)
        if query == Query():
            raise InputError("There is nothing to search for.", "Give a question, effect, task or operation.")
        held = self._require_papers()
        return answer_reply(self.searcher.ask(query, limit=page.end), page, held)

    @search_arguments
    def compare(
        self,
        first: Annotated[str, Field(description="A method or model, such as LoRA.")],
        second: Annotated[str | None, Field(description="Another. Omit it for what beats the first.")] = None,
        *,
        limit: Limit = 4,
        offset: Offset = 0,
        **options: Any,
    ) -> str:
        """Show the claims that measure one method against another, in both directions, with tallies.

        Use it for "A or B?" and "what beats A?". Other papers that name both follow, and then each
        method's record against any baseline.
        Narrow it with `task`, `effect` or `dataset`. A side includes what is built on it, so check each
        quote. The tallies count papers' own reports, which favour the newer method, so they do not show
        which is better.
        """
        query, page, held = build_query(**options), Paging(offset, limit), self._require_papers()
        comparison = run_comparison(self.searcher, first, second or None, query, best=page.end)
        return comparison_reply(comparison, page, held)

    @search_arguments
    def survey(
        self,
        topic: Annotated[str | None, Field(description="A metric, a task, a method or any words.")] = None,
        *,
        family: Annotated[str | None, Field(description="List this family's papers instead.")] = None,
        related: Annotated[
            bool, Field(description="List the topic's papers that have no fitting claim instead.")
        ] = False,
        limit: Limit = 8,
        offset: Offset = 0,
        **options: Any,
    ) -> str:
        """Count a topic's method families over all matching papers, by year and outcome.

        Use it for "what approaches are there?", "what changed?" and "how many?". Families come largest
        first, each with its best-evidenced claim. Judge a trend by the shares, since the years hold
        different numbers of papers. Size shows popularity, not merit.
        """
        query, page = topic_query(topic, **options), Paging(offset, limit)
        if family and related:
            raise InputError("Related papers are in no family.", "Give either family or related.")
        held = self._require_papers()
        if related:
            heading, cell = "Related, with no fitting claim", Cell(without_claim=True)
        elif family:
            heading = family_named(run_survey(self.searcher, query, best=0), family).name
            cell = Cell(by=Facet.FAMILY, name=heading)
        else:
            return survey_reply(run_survey(self.searcher, query, best=1), page, held)
        with scope_of(self.searcher, query) as scope:
            return evidence_reply(heading, evidence_for(scope, cell, slice(offset, page.end)), page)

    def paper(
        self,
        id: Annotated[
            str, Field(description="Its id, citation key, or Anthology, DOI or arXiv id or link. No title.")
        ],
    ) -> str:
        """Read one paper's whole abstract, with its authors, venue, tasks and every extracted claim.

        Use it to check a finding in context before relying on it, and to write a reference.
        The graph holds no full texts.
        """
        try:
            return paper_reply(show_paper(id, home=self._home))
        except InputError:
            self._require_papers()
            raise
