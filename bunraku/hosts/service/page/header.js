import { byId, element, setOptions } from "./dom.js";
import { label, switchLanguage, translate } from "./language.js";
import { notify } from "./notices.js";
import { address } from "./server.js";

/**
 * Builds the bar that the stage and the workbench share, and shows the stage's errors.
 * @returns {(ready: object, state: object) => void} Brings the choice of models up to date.
 */
export function mountHeader(stage) {
  const link = (path, key) => {
    const current = location.pathname === path ? "page" : "false";
    return label(element("a", { href: address(path), "aria-current": current }), key);
  };
  const status = label(element("span", { id: "status", role: "status" }), "connecting");
  const models = element("select", { id: "models", hidden: true, "data-aria-label": "model" });
  const language = element("button", { id: "language", onclick: switchLanguage });
  byId("header").append(
    element("span", { className: "brand" }, element("img", { src: "/static/icon.svg", alt: "" }), "Bunraku"),
    element("nav", {}, link("/", "stage"), link("/workbench", "workbench")),
    element("div", { className: "tools" }, status, models, label(language, "otherLanguage")),
  );
  translate();

  models.onchange = () => {
    stage.send({ type: "model", path: models.value });
    // The choice shows once the stage has taken it up.
    models.value = stage.ready?.model.id;
  };
  stage.on("ready", () => label(status, "connected"));
  stage.on("disconnected", () => label(status, "reconnecting"));
  stage.on("error", ({ message }) => notify("bad", message));
  return ({ model }, state) => {
    setOptions(models, [...new Set([...state.models, model.id])], model.id);
    models.hidden = models.length < 2;
  };
}
