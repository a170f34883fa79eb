// The documents to pick from. Each keeps its own draft in the browser, so neither a reload nor a look at
// another example loses any work.

import { make, setup, words } from "./dom.js";

const DRAFT = "ppl.draft.";
const CHOSEN = "ppl.chosen";

/** A draft belongs to one version of a text, so it never hides a file that has changed on disk. */
function documentOf([title, fileName, original]) {
  let hash = 0;
  for (const letter of original) hash = (Math.imul(hash, 31) + letter.codePointAt(0)) | 0;
  return { key: `${DRAFT}${fileName}.${hash}`, title, fileName, original, text: original };
}

/** Undefined if storage is full or turned off. */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

const draftOf = (key) => withStorage((storage) => JSON.parse(storage.getItem(key)));

export class Shelf {
  /** `onSwitch` is called when `current`, or its text, is replaced. */
  constructor(select, onSwitch) {
    this.select = select;
    const [opened, examples] = [setup.opened.map(documentOf), setup.examples.map(documentOf)];
    const known = new Set([...opened, ...examples].map(({ key }) => key));
    const earlier = (withStorage(Object.keys) ?? [])
      .filter((key) => key.startsWith(DRAFT) && !known.has(key) && draftOf(key))
      .map((key) => {
        const { fileName, saved } = draftOf(key);
        return { key, title: `${fileName}, ${new Date(saved).toLocaleString()}`, fileName, original: "" };
      });
    this.documents = [...opened, ...examples, ...earlier];
    this.documents.forEach((item) => this.#load(item));
    for (const [label, items] of [[words.file, opened], [words.examples, examples], [words.earlier, earlier]]) {
      if (items.length) select.append(make("optgroup", { label }, ...items.map((item) => item.option)));
    }
    // A new tab, or a new version of the file, begins with the file.
    const choice = `${CHOSEN}.${opened[0]?.key ?? ""}`;
    const chosen = withStorage(() => sessionStorage.getItem(choice));
    select.selectedIndex = Math.max(0, this.documents.findIndex(({ key }) => key === chosen));
    select.addEventListener("change", () => {
      withStorage(() => sessionStorage.setItem(choice, this.current.key));
      onSwitch();
    });
    addEventListener("storage", ({ key }) => {
      const changed = this.documents.find((item) => item.key === key); // in another tab
      if (changed) this.#load(changed);
      if (changed === this.current) onSwitch();
    });
    addEventListener("beforeunload", (event) => {
      if (this.documents.some((item) => item.unsaved)) event.preventDefault();
    });
  }

  get current() {
    return this.documents[this.select.selectedIndex];
  }

  save(text) {
    const item = this.current;
    item.text = text;
    item.unsaved = text !== item.original;
    withStorage((storage) => {
      if (text === item.original) storage.removeItem(item.key);
      else storage.setItem(item.key, JSON.stringify({ text, fileName: item.fileName, saved: Date.now() }));
      item.unsaved = false;
    });
    this.#label(item);
  }

  #load(item) {
    item.text = draftOf(item.key)?.text ?? item.original;
    this.#label(item);
  }

  #label(item) {
    item.option ??= make("option");
    item.option.text = item.text === item.original ? item.title : `${item.title} (${words.edited})`;
  }
}
