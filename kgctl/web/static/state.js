// Back and a saved correction both load the page afresh. Open sections and unsent corrections survive that.

const KEY = `kgctl-state ${location.pathname}${location.search}`;

const sections = () => [...document.querySelectorAll("details[data-remember]")];

export function isChanged(field) {
  if (field.tagName === "SELECT") return !field.selectedOptions[0].defaultSelected;
  return !!field.dataset.span || field.value !== field.defaultValue;
}

function save() {
  const fields = [...document.querySelectorAll("form[data-send]:not([data-saved]) :is(input, select)")];
  const state = {
    open: Object.fromEntries(sections().map((each) => [each.dataset.remember, each.open && !each.querySelector("[data-saved]")])),
    drafts: fields.filter(isChanged).map((field) => [field.id, field.value, field.dataset.span]),
  };
  sessionStorage.setItem(KEY, JSON.stringify(state));
}

// Undoing an edit of a claim's operation or effect changes its id, and so its editor's. Gives [old, new], or nothing.
function renamedEditor(open) {
  const gone = Object.keys(open).filter((key) => !document.getElementById(key));
  const fresh = [...document.querySelectorAll(".editor")].filter((editor) => !(editor.id in open));
  return gone.length === 1 && fresh.length === 1 ? [gone[0], fresh[0].id] : [];
}

function restore({ open, drafts }) {
  const [oldId, newId] = renamedEditor(open);
  if (oldId) open[newId] = open[oldId];
  for (const each of sections()) each.open = open[each.dataset.remember] ?? each.open;
  for (const [id, value, span] of drafts) {
    const field = document.getElementById(oldId ? id.replace(oldId, newId) : id);
    if (field) field.value = value;
    if (field && span) field.dataset.span = span;
  }
}

export function keepState() {
  const saved = sessionStorage.getItem(KEY);
  const isReturn = performance.getEntriesByType("navigation")[0].type !== "navigate";
  if (saved && isReturn) restore(JSON.parse(saved));
  addEventListener("pagehide", save);
  // A page from the back/forward cache has the next search in its form, and may have claims since corrected.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
