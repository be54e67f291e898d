"""Small invented PDFs, set in the standard fonts that every reader has."""

import textwrap

TITLE = "Gated Pruning for Small Speech Parsers on Low-Resource Phones"
ABSTRACT = (
    "We study how to shrink the speech parsers that run on phones. Gated pruning reduces latency by 38% and "
    "improves accuracy on a task-oriented benchmark of our own. The code is free for all to use."
)
BROKEN = [
    "We study how to shrink the speech parsers that",
    "run on phones. Gated pruning reduces la-",
    "tency by 38% and improves accuracy on a task-",
    "oriented benchmark of our own. The code is",
    "free for all to use.",
]
BODY = textwrap.wrap("Many parsers are large, and some have tried to shrink them (Lee, 1999). " * 8, 48)


def text(x, y, size, lines, bold=False, turned=False):
    """Lines from `y` points below the top. What stands between two ^ is a superscript."""
    font, turn = "/B" if bold else "/R", "0 1 -1 0" if turned else "1 0 0 1"
    drawn = ""
    for number, line in enumerate([lines] if isinstance(lines, str) else lines):
        drawn += f"BT {turn} {x} {792 - y - 1.2 * size * number} Tm "
        for at, part in enumerate(line.split("^")):
            scale, rise = (0.7, 0.35) if at % 2 else (1, 0)
            drawn += f"{font} {scale * size} Tf {rise * size} Ts <{part.encode('cp1252').hex()}> Tj "
        drawn += "ET\n"
    return drawn


def pdf(*pages, trailer=""):
    font = "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/Times-{}>>".format
    resources = f"/MediaBox[0 0 612 792]/Resources<</Font<</R{font('Roman')}/B{font('Bold')}>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(content)}\n%%EOF\n"
    return f"{content}xref\n0 {size}\n{table}{end}".encode()


MASTHEAD = (
    text(150, 80, 15, ["Gated Pruning for Small Speech Parsers", "on Low-Resource Phones^*^"], bold=True)
    + text(170, 130, 12, "Jörg Müller^1,2^ and Ann van der Berg^2^", bold=True)
    + text(170, 145, 12, ["^1^University of Elsewhere", "Old Town, New Zealand"])
)
RIGHT_COLUMN = text(310, 200, 11, BODY)
INTRODUCTION = text(72, 310, 12, "1 Introduction", bold=True) + text(72, 330, 11, BODY)
TWO_COLUMNS = (
    MASTHEAD
    + text(160, 200, 12, "Abstract", bold=True)
    + text(88, 222, 10, [*BROKEN[:-1], BROKEN[-1] + "^1^"])
    + INTRODUCTION
    + RIGHT_COLUMN
)
