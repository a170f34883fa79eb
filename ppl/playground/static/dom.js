// Small things that every part of the page needs.

export const setup = JSON.parse(document.getElementById("setup").textContent);
export const words = setup.words;

export const byId = (id) => document.getElementById(id);

/** Strings among `children` become text, never markup. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
