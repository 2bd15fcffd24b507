// Fences and one-way lanes. A cell has twelve bits: for each side, whether a fence bars the way out,
// whether it bars the way in, and whether a lane runs that way. A fence between two cells is kept by the
// upper or the left one, as the server writes it.

import { cached, contains, indexOf } from "./scene.js";

/** @import { Cell, Scene } from "./scene.js" */
/** @typedef {number} Side  an index into SIDE_LETTERS */

export const SIDE_LETTERS = "RDLU";
export const [RIGHT, DOWN, LEFT, UP] = [0, 1, 2, 3];
export const SIDES = [RIGHT, DOWN, LEFT, UP];

/** @type {Cell[]} */
export const STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]];

/** Shifted left by a side. */
export const [OUT, IN, LANE] = [0x001, 0x010, 0x100];
export const BOTH = OUT | IN;
export const [FENCES, LANES] = [0x0ff, 0xf00];

const bitsInUse = cached((/** @type {Uint16Array} */ sides) => sides.reduce((all, bits) => all | bits, 0));

/** @param {Scene} scene @returns {boolean} */
export function hasFences(scene) {
  return (bitsInUse(scene.sides, scene) & FENCES) !== 0;
}

/** @param {Scene} scene @returns {boolean} */
export function hasLanes(scene) {
  return (bitsInUse(scene.sides, scene) & LANES) !== 0;
}

/** @param {Cell} cell @param {Side} side @param {number} count @returns {Cell} */
export function step([row, col], side, count = 1) {
  return [row + STEPS[side][0] * count, col + STEPS[side][1] * count];
}

/** @param {Cell} from @param {Cell} neighbour @returns {Side} */
export function sideTowards(from, neighbour) {
  return STEPS.findIndex(([down, across]) => from[0] + down === neighbour[0] && from[1] + across === neighbour[1]);
}

/**
 * Where a fence is kept: the cell's index, and the bits.
 * @param {Scene} scene @param {Cell} cell @param {Side} side @param {number} blocks
 * @returns {[index: number, bits: number]}
 */
function placeOf(scene, cell, side, blocks) {
  const beyond = step(cell, side);
  if (side < LEFT || !contains(scene, beyond)) return [indexOf(scene, cell), blocks << side];
  return [indexOf(scene, beyond), (blocks === BOTH ? BOTH : BOTH ^ blocks) << (side - LEFT)];
}

/** @param {Scene} scene @param {Cell} cell @param {Side} side @returns {boolean} */
export function hasFence(scene, cell, side) {
  const [index, bits] = placeOf(scene, cell, side, BOTH);
  return (scene.sides[index] & bits) !== 0;
}

/** @param {Scene} scene @param {Cell} cell @returns {Side | undefined} */
export function laneAt(scene, cell) {
  return SIDES.find((side) => scene.sides[indexOf(scene, cell)] & (LANE << side));
}

// The rest change the scene that they are given: one being built, or the copy that withSides() makes.

/** @param {Scene} scene @param {Cell} cell @param {Side} side @param {number} blocks */
export function addFence(scene, cell, side, blocks = BOTH) {
  const [index, bits] = placeOf(scene, cell, side, blocks);
  scene.sides[index] |= bits;
}

/** @param {Scene} scene @param {Cell} cell @param {Side} side */
export function removeFence(scene, cell, side) {
  const [index, bits] = placeOf(scene, cell, side, BOTH);
  scene.sides[index] &= ~bits;
}

/** @param {Scene} scene @param {Cell} cell @param {Side} side */
export function addLane(scene, cell, side) {
  scene.sides[indexOf(scene, cell)] |= LANE << side;
}

/** @param {Scene} scene @param {Cell} cell */
export function removeLanes(scene, cell) {
  scene.sides[indexOf(scene, cell)] &= ~LANES;
}

/** @param {Scene} scene @param {(copy: Scene) => void} change @returns {Scene} */
export function withSides(scene, change) {
  const copy = { ...scene, sides: scene.sides.slice() };
  change(copy);
  return copy;
}
