"""Lists the changes between two descriptions of an interface that would break a caller."""

from math import inf


def _lost(old, new):
    return [f"lost '{fact}'" for fact in old.get("has", ()) if fact not in new.get("has", ())]


def _argument_breaks(old, new):
    yield from _lost(old, new)
    if "position" in old and new.get("position") != old["position"]:
        yield f"is no longer at position {old['position']}"
    if new.get("required") and not old.get("required"):
        yield "is now required"
    # A default may become None, to be worked out later.
    if "default" in old and new.get("default", old["default"]) != old["default"]:
        yield f"no longer defaults to {old['default']!r}"
    if "choices" in new:
        yield from (f"refuses {each!r}" for each in old.get("choices", ()) if each not in new["choices"])
    if new.get("minimum", -inf) > old.get("minimum", -inf):
        yield "has a higher minimum"
    if new.get("maximum", inf) < old.get("maximum", inf):
        yield "has a lower maximum"


def _entry_breaks(old, new):
    yield from _lost(old, new)
    if ("arguments" in old) != ("arguments" in new):
        yield "is no longer callable" if "arguments" in old else "must now be called"
        return
    before, now = old.get("arguments", {}), new.get("arguments", {})
    for name, argument in before.items():
        problems = _argument_breaks(argument, now[name]) if name in now else ["is gone"]
        yield from (f"{name} {problem}" for problem in problems)
    yield from (
        f"{name} is new and required" for name in now if name not in before and now[name].get("required")
    )


def breaks(released, current):
    return [
        f"{name}: {problem}"
        for name, entry in released.items()
        for problem in (_entry_breaks(entry, current[name]) if name in current else ["is gone"])
    ]
