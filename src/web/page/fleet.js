// Plays a fleet's plans, on a canvas of its own so that the maze is not drawn again for each frame.

import { byId, onClick, oncePerFrame, setText } from "./dom.js";
import { drawFleet } from "./draw_fleet.js";
import { freshPen } from "./pen.js";
import { withMoreAgents } from "./placement.js";
import { commit, on, state } from "./state.js";

const AGENTS_AT_A_TIME = 10;
/** A long plan is played faster. */
const STEPS_PER_SECOND = 4;
const LONGEST_SECONDS = 25;
/** How long the last step stays on show before the plans start again. */
const REST_SECONDS = 1.5;

const layer = byId("agents", HTMLCanvasElement);
const slider = byId("step", HTMLInputElement);

let playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
/** In steps. */
let time = 0;
let lastFrame = 0;

/** @returns {number} */
function makespan() {
  const fleet = state.outcome?.fleet?.body;
  return fleet?.solved ? fleet.makespan : 0;
}

function advance() {
  const [now, steps] = [performance.now(), makespan()];
  const speed = Math.max(STEPS_PER_SECOND, steps / LONGEST_SECONDS);
  time += (Math.min(now - lastFrame, 100) / 1000) * speed;
  if (time > steps + REST_SECONDS * speed) time = 0;
  lastFrame = now;
}

const redraw = oncePerFrame(() => {
  if (layer.hidden) return;
  const moving = playing && !state.solving && makespan() > 0;
  if (moving) advance();
  const step = Math.min(Math.floor(time), makespan());
  Object.assign(slider, { max: makespan(), value: step });
  setText("step-text", `${step} / ${makespan()}`);
  setText("play", playing ? "Pause" : "Play");
  drawFleet(freshPen(layer), time);
  if (moving) redraw();
});

/** @param {boolean} play @param {number} from */
function setPlaying(play, from) {
  [playing, time] = [play, from];
  redraw();
}

export function startFleet() {
  onClick("add-agents", () => commit(withMoreAgents(state.scene, AGENTS_AT_A_TIME)));
  onClick("remove-agents", () => commit({ ...state.scene, agents: [] }));
  onClick("play", () => setPlaying(!playing, Math.round(time)));
  slider.addEventListener("input", () => setPlaying(false, slider.valueAsNumber));
  on("picture", redraw);
  on("scene", () => {
    time = 0;
    layer.hidden = state.scene.agents.length === 0;
    setText("add-agents", layer.hidden ? "Add a fleet" : "More agents");
  });
  // Not in the middle of a stroke, as the board would move.
  on("history", () => ["player", "fleet-rules"].forEach((id) => (byId(id, HTMLElement).hidden = layer.hidden)));
}
