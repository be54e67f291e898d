"""An invented graph, and a real server over it."""

import contextlib
import threading

import requests

from kgctl.web.server import WebServer
from tests.support import claim, fill_store, prediction

MARKUP = "<img src=x onerror=\"document.title='ran'\"></script>{{7*7}}"
BACK_TRANSLATION = (
    "We study translation between rare languages. Our corpus is new. "
    "Tagged back-translation improves BLEU by 2.4 points over a Transformer on FLORES. "
    "However, tagged back-translation increases latency."
)
ASTRAL = "𝛼𝛽 😀 We try pruning.\r\nLayer pruning reduces latency by 40%, and pruning reduces memory usage."
MARKED_UP = f"The {MARKUP} trick improves <b>wit</b> by <i>3</i>. It also improves BLEU."
MT = ["Machine Translation"]


def fill_invented(home):
    def simple(paper_id, operation, effect, task, **fields):
        abstract = f"We show that {operation} improves {effect}."
        return prediction(paper_id, abstract, (operation, effect), tasks=[task], **fields)

    return fill_store(
        home,
        prediction(
            "tagged",
            BACK_TRANSLATION,
            claim(
                BACK_TRANSLATION,
                "Tagged back-translation",
                "BLEU",
                trigger="improves",
                amount="2.4 points",
                baseline="a Transformer",
                dataset="FLORES",
            ),
            claim(BACK_TRANSLATION, "tagged back-translation", "latency", trigger="increases"),
            tasks=MT,
            title="Tags for Rare Languages",
            url="https://papers.example/tagged",
            authors=("Okafor, Ada", "Lind, Bo"),
            venues=("acl",),
        ),
        simple("noisy", "noisy back-translation", "BLEU scores", *MT, year=2020),
        simple("10.1/a b?c#d", "label smoothing", "BLEU", *MT, source="semantic-scholar"),
        simple("names", "a gazetteer", "F1", "Named Entity Recognition"),
        prediction("astral", ASTRAL, ("Layer pruning", "latency", "negative"), tasks=MT),
        prediction(
            "markup",
            MARKED_UP,
            claim(MARKED_UP, f"{MARKUP} trick", "<b>wit</b>", amount="<i>3</i>"),
            claim(MARKED_UP, f"{MARKUP} trick", "BLEU"),
            tasks=MT,
            title=f"={MARKUP}",
            url="javascript:document.title='ran'",
            authors=(MARKUP,),
        ),
        prediction("survey", "We survey the field.", year=2020),
    )


class Client(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url = url
        self.trust_env = False

    def request(self, method, path, **options):
        return super().request(method, self.url + path, timeout=60, **options)


@contextlib.contextmanager
def serving(home, **options):
    server = WebServer(home, port=0, **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        with Client(server.url) as client:
            yield client
    finally:
        server.stop()
        thread.join()
