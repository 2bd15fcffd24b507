#include "solver/expansion/expansion.h"

#include <math.h>

#include "base/array.h"

static const MoveKind *const KINDS[] = {&SQUARE_STEPS, &HEX_STEPS, &LINKS};

void expansion_describe(Board *board) {
    board->facts = BOARD_PLAIN | BOARD_REVERSIBLE | BOARD_SYMMETRIC | BOARD_STRAIGHT_ONLY |
                   BOARD_WHOLE_LINKS | BOARD_FIXED_LINKS;
    board->move_kinds = 0;
    board->cheapest_move = board->grid->min_cost;
    board->max_move_cost = board->grid->max_cost;
    if (grid_is_uniform(board->grid)) {
        board->facts |= BOARD_ONE_COST;
    } else {
        board->facts &= ~BOARD_SYMMETRIC;
    }
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        if (KINDS[kind]->exists(board)) {
            board->move_kinds |= 1U << kind;
            KINDS[kind]->describe(board);
        }
    }
}

const Move *expansion_refill(Expansion *expansion) {
    expansion->count = 0;
    while (expansion->count == 0 && expansion->kinds_left) {
        KINDS[__builtin_ctz(expansion->kinds_left)]->expand(expansion);
        expansion->kinds_left &= expansion->kinds_left - (expansion->resume == 0);
    }
    expansion->taken = 1;
    return expansion->count ? expansion->moves : NULL;
}

double board_lower_bound(const Board *board, Box from, Box to) {
    double bound = INFINITY;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        bound = board->move_kinds >> i & 1 ? KINDS[i]->lower_bound(board, from, to, bound) : bound;
    }
    return bound;
}

static bool allows_move(const Board *board, Node from, Way way, Node to) {
    if (board_is(board, BOARD_PLAIN)) {
        return way < WAY_LINK && moves_from(board->grid, board->rules.diagonal, from) >> way & 1;
    }
    Expansion moves;
    const Move *move = find_move(&moves, board, from, false, way);
    return move && move->node == to;
}

bool board_allows_route(const Board *board, const MazedRoute *route) {
    RouteWalk walk = route_walk(route);
    route_walk_next(&walk);
    for (Node from = grid_node(board->grid, walk.cell); route_walk_next(&walk);) {
        Node to = grid_node(board->grid, walk.cell);
        if (!allows_move(board, from, walk.way, to)) {
            return false;
        }
        from = to;
    }
    return true;
}
