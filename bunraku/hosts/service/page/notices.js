import { byId, element } from "./dom.js";

const SHOWN_MS = 7000;
let timer;

/** Shows a passing message. `tone` is "good" or "bad". */
export function notify(tone, ...content) {
  byId("notices").replaceChildren(element("p", { className: `notice ${tone}` }, ...content));
  clearTimeout(timer);
  timer = setTimeout(() => byId("notices").replaceChildren(), SHOWN_MS);
}

/** Wraps an asynchronous action, so that the user is told if it fails. */
export function reporting(action) {
  return (...args) => action(...args).catch((error) => notify("bad", error.message));
}
