// Ties the abstract to its mechanisms and their editors.

// The server counts code points; JavaScript's string lengths count UTF-16 units.
const codePoints = (text) => [...text].length;

function selectedSpan(abstract) {
  const selection = getSelection();
  if (!selection.rangeCount || !selection.getRangeAt(0).intersectsNode(abstract)) return null;
  const range = selection.getRangeAt(0);
  const upTo = (node, offset) => {
    const before = document.createRange();
    before.selectNodeContents(abstract);
    if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
    return before.toString();
  };
  const before = upTo(range.startContainer, range.startOffset);
  const chosen = upTo(range.endContainer, range.endOffset).slice(before.length);
  const text = chosen.trim();
  const start = codePoints(before + chosen.slice(0, chosen.indexOf(text)));
  return text ? { text, start, end: start + codePoints(text) } : null;
}

function openEditorInAddress() {
  const editor = document.getElementById(location.hash.slice(1))?.closest(".editor");
  if (!editor) return;
  editor.open = true;
  editor.querySelector("input").focus();
}

export function linkAbstract(abstract) {
  const marks = [...abstract.querySelectorAll("mark")];
  const light = (id) => marks.forEach((mark) => mark.classList.toggle("faint", !!id && !mark.dataset.of.includes(id)));
  for (const card of document.querySelectorAll("[data-mechanism]")) {
    for (const type of ["mouseenter", "focusin"]) card.addEventListener(type, () => light(card.dataset.mechanism));
    for (const type of ["mouseleave", "focusout"]) card.addEventListener(type, () => light(null));
  }

  let span;
  const fillers = document.querySelectorAll("[data-fill]");
  document.addEventListener("selectionchange", () => {
    span = selectedSpan(abstract) ?? span;
    for (const button of fillers) button.disabled = !span;
  });
  for (const button of fillers) {
    const input = button.form.elements[button.dataset.fill];
    button.addEventListener("click", () => {
      input.value = span.text;
      input.dataset.span = JSON.stringify(span);
    });
    input.addEventListener("input", () => delete input.dataset.span);
  }
  addEventListener("hashchange", openEditorInAddress);
  openEditorInAddress();
}
