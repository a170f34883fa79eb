// Requests to the server. Every reply has `diagnostics`.

import { words } from "./dom.js";

async function post(name, state) {
  try {
    const response = await fetch(`/api/${name}?lang=${document.documentElement.lang}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(state),
    });
    if (response.status === 500) return failure(words.fault);
    return await response.json();
  } catch {
    return failure(words.offline);
  }
}

const failure = (message) => ({ diagnostics: [{ severity: "error", message }] });

/**
 * A function that asks about the page's present state and shows the reply. Only one request is under way
 * at a time, and a reply about a state that the page has left is never shown.
 */
export function refresher(name, currentState, show, busyElement) {
  let busy = false;
  return async () => {
    if (busy) return;
    busyElement.ariaBusy = busy = true;
    let state, reply;
    do {
      state = currentState();
      reply = await post(name, state);
    } while (JSON.stringify(state) !== JSON.stringify(currentState()));
    busyElement.ariaBusy = busy = false;
    show(reply);
  };
}
