// Building the page. Text always goes in as text, never as markup.

export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name), properties);
  made.classList.add(...classes);
  made.append(...children);
  return made;
}

// Writing the same text again would lay the page out again, sixty times a second.
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

// Replace a node's children, unless they would show the same `state` as they do.
export function refill(node, state, makeChildren) {
  const stamp = JSON.stringify(state);
  if (node.stamp !== stamp) node.replaceChildren(...makeChildren());
  node.stamp = stamp;
}

export function bar(kind = "health") {
  const filling = element("i");
  const node = element(`span.bar.${kind}`, {}, filling);
  node.show = (share) => (filling.style.width = `${Math.round(100 * Math.min(share, 1))}%`);
  return node;
}

export function scoreboard() {
  const sides = [element("span.ours"), element("span.theirs")];
  const node = element("div.score", {}, sides[0], " : ", sides[1]);
  node.show = (score) => sides.forEach((side, team) => setText(side, score[team]));
  return node;
}

export function clock(seconds, places = 0) {
  const rounded = Number(seconds.toFixed(places));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(places).padStart(places ? 3 + places : 2, "0")}`;
}

// A cleared canvas that matches its size on the screen, and is drawn on in the page's pixels.
export function blankCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const density = Math.min(devicePixelRatio, 2);
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(density, density);
  return { pen, width, height };
}

// As shooters show them: those in the magazine, and those in reserve. `magazine` is null or -1 if there is none.
export function roundsText(ammo, magazine, reloading) {
  if (reloading) return "reloading";
  return (magazine ?? -1) < 0 ? `${ammo}` : `${magazine} / ${ammo - magazine}`;
}
