// Draws a fleet at one moment of its plans. Each agent has a colour and a number, and so has its goal.

import { between } from "./geometry.js";
import { bowPoints, bows, circle, colour, fill, lineOf, square, stroke, write } from "./pen.js";
import { cached } from "./scene.js";
import { state } from "./state.js";
import { journeyOf, traceMoves } from "./trace.js";
import { agentRadius, centreOf } from "./viewport.js";

/** @import { Plans } from "./api.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Cell } from "./scene.js" */
/** @import { Progress } from "./shift.js" */
/** @import { Step } from "./trace.js" */

const MOST_TRAILS = 30;
const NUMBERED_FROM = 6;

const journeysOf = cached((/** @type {Plans} */ fleet, scene) =>
  fleet.plans.map((plan, i) => {
    const steps = journeyOf(scene, scene.agents[i].source, plan);
    return { steps, trail: fleet.plans.length <= MOST_TRAILS ? traceMoves(scene, steps[0].cell, plan) : null };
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

/** @param {Pen} pen @param {number} index @param {Point} at @param {string} style */
function drawNumber(pen, index, at, style) {
  if (agentRadius() >= NUMBERED_FROM) write(pen, String(index + 1), at, agentRadius() * 1.05, style);
}

/** @param {Pen} pen @param {number} index @param {Cell} cell */
function drawGoal(pen, index, cell) {
  const goal = square(centreOf(cell), agentRadius() * 0.92);
  fill(pen, goal, colour("floor"));
  stroke(pen, goal, colourOf(index), Math.max(1, agentRadius() * 0.16));
  drawNumber(pen, index, centreOf(cell), colourOf(index));
}

/** @param {Pen} pen @param {number} index @param {Point} at */
function drawAgent(pen, index, at) {
  stroke(pen, circle(at, agentRadius()), "#fff", 2);
  fill(pen, circle(at, agentRadius()), colourOf(index));
  drawNumber(pen, index, at, "#fff");
}

/**
 * Agents that are at fault have a ring.
 * @param {Pen} pen
 * @param {number} time  in steps
 */
export function drawPlans(pen, time) {
  const { outcome, shown } = state;
  const fleet = outcome?.fleet?.body;
  const journeys = outcome && fleet?.solved ? journeysOf(fleet, outcome.scene) : [];
  const radius = agentRadius();

  pen.globalAlpha = 0.35;
  for (const [i, { trail }] of journeys.entries()) {
    if (!trail) continue;
    stroke(pen, lineOf(trail), colourOf(i), Math.max(1, radius * 0.22));
    stroke(pen, bows(trail.jumps.filter(({ over }) => !over)), colourOf(i), 1.5);
  }
  pen.globalAlpha = 1;
  shown.agents.forEach(({ source, destination }, i) => {
    drawGoal(pen, i, destination);
    fill(pen, circle(centreOf(source), radius * 0.35), colourOf(i));
  });
  shown.agents.forEach(({ source }, i) => {
    drawAgent(pen, i, journeys[i] && time > 0 ? positionAt(journeys[i].steps, time) : centreOf(source));
  });
  for (const { agent_index } of (!state.solving && fleet && !fleet.solved && fleet.faults) || []) {
    stroke(pen, circle(centreOf(shown.agents[agent_index].source), radius + 4), colour("route"), 3);
  }
}

/**
 * The stations, and each agent with its next goal.
 * @param {Pen} pen
 * @param {Progress["agents"]} agents
 * @param {Step[][]} journeys  none while the first steps are being planned
 * @param {number} time  in steps of the journeys
 */
export function drawShift(pen, agents, journeys, time) {
  for (const { source, destination } of state.shown.agents) {
    for (const station of [source, destination]) stroke(pen, square(centreOf(station), agentRadius() * 0.6), colour("muted"), 1);
  }
  agents.forEach(({ goals }, i) => goals.length > 0 && drawGoal(pen, i, goals[0]));
  agents.forEach(({ source }, i) => drawAgent(pen, i, journeys[i] ? positionAt(journeys[i], time) : centreOf(source)));
}
