// A text area with line numbers, and bands behind the lines that are lit or faulty.

import { make } from "./common.js";

const LINE = 22; // pixels, as in classroom.css

export class Editor {
  #marks = { lit: [], faults: [] };

  constructor(root, onEdit) {
    const parts = ["textarea", ".paper", ".bands", ".numbers"].map((selector) => root.querySelector(selector));
    [this.area, this.paper, this.bands, this.numbers] = parts;
    this.area.onscroll = () => (this.paper.style.transform = `translateY(${-this.area.scrollTop}px)`);
    this.area.oninput = () => {
      this.#changed();
      onEdit();
    };
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.area.scrollTo(0, 0);
    this.#changed();
  }

  // The last of the lines is brought into view.
  light(lines) {
    this.#draw({ lit: [...new Set(lines)].map((line) => ({ line, severity: "lit" })) });
    if (lines.length) this.#reveal(lines.at(-1));
  }

  fault(faults) {
    this.#draw({ faults });
  }

  goTo(line) {
    const start = this.text.split("\n", line - 1).reduce((length, each) => length + each.length + 1, 0);
    this.area.setSelectionRange(start, start);
    this.area.focus();
    this.#reveal(line);
  }

  #reveal(line) {
    this.area.scrollTo(0, (line - 0.5) * LINE - this.area.clientHeight / 2);
  }

  #changed() {
    this.numbers.textContent = this.text.split("\n").map((_, index) => index + 1).join("\n");
    this.#draw({ lit: [], faults: [] });
  }

  #draw(marks) {
    const { lit, faults } = Object.assign(this.#marks, marks);
    this.bands.replaceChildren(...[...lit, ...faults].filter(({ line }) => line).map(({ line, severity }) => {
      const band = make("div", { className: severity });
      band.style.top = `${(line - 1) * LINE}px`;
      return band;
    }));
  }
}
