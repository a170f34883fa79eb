// Diagnostics as a list.

import { make, words } from "./dom.js";

/** With `goTo`, a problem in the editor's text has a button that leads there. */
export function listProblems(list, diagnostics, goTo) {
  list.replaceChildren(...diagnostics.map((problem) => item(problem, goTo)));
  return list;
}

function item(problem, goTo) {
  const line = problem.line ? `${words.line} ${problem.line}` : "";
  const place =
    goTo && "start" in problem
      ? make("button", { className: "place", onclick: () => goTo(problem) }, line)
      : make("span", { className: "place" }, [problem.file, line].filter(Boolean).join(", "));
  const help = problem.help ? [make("div", { className: "help" }, problem.help)] : [];
  const severity = make("strong", {}, words[problem.severity]);
  return make("li", { className: problem.severity }, severity, " ", place, " ", problem.message, ...help);
}
