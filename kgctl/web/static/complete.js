// Completion for a text field, as an ARIA combobox.

export function offerCompletions(input) {
  const list = Object.assign(document.createElement("ul"), { id: `${input.id}-options`, className: "options", hidden: true });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", "Suggestions");
  input.after(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  let active = -1;
  let pending;
  // In a list of names, only the last is completed.
  const earlier = () => ("list" in input.dataset ? input.value.match(/^(.*[,;]\s*)?/)[0] : "");

  function activate(index) {
    active = index;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function show(completions) {
    pending?.abort();
    list.replaceChildren(...completions.map(optionFor));
    list.hidden = !completions.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function optionFor({ text, papers }, index) {
    const option = Object.assign(document.createElement("li"), { id: `${list.id}-${index}` });
    option.setAttribute("role", "option");
    option.dataset.text = text;
    // A search for an effect or an operation also finds its kin, so it opens more than is counted here.
    const isExact = ["effect", "operation"].includes(input.dataset.complete);
    const number = papers ? papers.toLocaleString("en") : "";
    const count = number && isExact ? `${number} by this name` : number;
    option.append(text, Object.assign(document.createElement("span"), { textContent: count }));
    return option;
  }

  function choose(option) {
    input.value = earlier() + option.dataset.text;
    input.dispatchEvent(new Event("change"));
    show([]);
  }

  async function refresh() {
    pending?.abort();
    pending = new AbortController();
    const text = input.value.slice(earlier().length);
    const query = new URLSearchParams({ slot: input.dataset.complete, text, limit: 8 });
    try {
      const reply = await fetch(`/api/complete?${query}`, { signal: pending.signal });
      show(reply.ok ? await reply.json() : []);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  }

  input.addEventListener("input", refresh);
  input.addEventListener("click", refresh);
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // the field keeps the focus
    const option = event.target.closest("li");
    if (option) choose(option);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && active >= 0) choose(list.children[active]); // and the focus moves on
    const count = list.children.length;
    if (event.key === "ArrowDown" && !count) refresh();
    else if (event.key === "ArrowDown") activate((active + 1) % count);
    else if (event.key === "ArrowUp" && count) activate(active <= 0 ? count - 1 : active - 1);
    else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
    else if (event.key === "Escape" && count) show([]);
    else return;
    event.preventDefault();
  });
  show([]);
}
