"""The Papers With Code task hierarchy: names, aliases and parent links."""

from kg.hierarchy.tree import Hierarchy, Task, load_hierarchy

__all__ = ["Hierarchy", "Task", "load_hierarchy"]
