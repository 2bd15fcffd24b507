// What each tool does to the scene, whether a mouse, a finger or the keyboard holds it.

import { byId } from "./dom.js";
import {
  FLOOR, MUD, WALL, WATER, cellsBetween, contains, costAt, markersOf, nearestInside, sameCell, setCost,
} from "./scene.js";
import { announce, checkpoint, costsChanged, state } from "./state.js";

/** @import { Cell } from "./scene.js" */

/**
 * One use of a tool, from press to release; undo() takes it back whole.
 * @typedef {{ moveTo: (cell: Cell) => void, finish?: () => void }} Stroke
 */

/** @type {Record<string, number>} */
const BRUSHES = { wall: WALL, mud: MUD, water: WATER, erase: FLOOR };

export const toolButtons = [...byId("tools", HTMLElement).querySelectorAll("input")];

/** @returns {string} */
export function currentTool() {
  return toolButtons.find((button) => button.checked)?.value ?? "wall";
}

/**
 * A brush that starts on its own terrain erases.
 * @param {number} brush
 * @param {Cell} start
 * @returns {Stroke}
 */
function paint(brush, start) {
  const { scene } = state;
  const cost = costAt(scene, start) === brush ? FLOOR : brush;
  let last = start;
  return {
    moveTo(end) {
      const before = last;
      last = end;
      const changing = [...cellsBetween(before, end)].filter((cell) => {
        if (!contains(scene, cell) || costAt(scene, cell) === cost) return false;
        return cost !== WALL || !markersOf(scene).some((marker) => sameCell(marker, cell));
      });
      changing.forEach((cell) => setCost(scene, cell, cost));
      if (changing.length > 0) costsChanged();
    },
  };
}

/**
 * A marker stays off walls, so that the route does not flicker.
 * @param {Cell} marker
 * @returns {Stroke}
 */
function carry(marker) {
  return {
    moveTo(target) {
      const cell = nearestInside(state.scene, target);
      if (sameCell(cell, marker) || costAt(state.scene, cell) === WALL) return;
      [marker[0], marker[1]] = cell;
      announce("question");
    },
  };
}

/**
 * Puts a marker exactly where it was asked for, through a wall if need be.
 * @param {Cell} marker
 * @param {Cell} cell
 * @returns {Stroke}
 */
function place(marker, cell) {
  [marker[0], marker[1]] = cell;
  if (costAt(state.scene, cell) === WALL) {
    setCost(state.scene, cell, FLOOR);
    costsChanged();
  }
  announce("question");
  return carry(marker);
}

/**
 * Carries a marker. A stop that is only tapped is removed, if the tool is one that removes.
 * @param {Cell} marker
 * @param {Cell} start
 * @returns {Stroke}
 */
function grab(marker, start) {
  const { scene } = state;
  const carried = carry(marker);
  let moved = false;
  return {
    moveTo(cell) {
      moved ||= !sameCell(cell, start);
      if (moved) carried.moveTo(cell);
    },
    finish() {
      if (moved || !["stop", "erase"].includes(currentTool())) return;
      scene.stops = scene.stops.filter((stop) => stop !== marker);
      announce("question");
    },
  };
}

/**
 * @param {Cell} cell
 * @param {Cell | undefined} marker  the one that was pressed, which any tool can carry
 * @returns {Stroke | null} null if the press changes nothing
 */
export function beginStroke(cell, marker) {
  const { scene } = state;
  const tool = currentTool();
  if (!marker && (tool === "pan" || !contains(scene, cell))) return null;
  checkpoint();
  if (marker) return grab(marker, cell);
  if (tool === "source" || tool === "destination") return place(scene[tool], cell);
  if (tool === "stop") {
    scene.stops.push([...cell]);
    return place(scene.stops[scene.stops.length - 1], cell);
  }
  const stroke = paint(BRUSHES[tool], cell);
  stroke.moveTo(cell);
  return stroke;
}
