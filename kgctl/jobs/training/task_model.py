"""Training and scoring the task classifier."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

from extractors.runtime.backbones import pinned
from extractors.runtime.cards import Card, weights_path, write_card
from extractors.runtime.precision import choose_hardware
from extractors.tasks.examples import Source, TaskExample
from extractors.tasks.model import TaskClassifier
from extractors.tasks.recipe import TaskRecipe, Thresholds
from extractors.tasks.weights import save_weights
from extractors.training.corpus.labels import read_shipped
from extractors.training.tasks.papers import read_examples, read_pwc, read_split
from extractors.training.tasks.scoring import TaskResult, score_tasks
from extractors.training.tasks.selection import (
    DISTANT_YEARS,
    HeldOut,
    canonical,
    choose,
    distant_examples,
    sample,
)
from extractors.training.tasks.train import train_classifier
from ingest.anthology import open_archive, papers_by_id, read_anthology
from kg.errors import InputError
from kg.files.reading import read_lines
from kg.hierarchy import Hierarchy, load_hierarchy
from kg.progress import SILENT, Progress
from kg.records import Paper
from kgctl.jobs.training.evaluation import Evaluation, Mistake

_FEWEST_PAPERS = 20
_PAPERS_AT_ONCE = 128


def _own_labels(paths: Sequence[Path], hierarchy: Hierarchy, progress: Progress) -> list[TaskExample]:
    given = [example for path in paths for example in read_examples(path, Source.READ)]
    if unknown := sorted({task for each in given for task in each.tasks if not hierarchy.resolve(task)}):
        progress.warn(f"Labels that are no task of the hierarchy are left out: {', '.join(unknown[:10])}.")
    # A paper whose labels are all unknown is dropped, so that it does not train as having no task.
    return [known for each in given if (known := canonical(each, hierarchy)).tasks or not each.tasks]


def _anthology_papers(anthology: str, held_out: HeldOut, progress: Progress) -> Iterator[Paper]:
    for entry in read_anthology(open_archive(anthology, progress), DISTANT_YEARS, progress=progress):
        if isinstance(entry, Paper):
            yield entry
        elif entry.paper:
            held_out.learn(entry.paper)  # it lacks an abstract, but its preprint has one


def gather_examples(
    recipe: TaskRecipe,
    data: Path | None,
    labels: Sequence[Path],
    anthology: str | None,
    exclude: Sequence[Path],
    progress: Progress = SILENT,
) -> tuple[list[TaskExample], list[TaskExample]]:
    """The papers to train on, and the held-out dev papers."""
    hierarchy = load_hierarchy()
    listed = [line.strip() for path in exclude for _, line in read_lines(path)]
    if listed and not anthology:
        progress.warn(
            "Without --anthology, a preprint of a paper that --exclude names by id may go unnoticed."
        )
    listed += [each.id for split in ("dev", "recent-dev") for each in read_shipped(split)]
    held_out = HeldOut(listed)
    dev: dict[str, TaskExample] = {}

    def noted(examples: Iterable[TaskExample]) -> Iterator[TaskExample]:
        for example in examples:
            held_out.learn(example.paper)
            if example.in_dev:
                held_out.add(example.paper)
                dev[example.paper.id] = example
            yield canonical(example, hierarchy)

    read = list(noted(_own_labels(labels, hierarchy, progress)))
    streams = [read_pwc(data)] if data else []
    if anthology:
        for paper in papers_by_id(listed, anthology, progress):
            held_out.add(paper)
        streams.append(distant_examples(_anthology_papers(anthology, held_out, progress), hierarchy))
    examples = choose(read, sample(noted(chain(*streams)), recipe.seed), held_out, recipe.most_papers)
    return examples, list(dev.values())


def _evaluate(classifier: TaskClassifier, examples: Sequence[TaskExample], progress: Progress) -> Evaluation:
    results = []
    with progress.stage("Classifying", len(examples)) as advance:
        for start in range(0, len(examples), _PAPERS_AT_ONCE):
            chunk = examples[start : start + _PAPERS_AT_ONCE]
            for example, ranking in zip(chunk, classifier.rank([each.paper for each in chunk]), strict=True):
                given, top = (
                    tuple(task.name for task in each) for each in (classifier.choose(ranking), ranking[:3])
                )
                results.append(TaskResult(example.paper.id, example.paper.title, example.tasks, given, top))
            advance(len(chunk))
    mistakes = [
        Mistake(each.paper_id, kind, f"{'; '.join(names)} | {each.title}")
        for each in results
        for kind, some, others in (
            ("missed", each.gold, each.predicted),
            ("spurious", each.predicted, each.gold),
        )
        if (names := [name for name in some if name not in others])
    ]
    return Evaluation(len(results), list(score_tasks(results)), mistakes)


def train_tasks(
    recipe: TaskRecipe,
    *,
    data: Path | None,
    labels: Sequence[Path] = (),
    anthology: str | None = None,
    exclude: Sequence[Path] = (),
    output: Path,
    command: str,
    device: str = "auto",
    progress: Progress = SILENT,
) -> Path:
    """Train the classifier, reusing any embeddings in `output`, and return its weights."""
    hardware = choose_hardware(device)
    output.mkdir(parents=True, exist_ok=True)
    examples, dev = gather_examples(recipe, data, labels, anthology, exclude, progress)
    if (
        count := sum(bool(each.tasks) and each.source is not Source.DISTANT for each in examples)
    ) < _FEWEST_PAPERS:
        raise InputError(
            f"Training needs {_FEWEST_PAPERS} papers with task labels, and there are {count}.",
            "Give --data DIR, --labels FILE or both.",
        )
    sources = Counter(each.source for each in examples)
    described = f"{len(examples):,} papers: " + ", ".join(
        f"{n:,} from {source}" for source, n in sources.most_common()
    )
    progress.note(f"Training on {described}.")
    recipe = replace(recipe, backbone=pinned(recipe.backbone))
    cache = output / "tasks-embeddings"
    weights = output / "tasks.safetensors"
    save_weights(weights, *train_classifier(recipe, examples, load_hierarchy(), hardware, cache, progress))
    settings = asdict(recipe)
    settings["thresholds"] = asdict(Thresholds())
    card = Card(
        backbone=settings.pop("backbone"),
        seed=settings.pop("seed"),
        data=described,
        command=command,
        settings=settings,
    )
    write_card(weights, card)
    if dev:
        scores = _evaluate(TaskClassifier.load(weights, hardware), dev, progress).scores
        write_card(weights, replace(card, scores={f"dev {score.name}": score.value for score in scores}))
        progress.note(f"F1 on {len(dev)} dev papers: {scores[0].value}")
    return weights


def evaluate_tasks(
    *,
    data: Path | None,
    split: str = "dev",
    labels: Sequence[Path] = (),
    titles: bool = True,
    models: Path | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> Evaluation:
    """Score the classifier on a split of the data, on label files, or on both."""
    examples = read_split(data, split) if data else []
    examples += [example for path in labels for example in read_examples(path)]
    if not any(each.tasks for each in examples):
        raise InputError("There is no paper with a task label to score.", "Give --data DIR or --labels FILE.")
    if not titles:
        examples = [replace(each, paper=replace(each.paper, title="")) for each in examples]
    return _evaluate(
        TaskClassifier.load(weights_path("tasks", models), choose_hardware(device)), examples, progress
    )
