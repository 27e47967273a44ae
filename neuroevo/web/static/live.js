// The page for play and for the study. It shows whichever screen the server sends.

import { Link } from "link";
import { Match } from "match";
import { Sheet } from "sheet";

const notice = document.getElementById("notice");
let shown = null;

function receive(message) {
  if (message.type !== "sheet" && message.type !== "match") return shown?.receive(message);
  const again = shown?.id === message.id;
  shown?.close();
  shown = message.type === "match" ? new Match(message, link) : new Sheet(message, link, again ? shown.unsaved : undefined);
  document.getElementById("screen").replaceChildren(shown.node);
  if (!again) scrollTo(0, 0);
}

const link = new Link(receive, (text) => Object.assign(notice, { textContent: text, hidden: !text }));
