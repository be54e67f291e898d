import { offerCompletions } from "./complete.js";
import { enableCorrections } from "./corrections.js";
import { exploreGraph } from "./graph.js";
import { linkAbstract } from "./paper.js";
import { startAfresh } from "./search.js";
import { keepState } from "./state.js";

async function load(placeholder) {
  try {
    // Our own template, already escaped.
    const reply = await fetch(placeholder.dataset.load);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.ok) placeholder.replaceChildren(...page.body.childNodes);
    else placeholder.textContent = (page.querySelector("[role=alert]") ?? page.body).textContent;
  } catch {
    placeholder.textContent = "The server doesn't answer.";
  }
}

keepState();
document.querySelectorAll("form.search #q").forEach(startAfresh);
document.querySelectorAll("[data-complete]").forEach(offerCompletions);
document.querySelectorAll("[data-load]").forEach(load);
document.querySelectorAll("svg.graph").forEach(exploreGraph);
document.querySelectorAll("#abstract").forEach(linkAbstract);
enableCorrections();

addEventListener("keydown", (event) => {
  const question = document.getElementById("q");
  if (event.key === "/" && question && !event.target.closest("input, select")) {
    event.preventDefault();
    question.focus();
    question.select();
  }
});
