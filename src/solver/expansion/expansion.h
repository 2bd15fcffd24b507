/* The one description of a board's moves, which need be neither reversible nor between neighbours:
 * a node's successors and predecessors, and a lower bound on the cost of a route. It is what
 * Warthog calls an expansion policy. Whatever is not tuned for declared facts of a board goes
 * through it:
 *
 *     Expansion moves;
 *     for (const Move *move = successors(&moves, board, node); move; move = next_move(&moves))
 *
 * A new kind of move is a file that defines a MoveKind, and its row in expansion.c. */
#ifndef MAZED_SOLVER_EXPANSION_EXPANSION_H
#define MAZED_SOLVER_EXPANSION_EXPANSION_H

#include "grid/box.h"
#include "grid/route.h"
#include "solver/board.h"

/* Two moves may join the same nodes, and a link may return to its own. */
typedef struct {
    Node node;   /* the other end: where a successor leads, or where a predecessor comes from */
    Way way;     /* as the unit makes it, in either case */
    double cost; /* 0 only for a free link */
} Move;

enum { MOVES_AT_ONCE = ALL_DIRECTIONS };

/* Steps come in the order of Direction, and then links in theirs. */
typedef struct {
    const Board *board;
    Node node;
    bool backward;
    unsigned kinds_left;
    uint32_t resume; /* a kind's own note of where it left off; 0 at its start and at its end */
    unsigned count;
    unsigned taken;
    Move moves[MOVES_AT_ONCE];
} Expansion;

typedef struct {
    bool (*exists)(const Board *board);
    /* Takes away the facts that these moves make untrue, and widens the bounds on a move's cost. */
    void (*describe)(Board *board);
    /* Fills `moves` and `count`. It is called again for as long as it leaves `resume` set. */
    void (*expand)(Expansion *expansion);
    /* A lower bound for routes by this and the earlier kinds, given `bound` for those alone. */
    double (*lower_bound)(const Board *board, Box from, Box to, double bound);
} MoveKind;

extern const MoveKind SQUARE_STEPS;
extern const MoveKind HEX_STEPS;
extern const MoveKind LINKS;

/* Sets the board's kinds of move, its facts and its bounds. */
void expansion_describe(Board *board);

const Move *expansion_refill(Expansion *expansion);

/* NULL after the last. A move lasts until the next call. */
static inline const Move *next_move(Expansion *expansion) {
    if (expansion->taken < expansion->count) {
        return &expansion->moves[expansion->taken++];
    }
    return expansion->kinds_left ? expansion_refill(expansion) : NULL;
}

/* `node` is open. */
static inline const Move *expand(Expansion *expansion, const Board *board, Node node,
                                 bool backward) {
    expansion->board = board;
    expansion->node = node;
    expansion->backward = backward;
    expansion->kinds_left = board->move_kinds;
    expansion->resume = 0;
    return expansion_refill(expansion);
}

static inline const Move *successors(Expansion *expansion, const Board *board, Node node) {
    return expand(expansion, board, node, false);
}

static inline const Move *predecessors(Expansion *expansion, const Board *board, Node node) {
    return expand(expansion, board, node, true);
}

/* The one that is made in this way. NULL if there is none. */
static inline const Move *find_move(Expansion *expansion, const Board *board, Node node,
                                    bool backward, Way way) {
    const Move *move = expand(expansion, board, node, backward);
    while (move && move->way != way) {
        move = next_move(expansion);
    }
    return move;
}

/* No route from one box to the other costs less. Consistent: no move lowers it by more than the
 * move costs, at either end. */
double board_lower_bound(const Board *board, Box from, Box to);

static inline Box node_box(const Board *board, Node node) {
    MazedCell cell = grid_cell(board->grid, node);
    return (Box){cell, cell};
}

/* Whether every move of a route, which starts on an open cell, is one of the board's. */
bool board_allows_route(const Board *board, const MazedRoute *route);

#endif
