// Usage: node peers.js NAME < PROBLEM
// Runs a JavaScript pathfinder on four-way queries, with the input and output of baseline_search.c.
'use strict';

const fs = require('fs');

const cellsOf = (rows, wall, open) => rows.map((row) => Array.from(row, (cell) => (cell === '@' ? wall : open)));
const flatOf = (rows) => ({ width: rows[0].length, data: Uint8Array.from(rows.join(''), (cell) => Number(cell !== '@')) });
const endsOf = ([row, col, toRow, toCol]) => ({ source: [row, col], destination: [toRow, toCol] });

function pathFinding(rows, timesTheCopy) {
  const { AStarFinder, Grid } = require('pathfinding');
  const grid = new Grid(cellsOf(rows, 1, 0));
  const finder = new AStarFinder();
  return ([row, col, toRow, toCol]) => {
    const copy = timesTheCopy ? null : grid.clone(); // a search spoils its grid
    return () => finder.findPath(col, row, toCol, toRow, copy ?? grid.clone()).length - 1;
  };
}

async function loadMazed() {
  return (await import(`${process.env.NPM_FOLDER}/mazed.js`)).load();
}

async function mazedMap(rows, output, isPrepared = false) {
  const map = (await loadMazed()).map({ maze: flatOf(rows) });
  if (isPrepared) map.prepare();
  return (query) => () => map.solve({ ...endsOf(query), output: [output] }).length;
}

// Each takes the rows and returns a function from a query to the search that is timed.
const PEERS = {
  pathfinding: (rows) => pathFinding(rows, false),
  'pathfinding-with-copy': (rows) => pathFinding(rows, true),

  'l1-path-finder'(rows) {
    const walls = Uint8Array.from(rows.join(''), (cell) => Number(cell === '@'));
    const grid = require('ndarray')(walls, [rows.length, rows[0].length]);
    const planner = require('l1-path-finder')(grid);
    return ([row, col, toRow, toCol]) => () => planner.search(row, col, toRow, toCol, []);
  },

  easystar(rows) {
    const finder = new (require('easystarjs').js)();
    finder.setGrid(cellsOf(rows, 1, 0));
    finder.setAcceptableTiles([0]);
    finder.enableSync();
    return ([row, col, toRow, toCol]) => () => {
      let length;
      finder.findPath(col, row, toCol, toRow, (path) => (length = path ? Math.max(path.length - 1, 0) : -1));
      finder.calculate();
      return length;
    };
  },

  'mazed-moves': (rows) => mazedMap(rows, 'moves'),
  'mazed-path': (rows) => mazedMap(rows, 'path'),
  'mazed-prepared': (rows) => mazedMap(rows, 'corners', true),

  async 'mazed-inline'(rows) {
    const [mazed, maze] = [await loadMazed(), cellsOf(rows, 0, 1)];
    return (query) => () => mazed.solve({ maze, ...endsOf(query) }).length;
  },

  // The queries come twice, to warm up. The first of each half bears the time of the whole batch.
  async 'mazed-batch'(rows, queries) {
    const mazed = await loadMazed();
    const body = { maze: rows, queries: queries.slice(queries.length / 2).map(endsOf), output: ['moves'] };
    for (let i = 0; i < 10; i++) mazed.batch(body);
    let results;
    return (_, place) => () => {
      if (place % body.queries.length === 0) ({ results } = mazed.batch(body));
      return results[place % body.queries.length].length;
    };
  },
};

async function main() {
  const [header, ...lines] = fs.readFileSync(0, 'utf8').trimEnd().split('\n');
  const rowCount = Number.parseInt(header, 10);
  const queries = lines.slice(rowCount).map((line) => line.split(' ').map(Number));
  const searchFor = await PEERS[process.argv[2]](lines.slice(0, rowCount), queries);
  const answers = queries.map((query, place) => {
    const search = searchFor(query, place);
    const began = process.hrtime.bigint();
    const cost = search();
    const took = process.hrtime.bigint() - began;
    return `${Number.isFinite(cost) ? cost : -1} ${took}`;
  });
  console.log(answers.join('\n'));
}

main();
