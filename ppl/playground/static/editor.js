// A plain textarea over a coloured copy of its visible lines. Undo, selection, input methods and screen
// readers therefore work as they do anywhere, and a long model costs no more to paint than a short one.

import { highlight } from "./highlight.js";

const LONGEST_COLOURED = 2000; // characters of a line

export class Editor {
  #lines = [];
  #marks = [];

  constructor(root, onEdit) {
    this.input = root.querySelector("textarea");
    this.colours = root.querySelector(".colours");
    this.numbers = root.querySelector(".numbers");
    this.input.addEventListener("input", () => {
      this.#changed();
      onEdit();
    });
    this.input.addEventListener("scroll", () => this.#paint());
    this.input.addEventListener("keydown", (event) => this.#keepIndent(event));
    new ResizeObserver(() => this.#paint()).observe(this.input);
  }

  get text() {
    return this.input.value;
  }

  set text(text) {
    this.input.value = text;
    this.input.setSelectionRange(0, 0);
    this.input.scrollTo(0, 0);
    this.#changed();
  }

  underline(diagnostics) {
    this.#marks = diagnostics
      .filter((problem) => "start" in problem)
      .map(({ start, end, severity }) => ({ start, end: Math.max(end, start + 1), kind: `mark ${severity}` }));
    this.#paint();
  }

  goTo({ start, line }) {
    this.input.setSelectionRange(start, start);
    this.input.focus();
    this.input.scrollTop = line * this.#lineHeight - this.input.clientHeight / 2;
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.input).lineHeight);
  }

  #changed() {
    this.#lines = [];
    let start = 0;
    for (const text of this.text.split("\n")) {
      this.#lines.push({ text, start });
      start += text.length + 1;
    }
    this.numbers.style.width = `${Math.max(2, String(this.#lines.length).length)}ch`;
    this.underline([]);
  }

  #paint() {
    const { scrollTop, scrollLeft, clientHeight } = this.input;
    const height = this.#lineHeight;
    const first = Math.max(0, Math.floor(scrollTop / height) - 1);
    const visible = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 3);
    this.colours.replaceChildren();
    for (const { text, start } of visible) {
      const marks = this.#marks
        .map((mark) => ({ ...mark, start: mark.start - start, end: mark.end - start }))
        .filter((mark) => mark.end > 0 && mark.start <= text.length);
      this.colours.append(...(text.length > LONGEST_COLOURED ? [text] : highlight(text, marks)), "\n");
    }
    this.numbers.textContent = visible.map((_line, index) => first + index + 1).join("\n");
    const offset = first * height - scrollTop;
    this.colours.style.translate = `${-scrollLeft}px ${offset}px`;
    this.numbers.style.translate = `0 ${offset}px`;
  }

  // Tab is left alone, so that the keyboard can always leave the editor.
  #keepIndent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const before = this.text.slice(0, this.input.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const indent = line.match(/^[ \t]*/)[0] + (line.trimEnd().endsWith("{") ? "  " : "");
    // execCommand is the only way to insert text that Undo knows about.
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }
}
