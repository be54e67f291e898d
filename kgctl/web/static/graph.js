// Pointing at a node or an edge lights its neighbours; choosing it shows its panel. The choice lives in the URL.

// Browsers differ in which characters of a fragment they leave encoded.
const decoded = (text) => new URLSearchParams(`id=${text}`).get("id");

function explainMissing(id) {
  const notice = document.getElementById("gone");
  notice.hidden = !id;
  const operation = id?.match(/(?:operation|method):([^/]+)/);
  notice.querySelector("a").hidden = !operation;
  notice.querySelector("a").search = operation ? new URLSearchParams({ operation: decoded(operation[1]) }) : "";
}

export function exploreGraph(graph) {
  const nodes = [...graph.querySelectorAll("[data-node]")];
  const edges = [...graph.querySelectorAll("[data-ends]")];
  const choices = [...nodes, ...edges];
  const panels = [...document.querySelectorAll("[data-panel]")];
  const ends = (edge) => edge.dataset.ends.split(" ");

  function light(choice) {
    const id = choice?.dataset.choice;
    const all = !id || id === "centre";
    const touching = edges.includes(choice) ? [choice] : edges.filter((edge) => ends(edge).includes(id));
    const near = new Set(["centre", ...touching.flatMap(ends)]);
    for (const node of nodes) node.classList.toggle("faint", !all && !near.has(node.dataset.choice));
    for (const edge of edges) edge.classList.toggle("faint", !all && !ends(edge).every((end) => near.has(end)));
  }

  function showChosen() {
    const wanted = location.hash.slice(1);
    const found = choices.find((each) => decoded(each.dataset.choice) === decoded(wanted));
    const chosen = found ?? nodes[0];
    explainMissing(found || document.getElementById(wanted) ? null : wanted);
    for (const each of choices) each.ariaCurrent = each === chosen ? "true" : null;
    for (const panel of panels) panel.hidden = panel.dataset.panel !== chosen.dataset.choice;
    return chosen;
  }

  const aside = panels[0].parentElement;
  for (const choice of choices) {
    for (const type of ["mouseenter", "focus"]) choice.addEventListener(type, () => light(choice));
    for (const type of ["mouseleave", "blur"]) choice.addEventListener(type, () => light(null));
    choice.addEventListener("click", (event) => {
      event.preventDefault();
      history.replaceState(null, "", `#${choice.dataset.choice}`);
      showChosen();
      const byKeyboard = event.detail === 0;
      if (byKeyboard) aside.focus();
      else aside.scrollIntoView({ block: "nearest" });
    });
  }
  aside.addEventListener("keydown", (event) => event.key === "Escape" && showChosen().focus());
  addEventListener("hashchange", showChosen);
  showChosen();
  // On a phone the methods would be out of sight, and the heading names the centre anyway.
  graph.parentElement.scrollLeft = nodes[1].getBoundingClientRect().left - graph.getBoundingClientRect().left;
}
