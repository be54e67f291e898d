// Buttons and forms with data-send="METHOD URL" call the API. The page then reloads and offers to undo.

import { isChanged } from "./state.js";

const LATEST = "kgctl-latest-correction";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function toast(message, undoId, links = []) {
  document.querySelector(".toast")?.remove();
  const box = element("div", { className: "toast row", role: "status", tabIndex: -1 });
  box.append(element("span", { textContent: message }), ...links);
  if (undoId) {
    const undo = box.appendChild(element("button", { className: "button", textContent: "Undo" }));
    undo.dataset.send = `DELETE /api/corrections/${undoId}`;
  }
  box.append(element("button", { className: "quiet", textContent: "Close", onclick: () => box.remove() }));
  document.body.append(box);
  box.focus({ preventScroll: true });
}

function valueOf(field) {
  if (field.dataset.span) return JSON.parse(field.dataset.span);
  return "list" in field.dataset ? field.value.split(/[,;]/).map((name) => name.trim()) : field.value.trim();
}

// Untouched fields stay out: resent, they could move a span to another mention, or count as the user's own.
function changedFields(form) {
  const changed = [...form.elements].filter((field) => field.name && isChanged(field));
  return JSON.stringify(Object.fromEntries(changed.map((field) => [field.name, valueOf(field)])));
}

// A refusal may name the claim or the later correction that stands in the way.
function linksToBlocker({ mechanism_id: claim, correction_id: correction }) {
  if (claim) return [element("a", { href: `#m-${claim}`, textContent: "Show that claim" })];
  if (!correction) return [];
  const id = `correction-${correction}`;
  const href = `${document.getElementById(id) ? "" : "/corrections"}#${id}`;
  return [element("a", { href, textContent: "Show that correction" })];
}

async function send(source, body) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  // On a form, `.dataset` would be its field of that name.
  const [method, url] = source.getAttribute("data-send").split(" ");
  let problem = "The server doesn't answer, so reload the page to see whether this was saved.";
  let links = [];
  try {
    const reply = await fetch(url, { method, body, headers: { "Content-Type": "application/json" } });
    const result = await reply.json();
    if (reply.ok) {
      const undone = method === "DELETE";
      const message = `${undone ? "Undone" : "Saved"}: ${result.description}`;
      sessionStorage.setItem(LATEST, JSON.stringify([message, undone ? null : result.id]));
      source.setAttribute("data-saved", "");
      history.replaceState(null, "", location.pathname + location.search);
      location.reload();
      return;
    }
    problem = `${result.error} ${result.fix ?? ""} `;
    links = linksToBlocker(result);
  } catch (error) {
    console.error(error);
  }
  source.ariaBusy = null;
  const alert = source.querySelector("[role=alert]");
  if (!alert) return toast(problem, null, links);
  document.querySelector(".toast")?.remove(); // an earlier "Saved" would seem to answer this form
  alert.replaceChildren(problem, ...links);
}

export function enableCorrections() {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-send]");
    if (button) send(button, button.dataset.body);
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.hasAttribute("data-send")) return;
    event.preventDefault();
    send(event.target, changedFields(event.target));
  });
  const latest = sessionStorage.getItem(LATEST);
  sessionStorage.removeItem(LATEST);
  if (latest) toast(...JSON.parse(latest));
}
