// An answer with its worked solution, which is asked for only while it is open.

import { refresher } from "./api.js";
import { byId, make } from "./dom.js";
import { listProblems } from "./problems.js";

export class Cards {
  #byLabel = new Map();

  constructor(root, currentState) {
    this.root = root;
    this.currentState = currentState;
  }

  /** A card whose label stays is updated in place, so it keeps its focus and stays open. */
  show(answers) {
    const cards = new Map(answers.map(({ label }) => [label, this.#byLabel.get(label) ?? this.#card(label)]));
    const articles = [...cards.values()].map((card) => card.article);
    if (articles.length !== this.root.children.length || articles.some((a, i) => a !== this.root.children[i])) {
      this.root.replaceChildren(...articles);
    }
    this.#byLabel = cards;
    answers.forEach((answer) => cards.get(answer.label).update(answer));
  }

  #card(label) {
    const article = byId("card").content.firstElementChild.cloneNode(true);
    const [details, working] = [article.querySelector("details"), article.querySelector(".working")];
    if (label) article.querySelector(".badge").textContent = label;
    const explain = refresher(
      "solution",
      () => ({ ...this.currentState(), label: label || null }),
      ({ html, diagnostics }) => {
        if (html) working.innerHTML = html;
        else working.replaceChildren(listProblems(make("ul", { className: "problems" }), diagnostics));
      },
      working,
    );
    const refresh = () => (details.open ? explain() : working.replaceChildren());
    details.addEventListener("toggle", refresh);
    details.open = !label; // whoever clicks a name wants the working
    const update = ({ query, html }) => {
      article.querySelector("code").textContent = query;
      article.querySelector(".answer").innerHTML = html;
      refresh();
    };
    return { article, update };
  }
}
