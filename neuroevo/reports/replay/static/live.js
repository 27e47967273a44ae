// The page for play and for the study. It shows whichever screen the server sends.

import { Link } from "link";
import { Match } from "match";
import { Sheet } from "sheet";

const CALM_MILLISECONDS = { afterMatch: 1200, otherwise: 400 };

const [screen, notice] = ["screen", "notice"].map((id) => document.getElementById(id));
let shown = null;

// The second half of a double click, or a shot fired as a match ends, must not answer the next screen.
// Further clicks do not make the wait longer, or someone who tries again would be ignored again.
function waitForCalm(node, milliseconds) {
  node.inert = true;
  setTimeout(() => (node.inert = false), milliseconds);
}

// A jump that is still held from the match would scroll the page.
addEventListener("keydown", (event) => {
  if (event.code === "Space" && event.target === document.body && (event.repeat || shown?.node.inert)) event.preventDefault();
});

function receive(message) {
  if (message.type !== "sheet" && message.type !== "match") return shown?.receive(message);
  if (shown instanceof Sheet && shown.id === message.id) return shown.resume();
  const former = shown;
  if (former instanceof Match) former.close();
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
