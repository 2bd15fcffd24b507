/* What can be asked about the routes from a source, besides which is cheapest. A route here is a
 * sequence of cells that ends at the first destination it enters. Where two moves join the same
 * cells, only the cheaper one counts. Each function works on any board. */
#ifndef MAZED_SOLVER_QUESTIONS_QUESTIONS_H
#define MAZED_SOLVER_QUESTIONS_QUESTIONS_H

#include <string.h>

#include "base/stop.h"
#include "solver/search/search.h"
#include "solver/workspace.h"

typedef struct {
    const Board *board;
    const MazedContext *context;
    MazedCell source;        /* open */
    MazedCells destinations; /* walls among them are passed over */
    double limit;            /* the most that a route may cost, or INFINITY */
    MazedAlgorithm flood;    /* the quickest method for a search that fills the board */
    MazedAlgorithm aimed;    /* and for one that looks for the destinations */
} Question;

/* How many cheapest routes there are, up to MAZED_MAX_COUNT. There is one, and no move is free.
 * `field` may be NULL. Where all steps cost about the same, it may give the cost from the source to
 * each cell, row by row, and so spare a search. */
MazedStatus count_cheapest_routes(const Question *question, const double *field, uint64_t *count);

/* Lists the cells of a route whose closing would break it, in order and without its ends: those
 * that it enters, and those whose corners it needs to pass. A cell may be listed twice. */
MazedStatus list_cells_needed(const Question *question, const MazedRoute *route,
                              MazedCellList *cells);

/* Whether some diagonal move might need this open cell as its corner. */
bool may_be_corner(const Board *board, Node node);

/* The cells whose closing leaves no route at any cost, given any one route. */
MazedStatus find_chokepoints(const Question *question, const MazedRoute *route,
                             MazedCellList *chokepoints);

/* Takes route number `rank`, and may change it. Ranks may start again from 0. */
typedef MazedStatus RouteSink(void *owner, size_t rank, MazedRoute *route);

/* Gives the sink the `most` cheapest routes that enter no cell twice, in order. There is one. If
 * `first` is not NULL, it is a cheapest, and comes first. */
MazedStatus rank_routes(const Question *question, const MazedRoute *first, size_t most,
                        RouteSink *sink, void *owner);

/* Whether it has a textbook form here. */
bool textbook_has(MazedAlgorithm algorithm);

/* Lists the cells in the order in which that form first expands them. A breadth-first or best-first
 * search also sets `route`, if it finds one. */
MazedStatus textbook_search(const Question *question, MazedAlgorithm algorithm,
                            MazedCellList *visited, MazedRoute *route);

/* Whether a search as far as this route leads would cover most of the board, however well aimed. */
static inline bool route_is_winding(const Board *board, const MazedRoute *route) {
    return route->length > board->grid->rows + board->grid->cols;
}

/* The rest is shared by their files. */

/* A plane that is all zeros. NULL when out of memory. */
static inline uint64_t *empty_plane(const Question *question, const ScratchKey *key) {
    size_t words = grid_word_count(question->board->grid) + 1;
    uint64_t *plane = scratch_get(question->context->workspace, key, words, sizeof *plane);
    return plane ? memset(plane, 0, words * sizeof *plane) : NULL;
}

static inline void plane_add(uint64_t *plane, Node node) {
    plane[node >> 6] |= UINT64_C(1) << (node & 63);
}

static inline void plane_remove(uint64_t *plane, Node node) {
    plane[node >> 6] &= ~(UINT64_C(1) << (node & 63));
}

/* An item for each node, holding whatever was there. NULL when out of memory. */
static inline void *node_array(const Question *question, const ScratchKey *key, size_t item_size) {
    return scratch_get(question->context->workspace, key, (size_t)question->board->grid->node_count,
                       item_size);
}

/* As expand(), but with no call on a plain board. */
static inline const Move *expand_inline(Expansion *expansion, const Board *board, Node node,
                                        bool backward) {
    if (!board_is(board, BOARD_PLAIN)) {
        return expand(expansion, board, node, backward);
    }
    const MazedGrid *grid = board->grid;
    unsigned count = 0;
    for (unsigned sides = moves_from(grid, board->rules.diagonal, node); sides;
         sides &= sides - 1) {
        Direction side = (Direction)__builtin_ctz(sides);
        Node other = node + direction_offset(grid, side);
        expansion->moves[count++] =
            (Move){other, backward ? direction_opposite(side) : side,
                   move_cost(grid, &board->rules, side, backward ? node : other)};
    }
    expansion->count = count;
    expansion->taken = 1;
    expansion->kinds_left = 0;
    return count ? expansion->moves : NULL;
}

/* A stack of nodes in the workspace. Start it with its first two members. */
typedef struct {
    MazedWorkspace *workspace;
    const ScratchKey *key;
    Node *nodes;
    size_t count;
    size_t capacity;
} NodeStack;

/* False when out of memory. */
static inline bool node_stack_push(NodeStack *stack, Node node) {
    if (stack->count == stack->capacity) {
        stack->nodes = scratch_grow(stack->workspace, stack->key, stack->count + 1,
                                    sizeof *stack->nodes, &stack->capacity);
    }
    if (stack->nodes) {
        stack->nodes[stack->count++] = node;
    }
    return stack->nodes != NULL;
}

#endif
