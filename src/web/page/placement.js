// Finds places for ends, agents and gates where the user has named none.

import { FLOOR, WALL, cellOf, contains, costAt, indexOf, setCost } from "./scene.js";
import { DOWN, LEFT, RIGHT, SIDES, UP, hasFence, step } from "./sides.js";

/** @import { Agent, Cell, Scene } from "./scene.js" */

/**
 * The indices of the most cells that hang together, in reading order.
 * @param {Scene} scene
 * @returns {Int32Array}
 */
function largestRegion(scene) {
  /** @type {Map<number, Cell>} */
  const linked = new Map();
  for (const { from, to, one_way } of scene.links) {
    if (!one_way) linked.set(indexOf(scene, from), to).set(indexOf(scene, to), from);
  }
  const [seen, queue] = [new Uint8Array(scene.costs.length), new Int32Array(scene.costs.length)];
  let [head, tail, largest] = [0, 0, queue.subarray(0, 0)];
  const visit = (/** @type {number} */ index) => {
    if (!seen[index] && scene.costs[index] !== WALL) queue[tail++] = index;
    seen[index] = 1;
  };
  for (let seed = 0; seed < seen.length; seed++) {
    const first = tail;
    for (visit(seed); head < tail; head++) {
      const cell = cellOf(scene, queue[head]);
      for (const side of SIDES) {
        const next = step(cell, side);
        if (contains(scene, next) && !hasFence(scene, cell, side)) visit(indexOf(scene, next));
      }
      const far = linked.get(queue[head]);
      if (far) visit(indexOf(scene, far));
    }
    if (tail - first > largest.length) largest = queue.subarray(first, tail);
  }
  return largest.sort();
}

/** @param {Scene} scene @param {Cell} cell @param {number} margin @returns {boolean} */
function isClearAround(scene, [row, col], margin) {
  for (let down = -margin; down <= margin; down++) {
    for (let across = -margin; across <= margin; across++) {
      /** @type {Cell} */
      const near = [row + down, col + across];
      if (!contains(scene, near) || costAt(scene, near) === WALL) return false;
    }
  }
  return true;
}

/**
 * Ends that are far apart and joined, and on a large map off the walls, so that a robot fits.
 * @param {Scene} scene
 * @returns {Scene} as it was, if no cell is open
 */
export function withOpenEnds(scene) {
  const region = largestRegion(scene);
  const widest = Math.min(12, Math.floor(Math.min(scene.rows, scene.cols) / 25));
  for (const margin of [widest, Math.min(widest, 2), 0]) {
    const fits = (/** @type {number} */ index) => isClearAround(scene, cellOf(scene, index), margin);
    const [first, last] = [region.find(fits), region.slice().reverse().find(fits)];
    if (first === undefined || last === undefined) continue;
    const [source, destination] = [cellOf(scene, first), cellOf(scene, last)];
    if (margin === 0 || last - first > (region[region.length - 1] - region[0]) / 2) {
      return { ...scene, source, destinations: [destination] };
    }
  }
  return scene;
}

/**
 * Adds up to `count` agents at random, while the fleet fills no more than a third of the floor.
 * @param {Scene} scene
 * @param {number} count
 * @returns {Scene}
 */
export function withMoreAgents(scene, count) {
  const region = largestRegion(scene);
  const agents = [...scene.agents];
  const freeCell = (/** @type {keyof Agent} */ end) => {
    const taken = new Set(agents.map((agent) => indexOf(scene, agent[end])));
    for (;;) {
      const index = region[Math.floor(Math.random() * region.length)];
      if (!taken.has(index)) return cellOf(scene, index);
    }
  };
  const most = Math.min(agents.length + count, Math.ceil(region.length / 3));
  while (agents.length < most) agents.push({ source: freeCell("source"), destination: freeCell("destination") });
  return { ...scene, agents };
}

/**
 * Opens facing cells of the border, where the floor reaches both. Only for a scene that is being built.
 * @param {Scene} scene
 * @param {string} wrap
 */
export function openWrappedEdges(scene, wrap) {
  const sides = { horizontal: [RIGHT], vertical: [DOWN], both: [RIGHT, DOWN] }[wrap] ?? [];
  for (const side of sides) {
    const [along, across] = side === RIGHT ? [scene.rows, scene.cols] : [scene.cols, scene.rows];
    for (let at = 3; at < along - 1; at += 2 * Math.ceil(along / 8)) {
      const near = step([0, 0], side === RIGHT ? DOWN : RIGHT, at);
      const far = step(near, side, across - 1);
      const inner = [step(near, side), step(far, side === RIGHT ? LEFT : UP)];
      if (inner.every((cell) => costAt(scene, cell) !== WALL)) [near, far].forEach((cell) => setCost(scene, cell, FLOOR));
    }
  }
}
