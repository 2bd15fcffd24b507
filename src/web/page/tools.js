// What each tool makes of a scene, whether a mouse, a finger or the keyboard holds it.

import { inEffect } from "./exclusions.js";
import { markersOf, routeMarkersOf, withoutMarker } from "./markers.js";
import { FLOOR, MUD, WALL, WATER, cellsBetween, contains, costAt, sameCell, withCost } from "./scene.js";
import {
  DOWN, LEFT, RIGHT, SIDES, UP, addFence, addLane, hasFence, laneAt, removeFence, removeLanes, sideTowards, withSides,
} from "./sides.js";

/** @import { Point } from "./geometry.js" */
/** @import { Marker } from "./markers.js" */
/** @import { Cell, Scene } from "./scene.js" */

/** @typedef {{ cell: Cell, point?: Point }} Spot  The keyboard gives no point. */
/** @typedef {(scene: Scene, to: Required<Spot>) => Scene} Drag */

/**
 * @typedef {object} Tool
 * @property {(scene: Scene, spot: Spot) => Scene} tap
 * @property {(start: Required<Spot>) => Drag} [drag]
 * @property {(scene: Scene, from: Cell, to: Cell) => Scene | string} [join]  draws between two cells, or says why not
 * @property {(shown: Scene) => Cell[]} [targets]  a tap on what is drawn for one of these cells is a tap on that cell
 * @property {Marker["kind"]} [places]
 * @property {boolean} [ignoresMarkers]  other tools carry a marker that they are dragged from
 */

/** @param {(scene: Scene, cells: Cell[]) => Scene} apply  is given each stretch of the way @returns {Tool["drag"]} */
function alongCells(apply) {
  return ({ cell: last }) =>
    (scene, { cell }) => {
      const cells = cellsBetween(last, cell).filter((passed) => contains(scene, passed));
      last = cell;
      return apply(scene, cells);
    };
}

/**
 * A drag always paints. A tap on its own terrain takes it away. No wall covers a marker, not even one
 * that is set aside.
 * @param {number} cost
 * @returns {Tool}
 */
function brush(cost) {
  /** @param {Scene} scene @param {Cell[]} cells */
  const paint = (scene, cells) => {
    const spared = cost === WALL ? [...markersOf(scene), ...routeMarkersOf(scene)] : [];
    return withCost(scene, cells.filter((cell) => !spared.some((marker) => sameCell(marker.cell, cell))), cost);
  };
  return {
    tap: (scene, { cell }) => (costAt(scene, cell) === cost ? withCost(scene, [cell], FLOOR) : paint(scene, [cell])),
    drag: alongCells(paint),
  };
}

/** @param {Scene} scene @param {Cell[]} cells @returns {Scene} */
function withoutLinks(scene, cells) {
  const links = scene.links.filter(({ from, to }) => !cells.some((cell) => sameCell(cell, from) || sameCell(cell, to)));
  return links.length < scene.links.length ? { ...scene, links } : scene;
}

/** @param {Scene} scene @param {Cell} cell @returns {Scene} without the topmost stop or agent there, if there is one */
function withoutMarkerOn(scene, cell) {
  const marker = markersOf(inEffect(scene)).find((one) => sameCell(one.cell, cell));
  return marker ? withoutMarker(scene, marker) : scene;
}

/**
 * What is set aside cannot be seen, and so is not erased.
 * @param {Scene} scene
 * @param {Cell[]} cells
 * @returns {Scene}
 */
function erase(scene, cells) {
  const shown = inEffect(scene);
  const plain = withoutLinks(withCost(scene, cells.filter((cell) => costAt(shown, cell) !== FLOOR), FLOOR), cells);
  const marked = cells.filter((cell) => laneAt(shown, cell) !== undefined || SIDES.some((side) => hasFence(shown, cell, side)));
  if (marked.length === 0) return plain;
  return withSides(plain, (copy) => {
    for (const cell of marked) {
      removeLanes(copy, cell);
      for (const side of SIDES) removeFence(copy, cell, side);
    }
  });
}

/** @param {Scene} scene @param {Cell[]} cells @returns {Scene} */
function withoutWalls(scene, cells) {
  return withCost(scene, cells.filter((cell) => costAt(scene, cell) === WALL), FLOOR);
}

/**
 * The nearest side. The keyboard goes round the ways to fence the right and the lower side.
 * @type {Tool["tap"]}
 */
function toggleFence(scene, { cell, point }) {
  const [across, down] = point ? [point[0] - cell[1] - 0.5, point[1] - cell[0] - 0.5] : [0, 0];
  const nearest = Math.abs(across) >= Math.abs(down) ? (across >= 0 ? RIGHT : LEFT) : (down > 0 ? DOWN : UP);
  const sides = !point && hasFence(scene, cell, RIGHT) ? [RIGHT, DOWN] : [nearest];
  return withSides(scene, (copy) => sides.forEach((side) => (hasFence(scene, cell, side) ? removeFence : addFence)(copy, cell, side)));
}

/**
 * Goes from corner to corner. It lags a little, so that an unsteady hand draws a straight fence.
 * @param {Required<Spot>} start
 * @returns {Drag}
 */
function drawFence({ point: [x, y] }) {
  /** @type {Cell} */
  let corner = [Math.round(y), Math.round(x)];
  /** @param {number} at @param {number} wanted */
  const follow = (at, wanted) => (Math.abs(wanted - at) > 0.7 ? Math.round(wanted) : at);
  return (scene, { point }) => {
    const corners = cellsBetween(corner, [follow(corner[0], point[1]), follow(corner[1], point[0])]);
    corner = corners[corners.length - 1];
    if (corners.length === 1) return scene;
    return withSides(scene, (copy) =>
      corners.slice(1).forEach(([row, col], i) => {
        const [top, left] = [Math.min(row, corners[i][0]), Math.min(col, corners[i][1])];
        /** @type {[Cell, number][]} */
        const flanks = row === corners[i][0] ? [[[top, left], UP], [[top - 1, left], DOWN]] : [[[top, left], LEFT], [[top, left - 1], RIGHT]];
        for (const [cell, side] of flanks) if (contains(scene, cell)) addFence(copy, cell, side);
      }),
    );
  };
}

/** @param {Scene} copy @param {Cell} cell @param {number | undefined} side */
function setLane(copy, cell, side) {
  removeLanes(copy, cell);
  if (side !== undefined && costAt(copy, cell) !== WALL) addLane(copy, cell, side);
}

/** @param {Scene} scene @param {Cell[]} cells @returns {Scene} */
function drawLane(scene, cells) {
  if (cells.length < 2) return scene;
  const sideAt = (/** @type {number} */ i) => (i + 1 < cells.length ? sideTowards(cells[i], cells[i + 1]) : sideTowards(cells[i - 1], cells[i]));
  return withSides(scene, (copy) => cells.forEach((cell, i) => setLane(copy, cell, sideAt(i))));
}

/** @type {NonNullable<Tool["join"]>} */
function addAgent(scene, source, destination) {
  const agent = { source, destination };
  for (const [end, name] of /** @type {const} */ ([["source", "start"], ["destination", "goal"]])) {
    const owner = scene.agents.findIndex((other) => sameCell(other[end], agent[end]));
    if (owner >= 0) return `That cell is the ${name} of agent ${owner + 1}, and no two agents can have the same ${name}.`;
  }
  return { ...withoutWalls(scene, [source, destination]), agents: [...scene.agents, agent] };
}

/** @type {NonNullable<Tool["join"]>} */
function addLink(scene, from, to) {
  /** @param {Cell} a @param {Cell} b */
  const leads = (a, b) => scene.links.some((link) => !link.one_way && sameCell(link.from, a) && sameCell(link.to, b));
  if (leads(from, to) || leads(to, from)) return "Those cells are linked already.";
  return { ...withoutWalls(scene, [from, to]), links: [...scene.links, { from, to }] };
}

/** @param {Scene} scene @returns {Cell[]} */
function linkEnds({ links }) {
  return links.flatMap(({ from, to }) => [from, to]);
}

/** @type {Record<string, Tool>} */
export const TOOLS = {
  wall: brush(WALL),
  mud: brush(MUD),
  water: brush(WATER),
  erase: {
    ignoresMarkers: true,
    targets: (shown) => [...markersOf(shown).map(({ cell }) => cell), ...linkEnds(shown)],
    // A tap takes only the topmost thing.
    tap: (scene, { cell }) =>
      [withoutMarkerOn(scene, cell), withoutLinks(scene, [cell])].find((next) => next !== scene) ?? erase(scene, [cell]),
    drag: alongCells(erase),
  },
  source: { places: "source", tap: (scene, { cell }) => ({ ...withoutWalls(scene, [cell]), source: cell }) },
  destination: { places: "destination", tap: (scene, { cell }) => ({ ...withoutWalls(scene, [cell]), destinations: [cell] }) },
  stop: {
    places: "stop",
    targets: (shown) => shown.stops,
    tap(scene, { cell }) {
      const removed = withoutMarkerOn(scene, cell);
      return removed === scene ? { ...withoutWalls(scene, [cell]), stops: [...scene.stops, cell] } : removed;
    },
  },
  pan: { tap: (scene) => scene },
  fence: { ignoresMarkers: true, tap: toggleFence, drag: drawFence },
  lane: {
    ignoresMarkers: true,
    tap: (scene, { cell }) => withSides(scene, (copy) => setLane(copy, cell, SIDES[(laneAt(scene, cell) ?? -1) + 1])),
    drag: alongCells(drawLane),
  },
  link: { ignoresMarkers: true, targets: linkEnds, tap: (scene) => scene, join: addLink },
  agent: { tap: (scene) => scene, join: addAgent },
};
