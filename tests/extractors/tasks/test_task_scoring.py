from extractors.training.tasks.scoring import TaskResult, score_tasks


def scores(*papers):
    """Each paper is its gold tasks, those given and its top three, one letter a task."""
    results = [TaskResult("id", "", *map(tuple, paper)) for paper in papers]
    return {score.name: score for score in score_tasks(results)}


def test_f1_comes_from_the_means_of_each_papers_precision_and_recall():
    # Precision (1 + 1/2 + 0) / 3 = 1/2. Recall (1/3 + 1 + 0) / 3 = 4/9. F1 = 8/17.
    got = scores(("abc", "a", "axy"), ("a", "xa", "xay"), ("a", "", "xya"))
    assert {name: score.value for name, score in got.items()} == {
        "F1": 47.1,
        "precision": 50.0,
        "recall": 44.4,
        "first task is gold": 33.3,
        "gold in the top three given": 66.7,
        "gold in the top three ranked": 100.0,
    }
    assert got["F1"].low < 47.1 < got["F1"].high


def test_a_fourth_task_counts_for_recall_but_not_for_the_top_three():
    got = scores(("a", "xyza", "xyz"))
    assert (got["recall"].value, got["precision"].value, got["gold in the top three given"].value) == (
        100,
        25,
        0,
    )


def test_papers_without_a_gold_task_are_scored_apart():
    got = scores(("a", "a", "axy"), ("", "", "xyz"), ("", "x", "xyz"))
    assert (got["F1"].value, got["no task where none fits"].value) == (100, 50)
