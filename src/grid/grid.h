/* The layout of a grid. Cells are numbered along one line, with a wall before each row and a row
 * of walls above and below, so that every neighbour of a cell is a valid node and a search needs
 * no bounds checks. For 2 rows of 3 cells the pitch is 4:
 *
 *      0  1  2  3
 *      4 [5  6  7]
 *      8 [9 10 11]
 *     12 13 14 15 16
 *
 * The open bits, the costs and a search's own arrays all share this numbering.
 *
 * Costs take one of three forms, and a grid moves on to the next when it must. While all open cells
 * cost the same, that is `min_cost`. Up to 256 costs are `classes` with a `palette`. More are
 * `numbers`. A wall has a class or a number too, which means nothing, but is safe to read. */
#ifndef MAZED_GRID_GRID_H
#define MAZED_GRID_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "grid/palette.h"
#include "mazed/context.h"
#include "mazed/grid.h"
#include "mazed/query.h"
#include "mazed/world.h"

typedef int32_t Node;

/* Words of walls on either side of `open`, for reads that run past its ends. */
enum { GRID_GUARD_WORDS = 4 };

typedef struct DraftPool DraftPool;
typedef struct LinkTable LinkTable;

/* The blocks that an overlay shares with its base until it changes them. */
typedef enum {
    GRID_CLASSES = 1,
    GRID_PALETTE = 2,
    GRID_NUMBERS = 4,
    GRID_BARRED = 8,
    GRID_ONE_WAY = 16,
    GRID_LINKS = 32,
    GRID_COSTS = GRID_CLASSES | GRID_PALETTE | GRID_NUMBERS,
    GRID_ALL_PARTS = 63,
} GridPart;

struct MazedGrid {
    int32_t rows;
    int32_t cols;
    int32_t pitch; /* from a node to the one below it */
    Node node_count;
    uint64_t *open;   /* bit n % 64 of word n / 64 is node n */
    uint8_t *classes; /* by node */
    Palette *palette; /* NULL just when `classes` is. Grids may share classes and differ in this */
    double *numbers;  /* by node; NULL while there are classes */
    double min_cost;  /* bounds on the costs of open cells; 0 while there are none */
    double max_cost;
    /* The world, as grid/world.h and grid/links.h read it. Each block is NULL until needed. */
    uint64_t *barred;
    uint64_t *one_way;
    LinkTable *links;
    bool has_fences; /* not all that is barred comes from one-way areas */
    MazedWrap wrap;
    MazedHex hex;
    MazedClearance clearance; /* applied when a map is made */
    unsigned borrowed;        /* a bit for each GridPart that is another grid's */
    /* NULL unless it is a draft, as grid/draft.h has them. */
    DraftPool *pool;
    uint64_t *touched; /* a bit for each word of `open` */
};

static inline bool cell_equal(MazedCell a, MazedCell b) {
    return a.row == b.row && a.col == b.col;
}

/* In reading order. */
static inline bool cell_precedes(MazedCell a, MazedCell b) {
    return a.row != b.row ? a.row < b.row : a.col < b.col;
}

/* For qsort(), in reading order. */
int compare_cells(const void *a, const void *b);

/* A row or a column that lies less than the grid's size beyond a wrapped edge. */
static inline int32_t wrapped(int32_t place, int32_t size) {
    return place < 0 ? place + size : place >= size ? place - size : place;
}

static inline bool grid_contains(const MazedGrid *grid, MazedCell cell) {
    return cell.row >= 0 && cell.row < grid->rows && cell.col >= 0 && cell.col < grid->cols;
}

static inline bool grid_contains_all(const MazedGrid *grid, MazedCells cells) {
    bool contains = cells.cells || cells.count == 0;
    for (size_t i = 0; i < cells.count && contains; i++) {
        contains = grid_contains(grid, cells.cells[i]);
    }
    return contains;
}

static inline bool grid_contains_area(const MazedGrid *grid, MazedArea area) {
    return grid_contains(grid, area.low) && grid_contains(grid, area.high) &&
           area.low.row <= area.high.row && area.low.col <= area.high.col;
}

static inline bool cost_is_valid(double cost) {
    return cost >= MAZED_MIN_COST && cost <= MAZED_MAX_COST;
}

static inline Node grid_node(const MazedGrid *grid, MazedCell cell) {
    return (cell.row + 1) * grid->pitch + cell.col + 1;
}

static inline MazedCell grid_cell(const MazedGrid *grid, Node node) {
    return (MazedCell){node / grid->pitch - 1, node % grid->pitch - 1};
}

/* A plane is a bit for each node, laid out as `open` is. */

static inline bool plane_has(const uint64_t *plane, Node node) {
    return plane[node >> 6] >> (node & 63) & 1;
}

/* The bits of 64 nodes, with `node` in bit 0. It may be up to 128 outside the grid. */
static inline uint64_t plane_bits(const uint64_t *plane, Node node) {
    const uint64_t *word = plane + (node >> 6);
    int shift = node & 63;
    return word[0] >> shift | word[1] << 1 << (63 - shift);
}

static inline void plane_set_bits(uint64_t *plane, Node first, uint64_t bits) {
    uint64_t *word = plane + (first >> 6);
    int shift = first & 63;
    word[0] |= bits << shift;
    word[1] |= bits >> 1 >> (63 - shift);
}

static inline void plane_clear_bits(uint64_t *plane, Node first, uint64_t bits) {
    uint64_t *word = plane + (first >> 6);
    int shift = first & 63;
    word[0] &= ~(bits << shift);
    word[1] &= ~(bits >> 1 >> (63 - shift));
}

/* A bit for each node from `first` to `last`, or for the first 64 of them. */
static inline uint64_t bits_up_to(Node first, Node last) {
    return last - first < 63 ? (UINT64_C(2) << (last - first)) - 1 : UINT64_MAX;
}

static inline bool grid_is_open(const MazedGrid *grid, Node node) {
    return plane_has(grid->open, node);
}

/* `cell` may be one step outside the grid. */
static inline bool grid_cell_is_open(const MazedGrid *grid, MazedCell cell) {
    return grid_is_open(grid, grid_node(grid, cell));
}

static inline bool grid_is_uniform(const MazedGrid *grid) {
    return !grid->classes && !grid->numbers;
}

/* Whether they are sure to agree on the cost of every cell, without a look at any. */
static inline bool grids_share_costs(const MazedGrid *a, const MazedGrid *b) {
    return a->classes == b->classes && a->palette == b->palette && a->numbers == b->numbers &&
           (!grid_is_uniform(a) || a->min_cost == b->min_cost);
}

/* The cost of entering an open node. */
static inline double grid_node_cost(const MazedGrid *grid, Node node) {
    if (grid->classes) {
        return grid->palette->costs[grid->classes[node]];
    }
    return grid->numbers ? grid->numbers[node] : grid->min_cost;
}

/* What to prefetch for a node's cost, on a grid that is not uniform. */
static inline const void *grid_cost_address(const MazedGrid *grid, Node node) {
    return grid->classes ? (const void *)(grid->classes + node) : grid->numbers + node;
}

static inline uint64_t grid_bits(const MazedGrid *grid, Node node) {
    return plane_bits(grid->open, node);
}

static inline size_t grid_word_count(const MazedGrid *grid) {
    return ((size_t)grid->node_count + 63) / 64;
}

/* Tells a draft that these cells change. */
static inline void grid_touch(MazedGrid *grid, Node first, uint64_t bits) {
    if (grid->touched && bits) {
        plane_set_bits(grid->touched, (first + __builtin_ctzll(bits)) >> 6, 1);
        plane_set_bits(grid->touched, (first + 63 - __builtin_clzll(bits)) >> 6, 1);
    }
}

/* These two open and close cells, with `first` in bit 0, and leave their costs as they are. */

static inline void grid_set_bits(MazedGrid *grid, Node first, uint64_t bits) {
    plane_set_bits(grid->open, first, bits);
    grid_touch(grid, first, bits);
}

static inline void grid_clear_bits(MazedGrid *grid, Node first, uint64_t bits) {
    plane_clear_bits(grid->open, first, bits);
    grid_touch(grid, first, bits);
}

/* Opens whole words of bits, each first flipped by `flips`. The grid is no draft. */
void grid_set_words(MazedGrid *grid, Node first, const uint64_t *bits, size_t count,
                    uint64_t flips);

/* Opens the cells whose bits are set, with `first` in bit 0, all at one cost. The 257th cost
 * takes a pass over the grid, which watches `stop`; that may be NULL. */
MazedStatus grid_open_bits(MazedGrid *grid, Node first, uint64_t bits, double cost,
                           const MazedStop *stop);

/* Opens up to 64 cells from `first`, each at its own cost. A cost of 0 leaves a cell as it is. */
MazedStatus grid_open_costs(MazedGrid *grid, Node first, const double *costs, size_t count,
                            const MazedStop *stop);

typedef struct {
    size_t first;
    size_t end;
} WordRange;

/* compare.c: moves `words`, which starts as {0}, on to the next in which two grids of one size may
 * differ. False at the end. It takes time for their open bits, and for their costs unless they
 * share them; but for a draft of `old`, only for what that touched. */
bool grid_next_changes(const MazedGrid *old, const MazedGrid *grid, WordRange *words);

/* These two give up a part of `grid`, and borrow that of `other`, which has its size. */
void grid_borrow_costs(MazedGrid *grid, const MazedGrid *other);
void grid_borrow_world(MazedGrid *grid, const MazedGrid *other);

/* Gives up the costs of `grid`, so that every open cell costs `cost`. */
void grid_make_uniform(MazedGrid *grid, double cost);

/* Gives an overlay its own copy of each of these GridParts that it still borrows. */
MazedStatus grid_own(MazedGrid *grid, unsigned parts);

/* Frees a grid for good. mazed_grid_free(), in draft.c, first offers a draft to its pool. */
void grid_destroy(MazedGrid *grid);

size_t grid_open_count(const MazedGrid *grid);

/* What it owns; 0 for NULL. */
size_t grid_bytes(const MazedGrid *grid);

#endif
