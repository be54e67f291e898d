"""Where the map's clusters, dots and labels go, with no two overlapping."""

import itertools
import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from queries.analysis.operation_map import MOST_OPERATIONS, OperationCluster, OperationMap

WIDTH = 1080
_HEIGHT = 560  # a crowded map grows downwards
_WIDEST_SPACING, _LARGEST_RADIUS = 6.5, 42
_LINE, _LETTER, _GAP = 15, 7.2, 10
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True, slots=True)
class Bubble:
    cluster: OperationCluster
    x: float
    y: float
    radius: float
    spacing: float  # between its dots
    label: tuple[str, ...]
    dot_count: int

    @property
    def box(self) -> tuple[float, float, float, float]:
        half = max(self.radius, _LETTER * max(map(len, self.label), default=0) / 2) + _GAP
        bottom = self.y + self.radius + _LINE * (len(self.label) + 1) + _GAP  # the last line is the count
        return self.x - half, self.y - self.radius - _GAP, self.x + half, bottom

    @property
    def dots(self) -> Iterator[tuple[float, float, str]]:
        operations = self.cluster.operations[: self.dot_count]
        for operation, (x, y) in zip(operations, _spiral(self.spacing), strict=False):
            yield round(self.x + x, 1), round(self.y + y, 1), operation


def _spiral(spacing: float) -> Iterator[tuple[float, float]]:
    for step in itertools.count():
        distance = spacing * math.sqrt(step and step + 1)
        yield distance * math.cos(step * _GOLDEN_ANGLE), distance * math.sin(step * _GOLDEN_ANGLE)


def _fits(bubble: Bubble, placed: list[Bubble]) -> bool:
    left, top, right, bottom = bubble.box
    inside = left >= 0 and top >= 0 and right <= WIDTH
    boxes = (other.box for other in placed)
    return inside and all(
        right <= box[0] or bottom <= box[1] or left >= box[2] or top >= box[3] for box in boxes
    )


def papers_per_dot(operations: OperationMap) -> int:
    return math.ceil(max((cluster.papers for cluster in operations.clusters), default=1) / MOST_OPERATIONS)


def place_bubbles(operations: OperationMap) -> list[Bubble]:
    """Place the clusters greedily, largest first, each at the nearest free spot on a spiral."""
    placed: list[Bubble] = []
    per_dot = papers_per_dot(operations)
    dot_counts = [math.ceil(cluster.papers / per_dot) for cluster in operations.clusters]
    spacing = min(_WIDEST_SPACING, _LARGEST_RADIUS / math.sqrt(max(dot_counts, default=1)))
    for cluster, dots in zip(operations.clusters, dot_counts, strict=True):
        radius = round(spacing * math.sqrt(dots) + 8, 1)
        label = tuple(textwrap.wrap(cluster.name, 18, max_lines=2, placeholder="…"))
        x, y = 90 + cluster.x * (WIDTH - 180), 60 + cluster.y * (_HEIGHT - 140)
        tries = (
            Bubble(cluster, round(x + dx), round(y + dy), radius, spacing, label, dots)
            for dx, dy in _spiral(12)
        )
        placed.append(next(each for each in tries if _fits(each, placed)))
    return placed
