"""Venues' short names, as `ask --venue` takes them."""

import re
from collections.abc import Iterable

LONGEST_VENUE = 20
_ACL_VENUE = re.compile(r"[0-9]{4}\.([a-z0-9]+)-")


def short_venues(names: Iterable[str], acl_id: str | None) -> tuple[str, ...]:
    """The names that are short or, failing those, the one in the Anthology id."""
    short = tuple(name.lower() for name in names if 0 < len(name) <= LONGEST_VENUE)
    in_id = _ACL_VENUE.match(acl_id or "")
    return short or ((in_id[1],) if in_id else ())
