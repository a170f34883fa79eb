// The server's SVG, made to answer the pointer and the keyboard.

const SMALLEST_AT_FIRST = 0.7; // below this the text can't be read, so the picture scrolls
const LARGEST_FIT = 1.25;
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

export class Picture {
  source = "";
  #variables = [];
  #stop = "0"; // the one item that Tab reaches: "node" or "node:state"
  #zoom = null; // null until the user chooses; "fit", or a scale

  /** `onPick` gets a variable's name and a state, or no state for a click on the name. */
  constructor(root, onPick) {
    this.root = root;
    this.onPick = onPick;
    root.addEventListener("click", ({ target }) => this.#pick(target));
    root.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.#scale()).observe(root.parentElement);
  }

  get #svg() {
    return this.root.querySelector("svg");
  }

  get #items() {
    return [...this.root.querySelectorAll("[data-item]")];
  }

  show(source, variables, evidence) {
    const [before, lines] = [this.source.split("\n"), source.split("\n")];
    const alike = source && variables === this.#variables && lines.length === before.length && lines[0] === before[0];
    const focused = this.root.contains(document.activeElement);
    [this.source, this.#variables] = [source, variables];
    const nodes = alike ? this.#replaceChanged(before, lines) : this.#replaceAll(before.length === 1);
    for (const node of nodes) this.#enliven(node, evidence);
    const stop = this.root.querySelector(`[data-item="${this.#stop}"]`) ?? this.root.querySelector("[data-item]");
    if (stop) this.#makeStop(stop);
    if (focused) stop?.focus({ preventScroll: true });
  }

  /** Each child of the SVG is one line of its source. Gives the new children. */
  #replaceChanged(before, lines) {
    const children = [...this.#svg.children];
    const changed = [...children.keys()].filter((index) => lines[index + 1] !== before[index + 1]);
    const holder = this.#svg.cloneNode();
    holder.innerHTML = changed.map((index) => lines[index + 1]).join("");
    const fresh = [...holder.children];
    fresh.forEach((node, place) => children[changed[place]].replaceWith(node));
    return fresh;
  }

  #replaceAll(first) {
    const { scrollLeft, scrollTop, offsetWidth } = this.root;
    this.root.innerHTML = this.source;
    if (!this.source) return [];
    this.#svg.setAttribute("role", "group");
    this.#scale(offsetWidth); // measured beforehand, or the browser would lay the new picture out twice
    this.root.scrollTo(first ? this.#topNodeInView() : scrollLeft, scrollTop);
    return [...this.#svg.children];
  }

  #enliven(node, evidence) {
    if (!node.matches(".chance, .decision")) return;
    const [name, states] = this.#variables[node.dataset.node];
    describe(node.querySelector(".name"), node.dataset.node, name);
    for (const row of node.querySelectorAll(".state")) {
      describe(row, `${node.dataset.node}:${row.dataset.state}`, `${name} = ${row.firstChild.textContent}`);
      row.setAttribute("aria-pressed", evidence.get(name) === states[row.dataset.state]);
    }
  }

  reset() {
    [this.#zoom, this.#stop] = [null, "0"];
    this.show("");
  }

  /** By a factor or, with none, to show the whole width. */
  zoom(factor) {
    if (!this.#svg) return;
    const scale = this.#svg.clientWidth / this.#svg.viewBox.baseVal.width;
    this.#zoom = factor ? Math.min(scale * factor, 3) : "fit";
    this.#scale();
  }

  /** The top left corner of a large network is often empty. */
  #topNodeInView() {
    const boxes = [...this.root.querySelectorAll(".node")].map((node) => node.getBoundingClientRect());
    const [top] = boxes.sort((a, b) => a.top - b.top);
    return top ? top.right - this.#svg.getBoundingClientRect().left - this.root.clientWidth * 0.6 : 0;
  }

  #scale(room = this.root.offsetWidth) {
    if (!this.#svg) return;
    const { width, height } = this.#svg.viewBox.baseVal;
    const fit = Math.min(LARGEST_FIT, (room - 40) / width);
    const tall = (0.5 * innerHeight) / height; // leave room for the answers
    const automatic = Math.max(SMALLEST_AT_FIRST, Math.min(fit, Math.max(1, tall)));
    this.#svg.style.width = `${width * (this.#zoom === "fit" ? fit : (this.#zoom ?? automatic))}px`;
  }

  #pick(target) {
    const item = target.closest("[data-item]");
    if (!item) return;
    this.#moveTo(item);
    const [node, state] = item.dataset.item.split(":");
    const [name, states] = this.#variables[node];
    this.onPick(name, states[state]);
  }

  #key(event) {
    if (event.key === "Enter" || event.key === " ") {
      this.#pick(event.target);
    } else if (event.key in STEPS) {
      // Up and down go through the states; left and right go from name to name.
      const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
      const items = this.#items.filter((item) => !sideways || item === event.target || item.matches(".name"));
      this.#moveTo(items.at((items.indexOf(event.target) + STEPS[event.key]) % items.length));
    } else {
      return;
    }
    event.preventDefault();
  }

  #moveTo(item) {
    this.#makeStop(item);
    item.focus();
  }

  #makeStop(item) {
    this.root.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    this.#stop = item.dataset.item;
    item.setAttribute("tabindex", 0);
  }
}

function describe(element, item, label) {
  element.dataset.item = item;
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", -1);
  element.setAttribute("aria-label", label);
}
