/* The layout of a grid. Cells are numbered along one line, with a wall before each row and a row
 * of walls above and below, so that every neighbour of a cell is a valid node and a search needs
 * no bounds checks. For 2 rows of 3 cells the pitch is 4:
 *
 *      0  1  2  3
 *      4 [5  6  7]
 *      8 [9 10 11]
 *     12 13 14 15 16
 *
 * The open bits, the costs and a search's own arrays all share this numbering. */
#ifndef MAZED_GRID_GRID_H
#define MAZED_GRID_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mazed/context.h"
#include "mazed/grid.h"

typedef int32_t Node;

/* Words of walls on either side of `open`, for reads that run past its ends. */
enum { GRID_GUARD_WORDS = 4 };

struct MazedGrid {
    int32_t rows;
    int32_t cols;
    int32_t pitch; /* from a node to the one below it */
    Node node_count;
    uint64_t *open; /* bit n % 64 of word n / 64 is node n */
    /* By node, and meaningless on walls. NULL while every open cell costs min_cost. */
    double *costs;
    double min_cost; /* bounds on the costs of open cells; 0 while there are none */
    double max_cost;
    bool borrows_costs;
};

static inline bool cell_equal(MazedCell a, MazedCell b) {
    return a.row == b.row && a.col == b.col;
}

static inline bool grid_contains(const MazedGrid *grid, MazedCell cell) {
    return cell.row >= 0 && cell.row < grid->rows && cell.col >= 0 && cell.col < grid->cols;
}

static inline Node grid_node(const MazedGrid *grid, MazedCell cell) {
    return (cell.row + 1) * grid->pitch + cell.col + 1;
}

static inline MazedCell grid_cell(const MazedGrid *grid, Node node) {
    return (MazedCell){node / grid->pitch - 1, node % grid->pitch - 1};
}

static inline bool grid_is_open(const MazedGrid *grid, Node node) {
    return grid->open[node >> 6] >> (node & 63) & 1;
}

/* `cell` may be one step outside the grid. */
static inline bool grid_cell_is_open(const MazedGrid *grid, MazedCell cell) {
    return grid_is_open(grid, grid_node(grid, cell));
}

static inline bool grid_is_uniform(const MazedGrid *grid) {
    return grid->costs == NULL;
}

/* The cost of entering an open node. */
static inline double grid_node_cost(const MazedGrid *grid, Node node) {
    return grid->costs ? grid->costs[node] : grid->min_cost;
}

/* The open bits of 64 nodes, with `node` in bit 0. It may be up to 128 outside the grid. */
static inline uint64_t grid_bits(const MazedGrid *grid, Node node) {
    const uint64_t *word = grid->open + (node >> 6);
    int shift = node & 63;
    return word[0] >> shift | word[1] << 1 << (63 - shift);
}

static inline size_t grid_word_count(const MazedGrid *grid) {
    return ((size_t)grid->node_count + 63) / 64;
}

/* Sets open bits, with `first` in bit 0, and leaves the costs to the caller. */
static inline void grid_set_bits(MazedGrid *grid, Node first, uint64_t bits) {
    uint64_t *word = grid->open + (first >> 6);
    int shift = first & 63;
    word[0] |= bits << shift;
    word[1] |= bits >> 1 >> (63 - shift);
}

/* The same for whole words of bits, each first flipped by `flips`. */
void grid_set_words(MazedGrid *grid, Node first, const uint64_t *bits, size_t count,
                    uint64_t flips);

/* Opens the walls whose bits are set, with `first` in bit 0, all at one cost. A second cost
 * takes a pass over the grid, which watches `stop`; that may be NULL. */
MazedStatus grid_open_bits(MazedGrid *grid, Node first, uint64_t bits, double cost,
                           const MazedStop *stop);

/* A grid with its own open bits and the costs of `grid`, which must outlive it. Its cells may be
 * closed but not opened. NULL when out of memory. */
MazedGrid *grid_overlay(const MazedGrid *grid);

size_t grid_open_count(const MazedGrid *grid);
size_t grid_bytes(const MazedGrid *grid);

#endif
