// Colours for one line of a model. They are a guess from the line alone; the server is the judge.

import { make, setup } from "./dom.js";

const anyOf = (list) => `(?:${list.split(" ").join("|")})`;
const OPENERS = anyOf(
  "var let def prior cpt joint factor for edges import data naive_bayes learn decision utility observe query",
);
const JOINERS = anyOf(
  "and or not in given else from smoothing smooth_prior ignore gaussian words variance noisy_or leak " +
    "uniform weights using order expect",
);
const FUNCTIONS = anyOf(["do", "likelihood", ...setup.questions].join(" "));
const LETTER = String.raw`[\p{L}\p{N}_]`;

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>#.*|(?<!\S)//.*)`,
    String.raw`(?<string>"(?:\\.|[^"\\])*"?|“[^”]*”?)`,
    String.raw`(?<keyword>(?:(?<=(?:^|[;{])\s{0,40})${OPENERS}|${JOINERS})(?!${LETTER})|¬)`,
    String.raw`(?<call>${FUNCTIONS}(?=\s*\())`,
    String.raw`(?<figure>(?:\d*\.)?\d+(?:e[-+]?\d+)?%?)`,
    `${LETTER}+`,
  ].join("|"),
  "giu",
);

/** `marks` are ranges to underline, counted from the start of the line. */
export function highlight(line, marks) {
  const ranges = [...marks];
  for (const token of line.matchAll(TOKEN)) {
    const kind = Object.keys(token.groups).find((name) => token.groups[name] !== undefined);
    if (kind) ranges.push({ start: token.index, end: token.index + token[0].length, kind });
  }
  const text = `${line} `; // something to underline where a line ends too soon
  const edges = ranges.flatMap(({ start, end }) => [start, end]).filter((at) => at > 0 && at < text.length);
  const cuts = [...new Set([0, text.length, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const kinds = ranges.filter((range) => range.start < end && end <= range.end).map((range) => range.kind);
    return make("span", { className: kinds.join(" ") }, text.slice(cuts[index], end));
  });
}
