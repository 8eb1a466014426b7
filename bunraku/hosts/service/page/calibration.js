import { slider } from "./controls.js";
import { byId, element, setOptions } from "./dom.js";
import { label, phrase, words } from "./language.js";
import { notify, reporting } from "./notices.js";
import { call } from "./server.js";

/**
 * Runs the panel that edits the model's profile, previews it unsaved, and saves it.
 * @returns {(ready: object, state: object) => Promise<void>} Takes up the stage's profile.
 */
export function mountCalibration(monitor) {
  const json = byId("profile-json");
  let profile, saved, modelId;
  let channels = [];

  const written = () => JSON.stringify(profile, null, 2);

  const preview = reporting(async () => {
    if (!json.reportValidity()) return;
    const name = byId("trial").value;
    const message = name ? { type: "play", name } : { type: "say", text: words("sampleGreet") };
    const request = call("POST", "/api/preview", { message, profile });
    await monitor.show("preview", name || message.text, request);
  });

  function take(answer) {
    profile = answer.profile;
    saved = written();
    byId("profile-path").textContent = answer.path;
    const notes = (answer.notes ?? []).map((note) => element("p", { className: "hint" }, note));
    byId("profile-notes").replaceChildren(...notes);
    layOut();
    edit({});
  }

  function edit(changes) {
    Object.assign(profile, changes);
    json.value = written();
    json.setCustomValidity("");
    markUnsaved();
  }

  function markUnsaved() {
    byId("unsaved").hidden = byId("revert").disabled = json.value === saved;
  }

  function layOut() {
    const overall = (name, max, usual) => {
      const range = { name, min: 0, max, step: 0.01, value: Number(profile[name] ?? usual) };
      return slider(phrase(name), range, (value) => edit({ [name]: value }));
    };
    byId("overall").replaceChildren(
      overall("intensityScale", 2, 1),
      overall("preferredIdleEnergy", 1, 0.18),
    );
    byId("strengths").replaceChildren(...channels.map(channelRow));
    label(byId("channels-hint"), channels.length ? "channelsHint" : "puppetHasNoChannels");
  }

  function channelRow({ name }) {
    const range = {
      name,
      min: -2,
      max: 2,
      step: 0.05,
      value: Number(profile.strength?.[name] ?? 1),
    };
    const setStrength = (value) => edit({ strength: { ...profile.strength, [name]: value } });
    const ids = element("input", {
      type: "text",
      value: [profile.poseParameterMap?.[name] ?? []].flat().join(", "),
      spellcheck: false,
      "aria-label": `${name}: ${words("parameters")}`,
    });
    ids.oninput = () => {
      const listed = ids.value
        .split(/[,，]/)
        .map((id) => id.trim())
        .filter(Boolean);
      edit({ poseParameterMap: { ...profile.poseParameterMap, [name]: listed } });
    };
    return element("div", { className: "channel" }, slider(name, range, setStrength), ids);
  }

  json.oninput = () => {
    try {
      const parsed = JSON.parse(json.value);
      if (parsed?.constructor !== Object) throw new TypeError(words("notAnObject"));
      profile = parsed;
      json.setCustomValidity("");
      layOut();
    } catch (error) {
      json.setCustomValidity(error.message);
    }
    markUnsaved();
  };
  json.oninvalid = () => (json.closest("details").open = true);
  for (const id of ["overall", "strengths", "trial"]) byId(id).onchange = preview;
  byId("try").onclick = preview;
  byId("revert").onclick = reporting(async () => take(await call("GET", "/api/profile")));
  byId("save").onclick = reporting(async () => {
    if (!json.reportValidity()) return;
    take(await call("PUT", "/api/profile", { profile }));
    notify("good", phrase("saved"));
    monitor.goLive();
  });

  return reporting(async ({ model }, state) => {
    setOptions(byId("trial"), ["", ...state.primitives.map(({ name }) => name)]);
    label(byId("trial").firstChild, "aSentence");
    const answer = await call("GET", "/api/profile");
    const current = JSON.stringify(answer.profile, null, 2);
    // A reconnection must not cost unsaved work, nor a save's own `ready` the notes on it.
    if (model.id === modelId && (json.value !== saved || current === saved)) return;
    modelId = model.id;
    channels = model.url ? state.channels : [];
    take(answer);
  });
}
