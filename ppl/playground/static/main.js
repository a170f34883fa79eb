// The state of the page, and what each action does to it.

import { refresher } from "./api.js";
import { Cards } from "./cards.js";
import { byId, download, make, words } from "./dom.js";
import { Editor } from "./editor.js";
import { Picture } from "./picture.js";
import { listProblems } from "./problems.js";
import { Shelf } from "./shelf.js";

const TYPING_PAUSE = 300; // milliseconds

let model = { text: "", variables: [] }; // the last text that compiled
let evidence = new Map();
let target = null;
let shownTarget = null;
let typing;

const editor = new Editor(byId("editor"), edited);
const shelf = new Shelf(byId("documents"), open);
const picture = new Picture(byId("picture"), pick);

const state = () => ({ text: model.text, evidence: [...evidence], target });
const cards = new Cards(byId("cards"), () => ({ text: model.text }));
const targetCard = new Cards(byId("target"), state);
const refreshAnswers = refresher("answers", () => ({ text: editor.text }), showAnswers, byId("answers"));
const refreshPicture = refresher("picture", state, showPicture, byId("network"));

function open() {
  editor.text = shelf.current.text;
  [model, evidence, target] = [{ text: "", variables: [] }, new Map(), null];
  picture.reset();
  cards.show([]);
  targetCard.show([]);
  showDraft();
  refreshAnswers();
}

function edited() {
  shelf.save(editor.text);
  showDraft();
  clearTimeout(typing);
  typing = setTimeout(refreshAnswers, TYPING_PAUSE);
}

function showDraft() {
  byId("restore").hidden = editor.text === shelf.current.original;
  if (shelf.current.unsaved) byId("notice").textContent = words.unsaved;
}

function showAnswers({ diagnostics, variables, cards: answers }) {
  editor.underline(diagnostics);
  listProblems(byId("problems"), diagnostics, (problem) => editor.goTo(problem));
  // Numbers from an older text must not pass for this one's.
  byId("results").classList.toggle("stale", !variables);
  for (const part of document.querySelectorAll(".live")) part.inert = !variables;
  if (!variables) return;
  model = { text: editor.text, variables };
  cards.show(answers);
  offer(byId("variable"), variables.map(([name]) => name));
  offerStates();
  refreshPicture();
}

function showPicture(reply) {
  if (reply.evidence) evidence = new Map(reply.evidence);
  picture.show(reply.svg ?? "", model.variables, evidence);
  targetCard.show(reply.card ? [reply.card] : []);
  if (target !== shownTarget) byId("target").querySelector(".answer")?.scrollIntoView({ block: "nearest" });
  shownTarget = target;
  listProblems(byId("picture-problems"), reply.diagnostics);
  byId("chips").replaceChildren(...[...evidence].map(chip));
  byId("clear").hidden = !evidence.size;
  byId("hint").hidden = evidence.size > 0;
  byId("save-picture").disabled = !reply.svg;
}

function chip([name, value]) {
  const onclick = () => {
    byId("variable").focus({ preventScroll: true }); // the chip is about to go
    pick(name, value);
  };
  return make("button", { className: "chip", title: words.remove, onclick }, `${name} = ${value}`);
}

/** A second click on the same state, or on the same name, takes it back. */
function pick(name, value) {
  if (value === undefined) target = target === name ? null : name;
  else if (evidence.get(name) === value) evidence.delete(name);
  else evidence.set(name, value);
  refreshPicture();
}

function offer(select, names) {
  const chosen = select.value;
  select.replaceChildren();
  for (const name of names) select.append(new Option(name, name, false, name === chosen));
}

function offerStates() {
  offer(byId("state"), model.variables[byId("variable").selectedIndex]?.[1] ?? []);
}

const actions = {
  download: () => download(shelf.current.fileName, "application/octet-stream", editor.text),
  "save-picture": () => download(shelf.current.fileName.replace(/ppl$/, "svg"), "image/svg+xml", picture.source),
  "zoom-in": () => picture.zoom(1.25),
  "zoom-out": () => picture.zoom(0.8),
  "zoom-fit": () => picture.zoom(),
  widen: () => (byId("widen").ariaPressed = document.body.classList.toggle("wide")),
  restore() {
    if (!confirm(words.restore)) return;
    shelf.save(shelf.current.original);
    open();
  },
  clear() {
    evidence.clear();
    refreshPicture();
  },
  ask() {
    target = byId("variable").value;
    refreshPicture();
  },
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

byId("variable").addEventListener("change", offerStates);
byId("chooser").addEventListener("submit", (event) => {
  event.preventDefault();
  evidence.set(byId("variable").value, byId("state").value);
  refreshPicture();
});
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  actions.download();
});

open();
