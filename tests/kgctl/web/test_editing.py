from kg.progress import SILENT
from tests.serving import fill_invented, serving


class Warnings(type(SILENT)):
    def __init__(self):
        self.said = []

    def warn(self, message):
        self.said.append(message)


def test_a_failed_sync_after_each_correction_is_reported(home, monkeypatch):
    progress = Warnings()
    with serving(fill_invented(home), progress=progress) as site:
        monkeypatch.setenv("KGCTL_NEO4J_URI", "unknown-scheme://")
        new = {"operation": "survey", "effect": "field", "direction": "other"}
        added = site.post("/api/paper/mechanisms?id=survey", json=new).json()
        mechanism = f"/api/mechanisms/{added['mechanism_id']}"
        replies = [
            site.patch(mechanism, json={"direction": "positive"}),
            site.post(f"{mechanism}/reject"),
            site.patch("/api/paper/tasks?id=survey", json={"tasks": []}),
        ]
        replies.append(site.delete(f"/api/corrections/{replies[1].json()['id']}"))
    assert [reply.status_code for reply in replies] == [200] * 4
    assert sum("Neo4j was not updated" in message for message in progress.said) == 5
