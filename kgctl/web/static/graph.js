// Pointing at a node lights its neighbours; choosing it shows its panel. The choice lives in the URL.

export function exploreGraph(graph) {
  const nodes = [...graph.querySelectorAll("[data-node]")];
  const edges = [...graph.querySelectorAll("[data-ends]")];
  const panels = [...document.querySelectorAll("[data-panel]")];
  const ends = (edge) => edge.dataset.ends.split(" ");

  function light(id) {
    const all = !id || id === "centre";
    const near = new Set(["centre", ...edges.map(ends).filter((pair) => pair.includes(id)).flat()]);
    for (const node of nodes) node.classList.toggle("faint", !all && !near.has(node.dataset.node));
    for (const edge of edges) edge.classList.toggle("faint", !all && !ends(edge).every((end) => near.has(end)));
  }

  function showChosen() {
    const chosen = nodes.find((node) => `#${node.dataset.node}` === location.hash) ?? nodes[0];
    for (const node of nodes) node.ariaCurrent = node === chosen ? "true" : null;
    for (const panel of panels) panel.hidden = panel.dataset.panel !== chosen.dataset.node;
    return chosen;
  }

  const aside = panels[0].parentElement;
  for (const node of nodes) {
    for (const type of ["mouseenter", "focus"]) node.addEventListener(type, () => light(node.dataset.node));
    for (const type of ["mouseleave", "blur"]) node.addEventListener(type, () => light(null));
    node.addEventListener("click", (event) => {
      event.preventDefault();
      history.replaceState(null, "", `#${node.dataset.node}`);
      showChosen();
      const byKeyboard = event.detail === 0;
      if (byKeyboard) aside.focus();
      else aside.scrollIntoView({ block: "nearest" });
    });
  }
  aside.addEventListener("keydown", (event) => event.key === "Escape" && showChosen().focus());
  addEventListener("hashchange", showChosen);
  showChosen();
}
