// Mazes to start from. Rows and columns are odd, and the start can always reach the end.

import { FLOOR, MUD, WALL, WATER, contains, costAt, filledScene, setCost } from "./scene.js";
import { DOWN, LEFT, RIGHT, SIDES, UP, addFence, addLane, step } from "./sides.js";

/** @import { Cell, Scene } from "./scene.js" */
/** @typedef {() => number} Random  from 0 up to 1 */
/** @typedef {(scene: Scene, random: Random) => void} Carver  is given a scene of solid wall */

/** Any more rooms on a side, and their fences would pass the server's limit on a list. */
const MOST_ROOMS = 150;

/**
 * Park and Miller's generator, for a maze that is the same every time.
 * @param {number} seed
 * @returns {Random}
 */
export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** @template T @param {T[]} items @param {Random} random @returns {T} */
function pick(items, random) {
  return items[Math.floor(random() * items.length)];
}

/**
 * Sets every cell but the border.
 * @param {Scene} scene
 * @param {(cell: Cell) => number} costOf
 */
function fillInside(scene, costOf) {
  for (let row = 1; row < scene.rows - 1; row++) {
    for (let col = 1; col < scene.cols - 1; col++) setCost(scene, [row, col], costOf([row, col]));
  }
}

/**
 * Opens any wall on a wandering way from the start to the end.
 * @type {Carver}
 */
function clearWay(scene, random) {
  const [lastRow, lastCol] = scene.destinations[0];
  for (let [row, col] = scene.source; row <= lastRow && col <= lastCol; ) {
    if (costAt(scene, [row, col]) === WALL) setCost(scene, [row, col], FLOOR);
    if (random() * (lastRow - row + lastCol - col) < lastRow - row) row++;
    else col++;
  }
}

/**
 * A depth-first spanning tree: one way between any two cells.
 * @type {Carver}
 */
function perfect(scene, random) {
  const trail = [scene.source];
  setCost(scene, scene.source, FLOOR);
  while (trail.length > 0) {
    const here = trail[trail.length - 1];
    const fresh = SIDES.filter((side) => {
      const next = step(here, side, 2);
      return contains(scene, next) && costAt(scene, next) === WALL;
    });
    if (fresh.length === 0) {
      trail.pop();
      continue;
    }
    const side = pick(fresh, random);
    setCost(scene, step(here, side, 1), FLOOR);
    setCost(scene, step(here, side, 2), FLOOR);
    trail.push(step(here, side, 2));
  }
}

/** @type {Carver} */
function braided(scene, random) {
  perfect(scene, random);
  fillInside(scene, (cell) => ((cell[0] + cell[1]) % 2 === 1 && random() < 0.1 ? FLOOR : costAt(scene, cell)));
}

/**
 * A small braided maze, blown up so that its cells are rooms and its passages doors.
 * @type {Carver}
 */
function rooms(scene, random) {
  const pitch = scene.rows > 30 && scene.cols > 30 ? 10 : 5;
  const [down, across] = [scene.rows, scene.cols].map((size) => Math.floor((size - 1) / pitch));
  const plan = generate("Braided maze", 2 * down + 1, 2 * across + 1, random);
  /**
   * Odd within a room, even on a wall.
   * @param {number} at
   * @param {number} count
   */
  const inPlan = (at, count) => Math.min(2 * Math.floor(at / pitch) + Math.sign(at % pitch), 2 * count - 1);
  const inDoorway = (/** @type {number} */ at) => Math.abs((at % pitch) - pitch / 2) <= 1;
  fillInside(scene, ([row, col]) => {
    const [planRow, planCol] = [inPlan(row, down), inPlan(col, across)];
    if (planRow % 2 === 1 && planCol % 2 === 1) return FLOOR;
    return inDoorway(row) || inDoorway(col) ? costAt(plan, [planRow, planCol]) : WALL;
  });
}

/**
 * Value noise: heights from 0 to 1, random on a lattice and smooth between.
 * @param {Scene} scene
 * @param {number} spacing
 * @param {Random} random
 * @returns {(cell: Cell) => number}
 */
function hills(scene, spacing, random) {
  const width = Math.ceil(scene.cols / spacing) + 1;
  const heights = Array.from({ length: width * (Math.ceil(scene.rows / spacing) + 1) }, random);
  /** @param {number} a @param {number} b @param {number} t */
  const blend = (a, b, t) => a + (b - a) * t * t * (3 - 2 * t);
  return ([row, col]) => {
    const at = Math.floor(row / spacing) * width + Math.floor(col / spacing);
    const along = (/** @type {number} */ left) => blend(heights[left], heights[left + 1], (col / spacing) % 1);
    return blend(along(at), along(at + width), (row / spacing) % 1);
  };
}

/** @type {Carver} */
function caves(scene, random) {
  const height = hills(scene, Math.sqrt(Math.min(scene.rows, scene.cols)) * 0.6, random);
  fillInside(scene, (cell) => (height(cell) > 0.6 ? WALL : FLOOR));
  clearWay(scene, random);
}

/**
 * Lakes with muddy shores, and rocks.
 * @type {Carver}
 */
function landscape(scene, random) {
  const height = hills(scene, Math.sqrt(Math.min(scene.rows, scene.cols)), random);
  fillInside(scene, (cell) => {
    const here = height(cell);
    if (here < 0.27) return WATER;
    if (here < 0.38) return MUD;
    return here < 0.72 ? FLOOR : WALL;
  });
  clearWay(scene, random);
}

/**
 * A braided maze whose cells are rooms, and whose walls are fences.
 * @type {Carver}
 */
function thinWalls(scene, random) {
  const shrink = Math.min(1, MOST_ROOMS / Math.min(scene.rows, scene.cols));
  const [rows, cols] = [scene.rows, scene.cols].map((size) => Math.floor(size * shrink));
  const plan = generate("Braided maze", 2 * rows + 1, 2 * cols + 1, random);
  Object.assign(scene, filledScene(rows, cols, FLOOR));
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      const walled = SIDES.filter((side) => costAt(plan, step([2 * row + 1, 2 * col + 1], side)) === WALL);
      for (const side of walled) addFence(scene, [row, col], side);
    }
  }
}

/**
 * Rows of shelves, with aisles that run one way and the other by turns, and open ground all round.
 * @type {Carver}
 */
function warehouse(scene) {
  const bays = Math.min(8, Math.ceil(scene.cols / 12));
  const pitch = Math.floor((scene.cols - 5) / bays);
  const inBay = (/** @type {number} */ col) => col >= 3 && col < 3 + bays * pitch && (col - 2) % pitch !== 0;
  fillInside(scene, ([row, col]) => {
    if (!inBay(col) || row < 2 || row > scene.rows - 3) return FLOOR;
    if (row % 2 === 0) return WALL;
    addLane(scene, [row, col], row % 4 === 1 ? RIGHT : LEFT);
    return FLOOR;
  });
}

/**
 * Two mazes side by side, joined only by stairs.
 * @type {Carver}
 */
function twoFloors(scene, random) {
  const width = Math.floor(scene.cols / 2) | 1;
  const floors = [0, scene.cols - width].map((left) => ({ left, plan: generate("Braided maze", scene.rows, width, random) }));
  for (const { left, plan } of floors) {
    for (let row = 0; row < scene.rows; row++) {
      scene.costs.set(plan.costs.subarray(row * width, (row + 1) * width), row * scene.cols + left);
    }
  }
  /** @type {Cell[]} */
  const stairs = [[1, width - 2], [scene.rows - 2, 1]];
  scene.links = stairs.map((from) => ({ from, to: step(from, RIGHT, floors[1].left) }));
}

/**
 * Opens facing cells of the border, where the floor reaches both.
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

/** @type {Record<string, Carver>} */
const CARVERS = {
  "Braided maze": braided,
  "Perfect maze": perfect,
  Rooms: rooms,
  Caves: caves,
  Landscape: landscape,
  Scatter(scene, random) {
    fillInside(scene, () => (random() < 0.28 ? WALL : FLOOR));
    clearWay(scene, random);
  },
  "Thin walls": thinWalls,
  Warehouse: warehouse,
  "Two floors": twoFloors,
  Empty(scene) {
    scene.costs.fill(FLOOR);
  },
};

export const GENERATORS = Object.keys(CARVERS);

/**
 * @param {string} kind
 * @param {number} rows
 * @param {number} cols
 * @param {Random} random
 * @returns {Scene}
 */
export function generate(kind, rows, cols, random) {
  /** @type {Scene} */
  const scene = { ...filledScene(rows, cols, WALL), source: [1, 1], destinations: [[rows - 2, cols - 2]] };
  CARVERS[kind](scene, random);
  return scene;
}
