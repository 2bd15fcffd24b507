// Draws the cells. A bitmap with a pixel per cell makes any size of maze quick to draw; when cells
// are large, the few in view get rounded walls, and textures that tell terrain apart without colour.

import { cellUnder, extentOf, hexagonCorners, hexagonFinder, middleOf } from "./geometry.js";
import { colour, write } from "./pen.js";
import { FLOOR, MUD, WALL, WATER, contains, costAt, indexOf, nearestInside, terrainOf } from "./scene.js";
import { LANES, hasLanes } from "./sides.js";
import { state } from "./state.js";
import { formatNumber } from "./text.js";
import { canvas, centreOf, inMaze, view } from "./viewport.js";

/** @import { Point } from "./geometry.js" */
/** @import { Cell } from "./scene.js" */
/** @import { Field } from "./state.js" */

/** Sizes of a cell, in pixels. */
const DETAILED_FROM = 9;
const NUMBERED_FROM = 34;
/** In pixels of the device. A smaller cell has no shape to show. */
const SHAPED_FROM = 2;
const SHADES = 256;
const LANE_TINT = 0.16;

const bitmap = document.createElement("canvas");
/** @type {unknown[]} */
let bitmapMadeFrom = [];
let bitmapPixels = new Uint32Array();

/** @param {string} hex @returns {number[]} */
function channelsOf(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

/** @param {number[]} channels @returns {number} */
function pixelOf(channels) {
  return new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0];
}

/** @param {number} pixel @returns {number[]} */
function channelsIn(pixel) {
  return [...new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3)];
}

/**
 * The pixels from near to far.
 * @returns {Uint32Array}
 */
function fieldShades() {
  const stops = ["near", "midway", "far"].map((name) => channelsOf(colour(name)));
  return Uint32Array.from({ length: SHADES }, (_, shade) => {
    const along = (shade / SHADES) * (stops.length - 1);
    const [from, to] = stops.slice(Math.floor(along));
    return pixelOf(from.map((channel, i) => channel + (to[i] - channel) * (along % 1)));
  });
}

/** @param {Uint32Array} pixels */
function paintTerrain(pixels) {
  const { costs } = state.shown;
  const ofCost = (/** @type {number} */ cost) => pixelOf(channelsOf(colour(terrainOf(cost))));
  const [floor, wall, mud, water] = [FLOOR, WALL, MUD, WATER].map(ofCost);
  for (let i = 0; i < costs.length; i++) {
    const cost = costs[i];
    if (cost === WALL) pixels[i] = wall;
    else if (cost <= FLOOR) pixels[i] = floor;
    else pixels[i] = terrainOf(cost) === "mud" ? mud : water;
  }
}

/** @param {Uint32Array} pixels */
function tintLanes(pixels) {
  const { costs, sides } = state.shown;
  const lane = channelsOf(colour("lane"));
  let [plain, tinted] = [0, 0];
  for (let i = 0; i < sides.length; i++) {
    if (!(sides[i] & LANES) || costs[i] === WALL) continue;
    if (pixels[i] !== plain) {
      plain = pixels[i];
      tinted = pixelOf(channelsIn(plain).map((channel, j) => channel + (lane[j] - channel) * LANE_TINT));
    }
    pixels[i] = tinted;
  }
}

/**
 * From the first cell that the search visited to the last, in the shades of a field.
 * @param {Uint32Array} pixels
 * @param {Int32Array} visited
 */
function paintVisited(pixels, visited) {
  const shades = fieldShades();
  const count = Math.min(state.visitedCount, visited.length);
  for (let i = 0; i < count; i++) pixels[visited[i]] = shades[Math.floor((i * SHADES) / visited.length)];
}

/** @param {Uint32Array} pixels @param {Field} field */
function paintField(pixels, field) {
  const { costs } = state.shown;
  const shades = fieldShades();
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
  const { costs, cols } = state.shown;
  for (let i = 0; i < costs.length; i++) {
    if (costs[i] !== WALL) continue;
    const col = i % cols;
    if (col > 0 && costs[i - 1] !== WALL) pixels[i] = pixels[i - 1];
    else if (col < cols - 1) pixels[i] = pixels[i + 1];
  }
}

/** @param {boolean} rounded */
function refreshBitmap(rounded) {
  const { shown: scene, field } = state;
  const visited = state.outcome?.route?.visited;
  const inputs = [scene.costs, scene.sides, field, visited, state.visitedCount, rounded, colour("floor")];
  if (inputs.every((input, i) => input === bitmapMadeFrom[i])) return;
  bitmapMadeFrom = inputs;

  const image = new ImageData(scene.cols, scene.rows);
  const pixels = new Uint32Array(image.data.buffer);
  paintTerrain(pixels);
  if (field) paintField(pixels, field);
  if (visited) paintVisited(pixels, visited);
  if (hasLanes(scene)) tintLanes(pixels);
  if (rounded) underlayWalls(pixels);
  bitmapPixels = pixels;
  Object.assign(bitmap, { width: scene.cols, height: scene.rows });
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
}

/** @returns {Generator<Cell>} */
export function* cellsInView() {
  const cellAt = (/** @type {Point} */ point) => nearestInside(state.shown, cellUnder(state.shown, inMaze(point)));
  const [top, left] = cellAt([-view.scale, -view.scale]);
  const [bottom, right] = cellAt([canvas.clientWidth + view.scale, canvas.clientHeight + view.scale]);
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
  const isWall = (/** @type {Cell} */ cell) => !contains(state.shown, cell) || costAt(state.shown, cell) === WALL;
  const sides = [isWall([row, col - 1]), isWall([row - 1, col]), isWall([row, col + 1]), isWall([row + 1, col])];
  path.roundRect(col, row, 1, 1, sides.map((side, i) => (side || sides[(i + 1) % 4] ? 0 : 0.3)));
}

/** @param {Path2D} path @param {Point} middle */
function addSpecks(path, [x, y]) {
  for (const [across, down] of [[-0.22, -0.2], [0.18, -0.08], [-0.1, 0.22]]) {
    path.moveTo(x + across, y + down);
    path.lineTo(x + across + 0.04, y + down);
  }
}

/** @param {Path2D} path @param {Point} middle */
function addWave(path, [x, y]) {
  path.moveTo(x - 0.28, y);
  path.bezierCurveTo(x - 0.05, y - 0.3, x + 0.05, y + 0.3, x + 0.28, y);
}

/** @param {CanvasRenderingContext2D} pen */
function drawTextures(pen) {
  const textures = new Path2D();
  for (const cell of cellsInView()) {
    const terrain = terrainOf(costAt(state.shown, cell));
    if (terrain === "mud") addSpecks(textures, middleOf(state.shown, cell));
    if (terrain === "water") addWave(textures, middleOf(state.shown, cell));
  }
  Object.assign(pen, { strokeStyle: colour("ink"), globalAlpha: 0.32, lineWidth: 0.07, lineCap: "round" });
  pen.stroke(textures);
}

/** @param {CanvasRenderingContext2D} pen @param {boolean} detailed */
function drawSquares(pen, detailed) {
  const [width, height] = extentOf(state.shown);
  const outline = new Path2D();
  outline.roundRect(0, 0, width, height, detailed ? 0.3 : 0);
  Object.assign(pen, { strokeStyle: colour("line"), lineWidth: 2 / view.scale });
  pen.stroke(outline);
  pen.clip(outline);
  Object.assign(pen, { imageSmoothingEnabled: view.scale * devicePixelRatio < SHAPED_FROM, imageSmoothingQuality: "medium" });
  pen.drawImage(bitmap, 0, 0, width, height);
  if (!detailed) return;

  const [grid, walls] = [new Path2D(), new Path2D()];
  for (const cell of cellsInView()) {
    if (costAt(state.shown, cell) === WALL) addWall(walls, cell);
    else grid.rect(cell[1], cell[0], 1, 1);
  }
  Object.assign(pen, { strokeStyle: colour("ink"), globalAlpha: 0.04, lineWidth: 1 / view.scale });
  pen.stroke(grid);
  Object.assign(pen, { fillStyle: colour("wall"), globalAlpha: 1 });
  pen.fill(walls);
}

/**
 * They take their colours from the bitmap, and stand a little apart.
 * @param {CanvasRenderingContext2D} pen
 */
function drawHexagons(pen) {
  const corners = hexagonCorners(state.shown);
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  for (const cell of cellsInView()) {
    const pixel = bitmapPixels[indexOf(state.shown, cell)];
    const path = paths.get(pixel) ?? new Path2D();
    paths.set(pixel, path);
    const [x, y] = middleOf(state.shown, cell);
    path.moveTo(x + corners[5][0], y + corners[5][1]);
    for (const [across, down] of corners) path.lineTo(x + across, y + down);
  }
  Object.assign(pen, { strokeStyle: colour("line"), lineWidth: Math.min(0.04, 1 / view.scale) });
  paths.forEach((path, pixel) => {
    pen.fillStyle = `rgb(${channelsIn(pixel)})`;
    pen.fill(path);
    pen.stroke(path);
  });
}

/**
 * Small hexagons are too many for paths, so each pixel of the canvas looks up its cell.
 * @param {CanvasRenderingContext2D} pen
 */
function drawSmallHexagons(pen) {
  const { width, height } = pen.canvas;
  const image = new ImageData(Math.max(1, width), Math.max(1, height));
  const pixels = new Uint32Array(image.data.buffer);
  const indexAt = hexagonFinder(state.shown);
  const [left, top] = inMaze([0.5 / devicePixelRatio, 0.5 / devicePixelRatio]);
  const pitch = 1 / (view.scale * devicePixelRatio);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const index = indexAt(left + x * pitch, top + y * pitch);
      if (index >= 0) pixels[y * width + x] = bitmapPixels[index];
    }
  }
  pen.putImageData(image, 0, 0);
}

/** @param {CanvasRenderingContext2D} pen @param {Field} field */
function drawDistances(pen, field) {
  for (const cell of cellsInView()) {
    const distance = field.costs[cell[0]][cell[1]];
    if (distance !== null) write(pen, formatNumber(distance), centreOf(cell), view.scale * 0.28, colour("ink"), 400);
  }
}

/** @param {CanvasRenderingContext2D} pen */
export function drawCells(pen) {
  const [detailed, hex] = [view.scale >= DETAILED_FROM, Boolean(state.shown.rules.hex)];
  refreshBitmap(detailed && !hex);
  pen.save();
  pen.transform(view.scale, 0, 0, view.scale, view.left, view.top);
  if (detailed && hex) drawHexagons(pen);
  else if (hex && view.scale * devicePixelRatio >= SHAPED_FROM) drawSmallHexagons(pen);
  else drawSquares(pen, detailed);
  if (detailed) drawTextures(pen);
  pen.restore();
  if (state.field && view.scale >= NUMBERED_FROM) drawDistances(pen, state.field);
}
