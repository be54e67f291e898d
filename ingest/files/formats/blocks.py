"""Lines gathered into records of bounded size, so that a broken record spoils no other."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ingest.files.limits import LONGEST_RECORD


@dataclass(slots=True)
class Block:
    first_line: int
    lines: list[str] = field(default_factory=list)
    size: int = 0

    @property
    def is_too_long(self) -> bool:
        return self.size > LONGEST_RECORD


def gather(lines: Iterable[tuple[int, str]], starts: Callable[[str, str], object]) -> Iterator[Block]:
    """`starts(previous, line)` says whether a line opens a new block. Blank lines belong to none."""
    block = None
    previous = ""
    for number, line in lines:
        if not line.isspace():
            if block is None or starts(previous, line):
                if block:
                    yield block
                block = Block(number)
            block.size += len(line)
            if not block.is_too_long:
                block.lines.append(line)
        previous = line
    if block:
        yield block
