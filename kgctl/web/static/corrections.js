// Buttons and forms with data-send="METHOD URL" call the API. The page then reloads and offers to undo.

const LATEST = "kgctl-latest-correction";

function toast(message, undoId) {
  document.querySelector(".toast")?.remove();
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const box = element("div", { className: "toast row", role: "status", tabIndex: -1 });
  box.append(element("span", { textContent: message }));
  if (undoId) {
    const undo = box.appendChild(element("button", { className: "button", textContent: "Undo" }));
    undo.dataset.send = `DELETE /api/corrections/${undoId}`;
  }
  box.append(element("button", { className: "quiet", textContent: "Close", onclick: () => box.remove() }));
  document.body.append(box);
  box.focus({ preventScroll: true });
}

// Untouched fields stay out, so that an edit can't move a span to another mention of the same words.
function changedFields(form) {
  const changed = [...form.elements].filter(
    (field) => field.name && (field.dataset.span || field.value !== field.defaultValue),
  );
  const value = (field) => (field.dataset.span ? JSON.parse(field.dataset.span) : field.value.trim());
  return JSON.stringify(Object.fromEntries(changed.map((field) => [field.name, value(field)])));
}

async function send(source, body) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  // On a form, `.dataset` would be its field of that name.
  const [method, url] = source.getAttribute("data-send").split(" ");
  let problem = "The server doesn't answer, so reload the page to see whether this was saved.";
  try {
    const reply = await fetch(url, { method, body, headers: { "Content-Type": "application/json" } });
    const result = await reply.json();
    if (reply.ok) {
      const undone = method === "DELETE";
      const message = `${undone ? "Undone" : "Saved"}: ${result.description}`;
      sessionStorage.setItem(LATEST, JSON.stringify([message, undone ? null : result.id]));
      history.replaceState(null, "", location.pathname + location.search);
      location.reload();
      return;
    }
    problem = `${result.error} ${result.fix ?? ""}`;
  } catch (error) {
    console.error(error);
  }
  source.ariaBusy = null;
  const alert = source.querySelector("[role=alert]");
  if (alert) alert.textContent = problem;
  else toast(problem);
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
