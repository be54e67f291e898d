"""The page as people use it, in Chromium."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.serving import ASTRAL, MARKUP
from tests.support import kgctl

PAGES = [
    "/",
    "/?effect=BLEU",
    "/?effect=BLEU&group=true",
    "/?" + urlencode({"q": MARKUP, "venue": MARKUP}),
    "/?q=back-translation+vs+label+smoothing+without+losing+BLEU",
    "/paper?id=markup",
    "/paper?" + urlencode({"id": MARKUP}),
    "/tasks",
    "/graph?task=Machine+Translation&expand=BLEU",
    "/overview",
    "/corrections",
    "/api",
]


def test_a_question_by_keyboard_gives_highlighted_claims_and_a_link_to_share(page, site):
    page.goto(site.url)
    expect(page.get_by_label("Question")).to_be_focused()
    page.keyboard.type("how to improve BLEU for machine translation")
    page.keyboard.press("Enter")
    expect(page).to_have_url(site.url + "/?q=how+to+improve+BLEU+for+machine+translation")
    page.reload()
    hit = page.locator("li.claim", has_text="Tags for Rare Languages")
    expect(hit.locator("mark:visible")).to_have_text(
        ["Tagged back-translation", "BLEU", "2.4 points", "a Transformer", "FLORES"]
    )
    expect(hit.locator("dd")).to_have_text(["by 2.4 points", "a Transformer", "FLORES"])
    expect(hit).to_contain_text("The authors claim that it improves BLEU.")
    expect(hit.locator(".also .worse")).to_contain_text("increases latency")
    hit.locator(".also summary").click()
    expect(hit.locator(".also blockquote:visible")).to_contain_text("However, tagged back-translation")
    expect(hit.get_by_role("link", name="Open the paper")).to_have_attribute(
        "href", "https://papers.example/tagged"
    )
    page.keyboard.press("/")
    expect(page.get_by_label("Question")).to_be_focused()


def test_slots_complete_by_keyboard_and_by_mouse(page, site):
    page.goto(site.url)
    page.get_by_role("combobox", name="Task").fill("named ent")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text(
        "Named Entity Recognition"
    )
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_role("combobox", name="Effect").fill("f")
    page.get_by_role("option", name="F1").click()
    page.keyboard.press("Enter")
    expect(page.locator(".claim h3")).to_have_text(["a gazetteer"])


def test_families_more_results_and_exports(page, site):
    page.goto(site.url + "/?effect=BLEU&limit=1")
    page.get_by_role("link", name="Show more").click()
    expect(page.locator("li.claim")).to_have_count(4)
    page.get_by_role("link", name="Method families").click()
    expect(page.locator(".family summary").first).to_contain_text(
        "data augmentation 2 papers", ignore_case=True
    )
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename.endswith(".csv")
    assert "noisy back-translation" in download.value.path().read_text(encoding="utf-8")


def test_a_bad_filter_keeps_what_was_typed(page, site):
    page.goto(site.url + "/?q=improve+BLEU&year=soon")
    expect(page.get_by_role("alert")).to_contain_text("Can't read the year 'soon'")
    expect(page.get_by_label("Year", exact=True)).to_have_value("soon")


def test_text_stays_text_and_pages_fit_a_phone(page, site):
    page.set_viewport_size({"width": 340, "height": 700})
    found = {}
    for path in PAGES:
        page.goto(site.url + path)
        if path == "/overview":
            expect(page.locator("svg.map")).to_be_visible()
        found[path] = page.evaluate("""() => ({
            injected: document.querySelectorAll("main :is(img, i, script), [href^='javascript']").length,
            overflow: document.documentElement.scrollWidth - innerWidth,
            unlabelled: [...document.querySelectorAll("input:not([type=hidden]), select")]
                .filter(field => !field.labels.length && !field.ariaLabel).length,
        })""")
    assert {path: faults for path, faults in found.items() if any(faults.values())} == {}


def test_markup_is_shown_as_written_in_papers_and_completions(page, site):
    page.goto(site.url + "/paper?id=markup")
    expect(page.locator("h1")).to_have_text(f"={MARKUP}")
    page.goto(site.url + "/?effect=BLEU&year=2021")
    page.get_by_text("Filters and constraints").click()
    page.get_by_role("combobox", name="Operation").fill("<img")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("<img src=x")


def test_the_task_tree_opens_by_keyboard(page, site):
    page.goto(site.url + "/tasks")
    first = page.locator(".tree details").first
    child = first.locator("a").first
    expect(child).to_be_hidden()
    first.locator("summary").first.press("Enter")
    expect(child).to_be_visible()


def test_the_graph_shows_evidence_and_moves_its_centre(page, site):
    page.goto(site.url + "/graph?task=Machine+Translation")
    panel = page.get_by_role("complementary")
    node = page.locator("[data-node]", has_text="Layer pruning")
    node.focus()
    expect(page.locator("[data-node]:not(.faint)")).to_have_count(3)
    page.keyboard.press("Enter")
    expect(panel.locator("mark:visible")).to_have_text(["Layer pruning", "latency"])
    page.keyboard.press("Escape")
    expect(node).to_be_focused()
    before = page.locator(".leaf").count()
    page.locator("[data-node]", has_text="BLEU").click()
    panel.get_by_role("link", name="More methods").click()
    expect(page.locator(".leaf")).to_have_count(before + 1)
    panel.get_by_role("link", name="Centre here").click()
    expect(page.locator("h1")).to_have_text("BLEU")


def test_rejecting_a_hit_and_undoing_it(page, own_site):
    page.goto(own_site.url + "/?effect=BLEU")
    page.get_by_role("button", name="Reject: label smoothing").press("Enter")
    expect(page.locator(".toast")).to_contain_text("rejected “label smoothing”")
    expect(page.locator("li.claim")).to_have_count(3)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("li.claim")).to_have_count(4)


def test_editing_a_hit_and_its_tasks(page, own_site):
    page.goto(own_site.url + "/?task=NER")
    page.get_by_role("link", name="Edit").click()
    editor = page.locator(".editor[open]")
    expect(editor.get_by_role("textbox", name="Operation")).to_be_focused()
    editor.get_by_role("textbox", name="Operation").fill("a lexicon")
    page.keyboard.press("Enter")
    expect(editor.get_by_role("alert")).to_contain_text("'a lexicon' is not in the abstract")
    editor.get_by_role("textbox", name="Operation").fill("gazetteer")
    page.keyboard.press("Enter")
    expect(page.locator("#abstract mark.operation")).to_have_text("gazetteer")
    page.get_by_label("Add a task").fill("question answering")
    page.keyboard.press("Enter")
    expect(page.locator("li.chip a")).to_have_count(2)
    page.get_by_label("Remove the task Named Entity Recognition").click()
    expect(page.locator("li.chip a")).to_have_text(["Question Answering"])
    page.goto(own_site.url + "/corrections")
    page.get_by_role("button", name="Undo: edited").click()
    expect(page.locator(".log li")).to_have_count(2)
    assert own_site.get("/api/paper?id=names").json()["mechanisms"][0]["operation"]["text"] == "a gazetteer"


def test_a_selection_after_astral_characters_keeps_its_place(page, own_site):
    page.goto(own_site.url + "/paper?id=astral#add-mechanism")
    editor = page.locator("#add-mechanism")
    page.locator("#abstract").evaluate("""abstract => {
        const text = abstract.lastChild, at = text.data.indexOf(" pruning ");
        getSelection().setBaseAndExtent(text, at, text, at + 9);
    }""")
    editor.get_by_label("Use the selection as the operation").click()
    editor.get_by_role("textbox", name="Effect").fill("memory usage")
    editor.get_by_label("Direction").select_option("negative")
    editor.get_by_role("button", name="Save").click()
    expect(page.locator(".toast")).to_contain_text("added")
    added = own_site.get("/api/paper?id=astral").json()["mechanisms"][-1]
    assert (added["operation"]["start"], added["direction"]) == (ASTRAL.rindex("pruning"), "negative")


def test_the_report_is_one_styled_file(page, invented_home, tmp_path):
    path = tmp_path / "report.html"
    assert kgctl("report", "--output", path, "--home", invented_home).returncode == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    expect(page.locator("svg.map")).to_contain_text("back-translation", ignore_case=True)
    expect(page.locator(".years tr")).to_contain_text(["50% of 2", "100% of 5"])
    expect(page.locator(".card").first).to_have_css("border-radius", "12px")
    assert page.locator("script, img, [href^='/']").count() == 0
    assert requests == [path.as_uri()]
