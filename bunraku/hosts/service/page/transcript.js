import { element } from "./dom.js";
import { phrase } from "./language.js";

const KEPT_SENTENCES = 100;

/** Small labels for a `motion` message: its intent, any emotion, and its gestures. */
export function motionTags({ intent: { intent, emotion }, primitives }) {
  const tag = (kind, content) => element("span", { className: `tag ${kind}` }, content);
  const gestures = new Set(primitives.filter((name) => name !== "speaking" && name !== intent));
  return element(
    "span",
    { className: "tags" },
    tag("intent", intent),
    ...(emotion === "neutral" ? [] : [tag("emotion", emotion)]),
    ...Array.from(gestures, (name) => tag("", name)),
  );
}

/** Adds to `list` each sentence that the stage speaks, whoever asked for it. */
export function mountTranscript(list, stage) {
  let speaking;

  function settle() {
    speaking?.item.classList.remove("speaking");
    speaking = undefined;
  }

  stage.on("motion", (motion) => {
    settle();
    const text = element("p", {}, motion.text || phrase("noText"));
    const item = element("li", { className: "speaking" }, text, motionTags(motion));
    speaking = { item, utteranceId: motion.utteranceId };
    list.append(item);
    if (list.children.length > KEPT_SENTENCES) list.firstChild.remove();
    list.scrollTop = list.scrollHeight;
  });
  stage.on("finished", ({ utteranceId, reason }) => {
    if (utteranceId !== speaking?.utteranceId) return;
    if (reason !== "done") {
      speaking.item.lastChild.append(element("span", { className: "tag bad" }, phrase(reason)));
    }
    settle();
  });
  stage.on("disconnected", settle);
}
