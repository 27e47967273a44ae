// The screens around the matches: text, questions, a table and buttons, all given by the server.

import { element } from "dom";

// The answers that the server has not confirmed outlive a reload. Only the latest form's are kept.
const UNSAVED = `${location.pathname}unsaved`;

export class Sheet {
  constructor(screen, link) {
    const unsaved = new Map(JSON.parse(sessionStorage.getItem(UNSAVED))?.[screen.id]);
    Object.assign(this, { id: screen.id, link, unsaved, status: element("span.quiet", { role: "status" }) });
    const rows = screen.table.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
    const [main, aside] = [false, true].map((aside) => screen.buttons.filter((button) => button.aside === aside));
    this.node = element(
      "div.sheet",
      {},
      element("p.quiet", {}, screen.heading),
      element("h1", {}, screen.title),
      element("p.text", {}, screen.text),
      ...screen.questions.map((question) => this.#question(question, unsaved.get(question.id) ?? screen.answers[question.id])),
      element("div.buttons", {}, ...main.map(this.#button, this), this.status, ...aside.map(this.#button, this)),
      ...(rows.length ? [element("p"), element("table", {}, ...rows)] : []),
    );
    this.resume();
  }

  // Send again whatever may have been lost.
  resume() {
    for (const [question, value] of this.unsaved) this.#answer(question, value);
  }

  receive({ type, question, value }) {
    if (type !== "saved" || this.unsaved.get(question) !== value) return;
    this.unsaved.delete(question);
    this.#remember();
  }

  #remember() {
    sessionStorage.setItem(UNSAVED, JSON.stringify({ [this.id]: [...this.unsaved] }));
    this.status.textContent = this.unsaved.size ? "Saving…" : "Saved";
  }

  #answer(question, value) {
    this.unsaved.set(question, value);
    this.#remember();
    this.link.send({ type: "answer", screen: this.id, question, value });
  }

  #button({ id, label, aside }, place) {
    const onclick = () => {
      if (!aside && ![...this.node.querySelectorAll("textarea")].every((field) => field.reportValidity())) return;
      this.resume();
      this.link.send({ type: "press", screen: this.id, button: id });
    };
    return element(aside ? "button.aside" : place ? "button" : "button.primary", { onclick }, label);
  }

  #question({ id, text, choices, ends, longest }, answer) {
    const radios = choices.map((choice) =>
      element("input", { type: "radio", name: id, autocomplete: "off", checked: choice === answer, onclick: () => this.#answer(id, choice) }),
    );
    const clear = () => {
      for (const radio of radios) radio.checked = false;
      this.#answer(id, "");
    };
    const [low = "", high = ""] = ends.map((end) => element("span.quiet", {}, end));
    const options = radios.map((radio, place) => element("label", {}, radio, choices[place]));
    const field = choices.length
      ? [element(ends.length ? "div.choices.scale" : "div.choices", {}, low, ...options, high, element("button.aside", { onclick: clear }, "Clear"))]
      : this.#textBox(id, text, longest, answer);
    return element("fieldset", {}, element("legend", {}, text), ...field);
  }

  // Text past the limit stays in the box, so that its writer chooses what to cut.
  #textBox(id, text, longest, answer = "") {
    const warning = element("p.warning", { ariaLive: "polite", hidden: true });
    const oninput = ({ target }) => {
      const characters = [...target.value.toWellFormed()];
      const [length, limit] = [characters.length, longest].map((count) => count.toLocaleString("en"));
      const problem = characters.length > longest ? `This has ${length} characters, and only the first ${limit} are saved. Please shorten it.` : "";
      Object.assign(warning, { textContent: problem, hidden: !problem });
      target.setCustomValidity(problem);
      this.#answer(id, characters.slice(0, longest).join(""));
    };
    return [element("textarea", { name: id, rows: 2, autocomplete: "off", value: answer, ariaLabel: text, oninput }), warning];
  }
}
