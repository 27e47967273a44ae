// The screens around the matches: text, questions, a table and buttons, all given by the server.

import { element } from "dom";

export class Sheet {
  // `unsaved` holds, by question, the answers to this screen that the server has not confirmed.
  constructor(screen, link, unsaved = new Map()) {
    Object.assign(this, { id: screen.id, link, unsaved, status: element("span.quiet", { role: "status" }) });
    const rows = screen.table.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
    const [main, aside] = [false, true].map((aside) => screen.buttons.filter((button) => button.aside === aside));
    this.node = element(
      "div.sheet",
      {},
      element("h1", {}, screen.title),
      element("p.text", {}, screen.text),
      ...screen.questions.map((question) => this.#question(question, unsaved.get(question.id) ?? screen.answers[question.id])),
      element("div.buttons", {}, ...main.map(this.#button, this), this.status, ...aside.map(this.#button, this)),
      ...(rows.length ? [element("p"), element("table", {}, ...rows)] : []),
    );
    for (const [question, value] of unsaved) this.#answer(question, value);
  }

  receive({ type, question, value }) {
    if (type !== "saved" || this.unsaved.get(question) !== value) return;
    this.unsaved.delete(question);
    if (!this.unsaved.size) this.status.textContent = "Saved";
  }

  close() {}

  #answer(question, value) {
    this.unsaved.set(question, value);
    this.status.textContent = "Saving…";
    this.link.send({ type: "answer", screen: this.id, question, value });
  }

  #button(button, place) {
    const onclick = () => {
      for (const [question, value] of this.unsaved) this.#answer(question, value);
      this.link.press(this.id, button);
    };
    return element(button.aside ? "button.aside" : place ? "button" : "button.primary", { onclick }, button.label);
  }

  #question({ id, text, choices, ends, longest }, answer) {
    const option = (choice) => {
      const onchange = () => this.#answer(id, choice);
      return element("label", {}, element("input", { type: "radio", name: id, checked: choice === answer, onchange }), choice);
    };
    const [low, high] = ends.map((end) => element("span.quiet", {}, end));
    const oninput = ({ target }) => this.#answer(id, target.value.toWellFormed());
    const field = choices.length
      ? element("div.choices", {}, low ?? "", ...choices.map(option), high ?? "")
      : element("textarea", { name: id, rows: 2, maxLength: longest, value: answer ?? "", ariaLabel: text, oninput });
    return element("fieldset", {}, element("legend", {}, text), field);
  }
}
