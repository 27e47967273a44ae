// The page for play and for the study. It shows whichever screen the server sends.

import { Link } from "link";
import { Match } from "match";
import { Sheet } from "sheet";

const CALM_MILLISECONDS = { afterMatch: 1200, otherwise: 400 };

const [screen, notice] = ["screen", "notice"].map((id) => document.getElementById(id));
let shown = null;

// The second half of a double click, or a shot fired as a match ends, must not answer the next screen.
function waitForCalm(node, milliseconds) {
  const listening = new AbortController();
  let timer;
  const begin = (event) => {
    if (event?.code === "Space") event.preventDefault(); // a held jump would scroll the page
    clearTimeout(timer);
    timer = setTimeout(() => {
      node.inert = false;
      listening.abort();
    }, milliseconds);
  };
  node.inert = true;
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, begin, { signal: listening.signal });
  begin();
}

function receive(message) {
  if (message.type !== "sheet" && message.type !== "match") return shown?.receive(message);
  if (shown instanceof Sheet && shown.id === message.id) return shown.resume();
  const former = shown;
  former?.close();
  shown = message.type === "match" ? new Match(message, link) : new Sheet(message, link);
  screen.replaceChildren(shown.node);
  scrollTo(0, 0);
  if (former) waitForCalm(shown.node, CALM_MILLISECONDS[former instanceof Match ? "afterMatch" : "otherwise"]);
  if (message.buttons?.length === 0) link.end();
}

const link = new Link(receive, (text, forGood) => {
  Object.assign(notice, { textContent: text, hidden: !text });
  screen.inert = Boolean(forGood);
});
