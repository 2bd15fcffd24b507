// Draws the cells. A bitmap with a pixel per cell makes any size of maze quick to draw; when cells
// are large, the few in view get rounded walls, and textures that tell terrain apart without colour.

import { FLOOR, MUD, WALL, WATER, contains, costAt, nearestInside, terrainOf } from "./scene.js";
import { state } from "./state.js";
import { canvas, cellAt, view } from "./viewport.js";

/** @import { Cell } from "./scene.js" */
/** @import { Field } from "./state.js" */
/** @typedef {(name: string) => string} Palette  gives the colour of a CSS variable */

const DETAILED_FROM = 9;
const SHADES = 256;

const bitmap = document.createElement("canvas");
/** @type {unknown[]} */
let bitmapMadeFrom = [];

/** @param {string} hex @returns {number[]} */
function channelsOf(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

/** @param {number[]} channels @returns {number} */
function pixelOf(channels) {
  return new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0];
}

/**
 * The pixels from near to far.
 * @param {Palette} colour
 * @returns {Uint32Array}
 */
function fieldShades(colour) {
  const stops = ["near", "midway", "far"].map((name) => channelsOf(colour(name)));
  return Uint32Array.from({ length: SHADES }, (_, shade) => {
    const along = (shade / SHADES) * (stops.length - 1);
    const [from, to] = stops.slice(Math.floor(along));
    return pixelOf(from.map((channel, i) => channel + (to[i] - channel) * (along % 1)));
  });
}

/** @param {Uint32Array} pixels @param {Palette} colour */
function paintTerrain(pixels, colour) {
  const { costs } = state.scene;
  const ofCost = (/** @type {number} */ cost) => pixelOf(channelsOf(colour(terrainOf(cost))));
  const [floor, wall, mud, water] = [FLOOR, WALL, MUD, WATER].map(ofCost);
  for (let i = 0; i < costs.length; i++) {
    const cost = costs[i];
    if (cost === WALL) pixels[i] = wall;
    else if (cost <= FLOOR) pixels[i] = floor;
    else pixels[i] = terrainOf(cost) === "mud" ? mud : water;
  }
}

/** @param {Uint32Array} pixels @param {Field} field @param {Palette} colour */
function paintField(pixels, field, colour) {
  const { costs } = state.scene;
  const shades = fieldShades(colour);
  const shadesPerCost = (SHADES - 1) / (field.most || 1);
  let i = 0;
  for (const row of field.costs) {
    for (const distance of row) {
      if (distance !== null && costs[i] !== WALL) pixels[i] = shades[Math.round(distance * shadesPerCost)];
      i++;
    }
  }
}

/**
 * Gives each wall the colour beside it, which then shows at its round corners.
 * @param {Uint32Array} pixels
 */
function underlayWalls(pixels) {
  const { costs, cols } = state.scene;
  for (let i = 0; i < costs.length; i++) {
    if (costs[i] !== WALL) continue;
    const col = i % cols;
    if (col > 0 && costs[i - 1] !== WALL) pixels[i] = pixels[i - 1];
    else if (col < cols - 1) pixels[i] = pixels[i + 1];
  }
}

/** @param {Palette} colour @param {boolean} detailed */
function refreshBitmap(colour, detailed) {
  const { scene, field, revision } = state;
  const inputs = [revision, field, detailed, colour("floor")];
  if (inputs.every((input, i) => input === bitmapMadeFrom[i])) return;
  bitmapMadeFrom = inputs;

  const image = new ImageData(scene.cols, scene.rows);
  const pixels = new Uint32Array(image.data.buffer);
  paintTerrain(pixels, colour);
  if (field) paintField(pixels, field, colour);
  if (detailed) underlayWalls(pixels);
  Object.assign(bitmap, { width: scene.cols, height: scene.rows });
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
}

/** @returns {Generator<Cell>} */
function* cellsInView() {
  const [top, left] = nearestInside(state.scene, cellAt([0, 0]));
  const [bottom, right] = nearestInside(state.scene, cellAt([canvas.clientWidth, canvas.clientHeight]));
  for (let row = top; row <= bottom; row++) {
    for (let col = left; col <= right; col++) yield [row, col];
  }
}

/**
 * A corner is round where no wall adjoins it.
 * @param {Path2D} path
 * @param {Cell} cell
 */
function addWall(path, [row, col]) {
  const isWall = (/** @type {Cell} */ cell) => !contains(state.scene, cell) || costAt(state.scene, cell) === WALL;
  const sides = [isWall([row, col - 1]), isWall([row - 1, col]), isWall([row, col + 1]), isWall([row + 1, col])];
  path.roundRect(col, row, 1, 1, sides.map((side, i) => (side || sides[(i + 1) % 4] ? 0 : 0.3)));
}

/** @param {Path2D} path @param {Cell} cell */
function addSpecks(path, [row, col]) {
  for (const [x, y] of [[0.28, 0.3], [0.68, 0.42], [0.4, 0.72]]) {
    path.moveTo(col + x, row + y);
    path.lineTo(col + x + 0.04, row + y);
  }
}

/** @param {Path2D} path @param {Cell} cell */
function addWave(path, [row, col]) {
  path.moveTo(col + 0.22, row + 0.5);
  path.bezierCurveTo(col + 0.45, row + 0.2, col + 0.55, row + 0.8, col + 0.78, row + 0.5);
}

/** @param {CanvasRenderingContext2D} pen @param {Palette} colour */
function drawDetail(pen, colour) {
  const [grid, textures, walls] = [new Path2D(), new Path2D(), new Path2D()];
  for (const cell of cellsInView()) {
    const terrain = terrainOf(costAt(state.scene, cell));
    if (terrain === "wall") addWall(walls, cell);
    else grid.rect(cell[1], cell[0], 1, 1);
    if (terrain === "mud") addSpecks(textures, cell);
    if (terrain === "water") addWave(textures, cell);
  }
  Object.assign(pen, { strokeStyle: colour("ink"), globalAlpha: 0.04, lineWidth: 1 / view.scale });
  pen.stroke(grid);
  Object.assign(pen, { globalAlpha: 0.32, lineWidth: 0.07, lineCap: "round" });
  pen.stroke(textures);
  Object.assign(pen, { fillStyle: colour("wall"), globalAlpha: 1 });
  pen.fill(walls);
}

/** @param {CanvasRenderingContext2D} pen @param {Palette} colour */
export function drawCells(pen, colour) {
  const { rows, cols } = state.scene;
  const detailed = view.scale >= DETAILED_FROM;
  refreshBitmap(colour, detailed);

  pen.save();
  pen.transform(view.scale, 0, 0, view.scale, view.left, view.top);
  const outline = new Path2D();
  outline.roundRect(0, 0, cols, rows, detailed ? 0.3 : 0);
  Object.assign(pen, { strokeStyle: colour("line"), lineWidth: 2 / view.scale });
  pen.stroke(outline);
  pen.clip(outline);
  Object.assign(pen, { imageSmoothingEnabled: view.scale * devicePixelRatio < 2, imageSmoothingQuality: "medium" });
  pen.drawImage(bitmap, 0, 0);
  if (detailed) drawDetail(pen, colour);
  pen.restore();
}
