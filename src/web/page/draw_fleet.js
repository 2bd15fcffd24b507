// Draws a fleet at one moment of its plans. Each agent has a colour and a number, and so has its goal.

import { between } from "./geometry.js";
import { bowPoints, bows, circle, colour, fill, lineOf, square, stroke, write } from "./pen.js";
import { readCell } from "./points.js";
import { cached } from "./scene.js";
import { state } from "./state.js";
import { traceMoves, walk } from "./trace.js";
import { centreOf, view } from "./viewport.js";

/** @import { Plans } from "./api.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Cell } from "./scene.js" */
/** @import { Jump } from "./trace.js" */
/** @typedef {{ cell: Cell, jump?: Jump }} Step */

const MOST_TRAILS = 30;
const NUMBERED_FROM = 6;

const journeysOf = cached((/** @type {Plans} */ fleet, scene) =>
  fleet.plans.map((plan, i) => {
    const start = plan.source ? readCell(scene, plan.source, String(scene.rules.coordinates)) : scene.agents[i].source;
    /** @type {Step[]} */
    const steps = [{ cell: start }];
    walk(scene, start, plan, (cell, _, jump) => steps.push({ cell, jump }));
    return { steps, trail: fleet.plans.length <= MOST_TRAILS ? traceMoves(scene, start, plan) : null };
  }),
);

/**
 * Hues a golden angle apart, dark enough for white figures.
 * @param {number} index @returns {string}
 */
function colourOf(index) {
  return `oklch(0.58 0.15 ${(250 + index * 137.5) % 360})`;
}

/** @param {Step[]} steps @param {number} time @returns {Point} */
function positionAt(steps, time) {
  const [{ cell }, next] = [steps[Math.min(Math.floor(time), steps.length - 1)], steps[Math.floor(time) + 1]];
  const share = time % 1;
  if (!next) return centreOf(cell);
  if (!next.jump) return between(centreOf(cell), centreOf(next.cell), share);
  if (next.jump.over) {
    const [[row, col], along] = share < 0.5 ? [cell, share] : [next.cell, share - 1];
    return centreOf([row + next.jump.over[0] * along, col + next.jump.over[1] * along]);
  }
  const [start, control, end] = bowPoints(cell, next.cell);
  return between(between(start, control, share), between(control, end, share), share);
}

/** @param {Pen} pen @param {number} time  in steps */
export function drawFleet(pen, time) {
  const { outcome, shown } = state;
  const fleet = outcome?.fleet?.body;
  const journeys = outcome && fleet?.solved ? journeysOf(fleet, outcome.scene) : [];
  const radius = Math.max(3.5, view.scale * 0.42);
  /** @param {number} index @param {Point} at @param {string} style */
  const number = (index, at, style) => radius >= NUMBERED_FROM && write(pen, String(index + 1), at, radius * 1.05, style);

  pen.globalAlpha = 0.35;
  for (const [i, { trail }] of journeys.entries()) {
    if (!trail) continue;
    stroke(pen, lineOf(trail), colourOf(i), Math.max(1, radius * 0.22));
    stroke(pen, bows(trail.jumps.filter(({ over }) => !over)), colourOf(i), 1.5);
  }
  pen.globalAlpha = 1;
  shown.agents.forEach(({ source, destination }, i) => {
    const goal = square(centreOf(destination), radius * 0.92);
    fill(pen, goal, colour("floor"));
    stroke(pen, goal, colourOf(i), Math.max(1, radius * 0.16));
    number(i, centreOf(destination), colourOf(i));
    fill(pen, circle(centreOf(source), radius * 0.35), colourOf(i));
  });
  shown.agents.forEach(({ source }, i) => {
    const at = journeys[i] && time > 0 ? positionAt(journeys[i].steps, time) : centreOf(source);
    stroke(pen, circle(at, radius), "#fff", 2);
    fill(pen, circle(at, radius), colourOf(i));
    number(i, at, "#fff");
  });
}
