"""What a page keeps, and what it must not, through Back, new questions and corrections."""

import pytest
from playwright.sync_api import expect

from tests.serving import fill_invented, serving
from tests.support import fill_store, prediction

# A page from the back/forward cache fires no load event, so Playwright's own go_back() would wait for ever.
BACK = "history.back()"


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.get_by_role("button", name="Ask").click()


def test_back_shows_the_form_of_its_own_results(page, site):
    page.goto(site.url + "/?q=improve+BLEU")
    page.get_by_label("Direction").select_option("negative")
    ask(page, "reduce latency")
    expect(page.locator(".claim h3")).to_have_text(["Layer pruning"])
    page.evaluate(BACK)
    expect(page.locator(".claim h3")).to_have_count(4)
    expect(page.get_by_label("Question", exact=True)).to_have_value("improve BLEU")
    expect(page.get_by_label("Direction")).to_have_value("")


def test_back_shows_a_claim_as_it_was_corrected(page, own_site):
    page.goto(own_site.url + "/?task=NER")
    page.get_by_role("link", name="Edit").click()
    page.locator(".editor[open]").get_by_role("textbox", name="Operation").fill("gazetteer")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Saved")
    page.evaluate(BACK)
    expect(page.locator("li.claim h3")).to_have_text(["gazetteer"])


def test_back_keeps_the_task_tree_open(page, site):
    page.goto(site.url + "/tasks")
    branch = page.locator(".tree details:not([open])").first
    name = branch.get_attribute("data-remember")
    branch.locator("summary").first.click()
    page.locator(f'[data-remember="{name}"] a').first.click()
    expect(page.get_by_label("Read as")).to_be_visible()
    page.evaluate(BACK)
    page.wait_for_function("performance.getEntriesByType('navigation')[0].type !== 'navigate'")
    expect(page.locator(f'[data-remember="{name}"]')).to_have_attribute("open", "")


def test_a_new_question_is_not_overridden_by_earlier_slots(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(site.url + "/?effect=BLEU&task=Machine+Translation&method=back-translation&year=2021")
    ask(page, "how do I improve F1 for NER")
    expect(page).to_have_url(site.url + "/?q=how+do+I+improve+F1+for+NER&year=2021")
    expect(page.locator(".claim h3")).to_have_text(["a gazetteer"])
    read_as = page.get_by_label("Read as")
    expect(read_as).to_be_in_viewport(ratio=1)
    read_as.get_by_label("Remove: Named Entity Recognition").click()
    expect(read_as.locator("b")).to_have_text(["F1", "better", "2021"])
    page.wait_for_load_state()  # the text is there before the script that clears a removed slot
    ask(page, "reduce latency for translation")
    expect(read_as).to_contain_text("Machine Translation")


def test_a_slot_filled_for_a_new_question_stays_and_tab_completes_it(page, site):
    page.goto(site.url + "/?effect=BLEU")
    page.get_by_role("combobox", name="Task").fill("named ent")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("Named Entity")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    ask(page, "improve F1")
    expect(page).to_have_url(site.url + "/?q=improve+F1&task=Named+Entity+Recognition")


def test_a_link_to_a_node_or_an_edge_outlasts_changes_to_the_graph(page, home):
    with serving(fill_invented(home)) as site:
        page.goto(site.url + "/graph?task=Machine+Translation")
        panel = page.locator("[data-panel]:visible")
        page.locator("[data-node]", has_text="Layer pruning").click()
        node = page.url
        middle = (
            page.locator(".edge", has_text="latency: worse")
            .locator(".target")
            .evaluate("""path => {
            const at = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
            return [at.x, at.y];
        }""")
        )
        page.mouse.click(*middle)
        expect(panel.locator("blockquote")).to_have_text(
            ["However, tagged back-translation increases latency."]
        )
        edge = page.url

        abstract = "Mixup improves accuracy."
        tasks = ["Machine Translation"]
        fill_store(
            home, *(prediction(f"new-{n}", abstract, ("Mixup", "accuracy"), tasks=tasks) for n in range(5))
        )
        for url, heading in ((node, "Layer pruning"), (edge, "tagged back-translation")):
            page.goto(url)
            page.reload()
            expect(panel.locator("h2")).to_have_text(heading, ignore_case=True)
        pruning = site.get("/api/paper?id=astral").json()["mechanisms"][0]["id"]
        site.post(f"/api/mechanisms/{pruning}/reject")
        page.goto(node)
        page.reload()
        expect(page.get_by_role("status")).to_contain_text("no longer among the nodes shown")
        expect(page.get_by_role("link", name="Search for it")).to_be_visible()
        page.evaluate("location.hash = 'operation-1'")
        expect(page.get_by_role("link", name="Search for it")).to_be_hidden()


@pytest.fixture
def editors(page, own_site):
    page.goto(own_site.url + "/paper?id=tagged")
    for summary in page.locator(".editor summary").all():
        summary.click()
    return page.locator(".editor").all()


def test_saving_one_form_keeps_what_was_typed_in_another(page, own_site, editors):
    first, second, new = editors
    new.get_by_role("textbox", name="Operation").fill("Our corpus")
    second.get_by_label("Outcome").select_option("unknown")
    first.get_by_label("Outcome").select_option("preserved")
    first.get_by_role("textbox", name="Definition").fill("translation between rare languages")
    first.get_by_role("combobox", name="Linked methods").fill("LoRA, pruning")
    first.get_by_role("combobox", name="Linked baselines").fill("")
    first.get_by_role("textbox", name="Note").fill("checked")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Saved")
    expect(new.get_by_role("textbox", name="Operation")).to_have_value("Our corpus")
    expect(second.get_by_label("Outcome")).to_have_value("unknown")
    expect(page.locator(".editor[open]")).to_have_count(2)
    saved = own_site.get("/api/paper?id=tagged").json()["mechanisms"][0]
    expected = {
        "outcome": "preserved",
        "methods": ["LoRA", "Pruning"],
        "baselines": [],
        "datasets": ["FLORES"],
    }
    assert saved.items() >= expected.items()
    (correction,) = own_site.get("/api/corrections").json()
    assert "definition “translation between rare languages”" in correction["description"]
    assert "datasets" not in correction["description"]


def test_a_refusal_points_to_what_stands_in_the_way(page, own_site, editors):
    new = editors[-1]
    new.get_by_role("textbox", name="Operation").fill("Tagged back-translation")
    new.get_by_role("textbox", name="Effect").fill("BLEU")
    page.keyboard.press("Enter")
    new.get_by_role("link", name="Show that claim").click()
    expect(page.locator(".claim:target")).to_contain_text("by 2.4 points")

    claim = {"operation": "survey", "effect": "field", "direction": "other"}
    added = own_site.post("/api/paper/mechanisms?id=survey", json=claim).json()
    own_site.patch(f"/api/mechanisms/{added['mechanism_id']}", json={"direction": "positive"})
    own_site.patch("/api/paper/tasks?id=tagged", json={"add": "NER"})
    page.goto(own_site.url + "/corrections")
    expect(page.locator(".log li").first).to_contain_text(
        "Tags for Rare Languages added the task Named Entity"
    )
    page.get_by_role("button", name="Undo: added “survey”").click()
    page.get_by_role("link", name="Show that correction").click()
    expect(page.locator(".log li:target")).to_contain_text("edited")


def test_a_draft_follows_its_claim_to_another_id(page, own_site):
    (claim,) = own_site.get("/api/paper?id=names").json()["mechanisms"]
    own_site.patch(f"/api/mechanisms/{claim['id']}", json={"operation": "gazetteer"})
    page.goto(own_site.url + "/paper?id=names")
    editor = page.locator("article .editor")
    editor.locator("summary").click()
    editor.get_by_role("textbox", name="Amount").fill("a lot")
    page.get_by_role("button", name="Undo: edited").click()
    expect(page.locator(".toast")).to_contain_text("Undone")
    expect(editor.get_by_role("textbox", name="Operation")).to_have_value("a gazetteer")
    expect(editor.get_by_role("textbox", name="Amount")).to_have_value("a lot")

    editor.get_by_role("button", name="Save").click()
    expect(editor.get_by_role("alert")).to_contain_text("not in the abstract")
    expect(page.locator(".toast")).to_have_count(0)


def test_a_paper_can_leave_a_task_that_only_its_title_names(page, home):
    title, tasks = "Tagging as Machine Translation", ["Named Entity Recognition"]
    fill_store(home, prediction("p", "Mixup improves F1.", ("Mixup", "F1"), tasks=tasks, title=title))
    with serving(fill_invented(home)) as site:

        def is_listed(task):
            return "p" in [hit["paper"]["id"] for hit in site.get(f"/api/ask?task={task}").json()["hits"]]

        assert is_listed("MT")
        page.goto(site.url + "/paper?id=p")
        confirm = page.get_by_role("button", name="Confirm these tasks")
        confirm.click()
        expect(page.locator(".toast")).to_contain_text("set the tasks to Named Entity Recognition")
        expect(confirm).to_have_count(0)
        assert (is_listed("MT"), is_listed("NER")) == (False, True)
