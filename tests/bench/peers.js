// Usage: node peers.js pathfinding|l1-path-finder < PROBLEM
// Runs an npm pathfinder on four-way queries, with the input and output of baseline_search.c.
'use strict';

const fs = require('fs');

// Each takes the rows and returns a function from a query to the search that is timed.
const PEERS = {
  pathfinding(rows) {
    const { AStarFinder, Grid } = require('pathfinding');
    const grid = new Grid(rows.map((row) => Array.from(row, (cell) => Number(cell === '@'))));
    const finder = new AStarFinder();
    return ([row, col, toRow, toCol]) => {
      const copy = grid.clone(); // a search spoils its grid; the copying is not timed
      return () => finder.findPath(col, row, toCol, toRow, copy).length - 1;
    };
  },

  'l1-path-finder'(rows) {
    const walls = Uint8Array.from(rows.join(''), (cell) => Number(cell === '@'));
    const grid = require('ndarray')(walls, [rows.length, rows[0].length]);
    const planner = require('l1-path-finder')(grid);
    return ([row, col, toRow, toCol]) => () => planner.search(row, col, toRow, toCol, []);
  },
};

const [header, ...lines] = fs.readFileSync(0, 'utf8').trimEnd().split('\n');
const rowCount = Number.parseInt(header, 10);
const searchFor = PEERS[process.argv[2]](lines.slice(0, rowCount));

const answers = lines.slice(rowCount).map((line) => {
  const search = searchFor(line.split(' ').map(Number));
  const began = process.hrtime.bigint();
  const cost = search();
  const took = process.hrtime.bigint() - began;
  return `${Number.isFinite(cost) ? cost : -1} ${took}`;
});
console.log(answers.join('\n'));
