import { mountCalibration } from "./calibration.js";
import { mountCurves } from "./curves.js";
import { byId } from "./dom.js";
import { mountFigure } from "./figure.js";
import { mountHeader } from "./header.js";
import { mountHistory } from "./history.js";
import { mountImport } from "./importing.js";
import { Monitor } from "./monitor.js";
import { mountPrimitives } from "./primitives.js";
import { onState, openStage } from "./server.js";
import { mountTabs } from "./tabs.js";

const stage = openStage({ layers: 1, audio: 0 });
const monitor = new Monitor(stage);
const showModels = mountHeader(stage);
const showFigure = mountFigure(byId("figure"), byId("figure-note"), monitor);
const showChannels = mountCurves(stage, monitor);
const showPlayables = mountPrimitives(stage, monitor);
const showHistory = mountHistory(stage, monitor);
const showIntents = mountImport(monitor);
const showProfile = mountCalibration(monitor);
mountTabs(byId("tabs"), showHistory);

let modelId;
onState(stage, (ready, state) => {
  // A clip holds the parameters of the model that it was made for.
  if (ready.model.id !== modelId) monitor.goLive();
  modelId = ready.model.id;
  showModels(ready, state);
  showFigure(ready, state);
  showChannels(state);
  showPlayables(state);
  showHistory();
  showIntents(state);
  showProfile(ready, state);
});
