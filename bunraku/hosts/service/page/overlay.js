import { playSound } from "./bunraku.js";
import { byId } from "./dom.js";
import { mountFigure } from "./figure.js";
import { translate } from "./language.js";
import { onState, openStage, query } from "./server.js";
import { mountSubtitles } from "./subtitles.js";

const sound = query.get("sound") === "1";
const stage = openStage(sound ? {} : { audio: 0 });

translate();
onState(stage, mountFigure(byId("figure"), byId("figure-note"), stage));
if (sound) playSound(stage);
if (query.get("subtitles") === "1") mountSubtitles(byId("subtitle"), stage);
