// One use of the current tool, from press to release. It is one step of the history, or none.

import { markersOf, withMarkerAt } from "./markers.js";
import { WALL, contains, costAt, nearestInside, sameCell } from "./scene.js";
import { BLANK, cancel, commit, preview, state, tell, update } from "./state.js";
import { currentTool } from "./toolbar.js";
import { TOOLS } from "./tools.js";

/** @import { Marker } from "./markers.js" */
/** @import { Cell } from "./scene.js" */
/** @import { Spot } from "./tools.js" */
/** @typedef {{ moveTo: (spot: Required<Spot>) => void, finish: () => void }} Stroke */

/** @param {typeof state.sketch} sketch */
function showSketch(sketch) {
  update({ sketch }, "picture");
}

/** @param {Cell} to */
function finishSketch(to) {
  const [{ sketch, scene }, { join }] = [state, TOOLS[currentTool()]];
  const joined = sketch && join && !sameCell(sketch.from, to) ? join(scene, sketch.from, to) : scene;
  if (typeof joined !== "string") return commit(joined);
  cancel();
  tell({ title: "Not added", text: joined });
}

/**
 * A link or an agent takes two taps.
 * @param {Spot} spot
 */
export function tap(spot) {
  const { scene, sketch } = state;
  const tool = TOOLS[currentTool()];
  if (scene === BLANK || state.dragging || !contains(scene, spot.cell)) return;
  if (sketch) finishSketch(spot.cell);
  else if (tool.join) showSketch({ from: spot.cell, to: spot.cell });
  else commit(tool.tap(scene, spot));
}

/**
 * A marker stays off walls, so that the route does not flicker, and agents stay off each other.
 * @param {Marker} marker
 * @returns {Stroke}
 */
function carry(marker) {
  const { kind } = marker;
  return {
    moveTo(spot) {
      const { scene } = state;
      const cell = nearestInside(scene, spot.cell);
      const taken = kind !== "stop" && scene.agents.some((agent) => sameCell(agent[kind], cell));
      if (!taken && costAt(scene, cell) !== WALL) preview(withMarkerAt(scene, marker, cell));
    },
    finish: commit,
  };
}

/**
 * Of markers in one place, the tool's own kind comes first, and then the topmost.
 * @param {Marker[]} markers
 * @returns {Marker | undefined}
 */
export function markerToCarry(markers) {
  const tool = TOOLS[currentTool()];
  const startsFleet = tool.join && state.scene.agents.length === 0;
  return tool.ignoresMarkers || startsFleet ? undefined : (markers.find(({ kind }) => kind === tool.places) ?? markers[0]);
}

/** @type {typeof beginDrag} */
function strokeOf(start, marker) {
  const tool = TOOLS[currentTool()];
  if (marker) return carry(marker);
  if (tool.drag) {
    const drag = tool.drag(start);
    return { moveTo: (spot) => preview(drag(state.scene, spot)), finish: commit };
  }
  if (!contains(state.scene, start.cell)) return null;
  if (tool.join) {
    return {
      moveTo: ({ cell }) => showSketch({ from: start.cell, to: nearestInside(state.scene, cell) }),
      finish: () => finishSketch(state.sketch?.to ?? start.cell),
    };
  }
  if (!tool.places) return null;
  preview(tool.tap(state.scene, start));
  const placed = markersOf(state.scene).find(({ kind, cell }) => kind === tool.places && sameCell(cell, start.cell));
  return placed ? carry(placed) : { moveTo() {}, finish: commit };
}

/**
 * Once the edit is cancelled or another maze comes, the rest of the drag does nothing.
 * @param {Required<Spot>} start
 * @param {Marker | undefined} marker  the one that was pressed
 * @returns {Stroke | null} null if the drag is to move the view
 */
export function beginDrag(start, marker) {
  const stroke = state.scene === BLANK ? null : strokeOf(start, marker);
  if (!stroke) return null;
  update({ dragging: true });
  return { moveTo: (spot) => state.dragging && stroke.moveTo(spot), finish: () => state.dragging && stroke.finish() };
}
