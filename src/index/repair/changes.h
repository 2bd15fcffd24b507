/* What repairs need to know about a changed board. Each part is worked out when first asked for,
 * and kept in the workspace for as long as the questions are about that board. */
#ifndef MAZED_INDEX_REPAIR_CHANGES_H
#define MAZED_INDEX_REPAIR_CHANGES_H

#include "index/kinds.h"
#include "index/repair/repair.h"
#include "solver/expansion/expansion.h"

enum { MOST_LISTED = 256 };

/* In the order of their nodes. */
typedef struct {
    MazedCell cells[MOST_LISTED];
    size_t count;
    bool overflows;
} CellSet;

/* Where `cell` is, or would be put. */
size_t cell_set_place(const CellSet *set, MazedCell cell);

static inline bool cell_set_has(const CellSet *set, MazedCell cell) {
    size_t place = cell_set_place(set, cell);
    return place < set->count && cell_equal(set->cells[place], cell);
}

typedef struct {
    Repair repair;
    const Board *old; /* the indexed board */
    uint64_t serials[2];
    Box box; /* around both ends of every move that differs, if the board is plain */
    /* The opened and cheapened cells and their neighbours: every move that is new or cheaper joins
     * two of them. */
    CellSet portals;
    Box portal_box;
    /* From each portal to each, by one move or by a route of the old board; NULL until asked. */
    const double *portal_costs;
    CellSet subgoals; /* the portals, and the board's subgoals beside a change */
    bool knows_subgoals;
} Changes;

/* NULL when out of memory. */
Changes *changes_of(const Repair *repair, MazedWorkspace *workspace);

/* Needs an index with tables. */
MazedStatus changes_find_portal_costs(Changes *changes, const MazedContext *context);

/* NULL unless subgoals serve both boards. */
const CellSet *changes_subgoals(Changes *changes);

static inline bool changes_was_open(const Changes *changes, MazedCell cell) {
    return grid_cell_is_open(changes->old->grid, cell);
}

/* Whether both boards are plain, and all their open cells cost the same. */
static inline bool changes_keep_one_cost(const Changes *changes) {
    const Board *board = changes->repair.board;
    return board_is(board, BOARD_PLAIN | BOARD_ONE_COST) &&
           board_is(changes->old, BOARD_PLAIN | BOARD_ONE_COST) &&
           board->grid->min_cost == changes->old->grid->min_cost;
}

/* Whether a straight run of the old board is still there, and no more expensive. The board is
 * plain. */
bool changes_spare_run(const Changes *changes, MazedCell from, MazedCell to);

/* The same for a route, on any board. If not, `is_late` says whether it breaks nearer its end. */
bool changes_spare_route(const Changes *changes, const MazedRoute *route, bool *is_late);

#endif
