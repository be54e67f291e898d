"""Methods and datasets that many papers share, and the links from a claim's spans to them."""

from kg.entities.datasets import dataset_named, datasets_in
from kg.entities.methods import (
    MethodKind,
    is_broad_method,
    is_efficiency_method,
    is_the_method,
    method_aliases,
    method_ancestors,
    method_descendants,
    method_family,
    method_kind,
    method_named,
    method_names,
    method_parents,
    method_since,
    methods_in,
)
from kg.entities.usage import is_another_technique

__all__ = [
    "MethodKind",
    "dataset_named",
    "datasets_in",
    "is_another_technique",
    "is_broad_method",
    "is_efficiency_method",
    "is_the_method",
    "method_aliases",
    "method_ancestors",
    "method_descendants",
    "method_family",
    "method_kind",
    "method_named",
    "method_names",
    "method_parents",
    "method_since",
    "methods_in",
]
