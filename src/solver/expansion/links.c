/* Stairs, lifts and teleporters: one move between any two cells on which the unit can stand. */
#include "grid/links.h"

#include <math.h>

#include "solver/expansion/expansion.h"

static bool exists(const Board *board) {
    return board->grid->links;
}

static double cheapest_link(const MazedGrid *grid) {
    const LinkTable *table = grid->links;
    return table->has_default_costs ? fmin(table->least_cost, grid->min_cost) : table->least_cost;
}

/* With 32 bits for the fraction of a cell, a link must cost enough for its rounding not to
 * matter, and all of them together must fit in the other bits. */
static void describe_costs(Board *board) {
    const LinkTable *table = board->grid->links;
    double total = 0;
    for (const MazedLink *link = table->links; link < table->links + table->count; link++) {
        double cells = link->has_cost ? link->cost / board->grid->min_cost : 1;
        total += cells;
        board->facts &= ~(cells == floor(cells) ? 0 : BOARD_WHOLE_LINKS);
        board->facts &= ~(cells == 0 || cells >= 1.0 / 8 ? 0 : BOARD_FIXED_LINKS);
    }
    board->facts &= ~(total < 0x1p28 ? 0 : BOARD_WHOLE_LINKS | BOARD_FIXED_LINKS);
}

static void describe(Board *board) {
    const LinkTable *table = board->grid->links;
    if (board_is(board, BOARD_ONE_COST) && table->most_cost > 0) {
        describe_costs(board);
    }
    board->facts &= ~(BOARD_PLAIN | (table->has_one_way ? BOARD_REVERSIBLE | BOARD_SYMMETRIC : 0));
    board->cheapest_move = fmin(board->cheapest_move, table->least_cost);
    board->max_move_cost = fmax(board->max_move_cost, table->most_cost);
}

static void expand_links(Expansion *expansion) {
    const MazedGrid *grid = expansion->board->grid;
    const LinkTable *table = grid->links;
    Node node = expansion->node;
    uint32_t next = expansion->resume ? expansion->resume : link_chain_first(table, node);
    for (; next && expansion->count < MOVES_AT_ONCE; next = link_chain_next(table, next)) {
        uint32_t number = (next - 1) / 2;
        bool is_at_to = (next - 1) % 2;
        const MazedLink *link = &table->links[number];
        Node other = grid_node(grid, is_at_to ? link->from : link->to);
        if (grid_node(grid, is_at_to ? link->to : link->from) == node &&
            grid_is_open(grid, other) && (!link->one_way || is_at_to == expansion->backward)) {
            double cost = link_cost(grid, link, expansion->backward ? node : other);
            expansion->moves[expansion->count++] = (Move){other, WAY_LINK + number, cost};
        }
    }
    expansion->resume = next;
}

static double walking_bound(const Board *board, Box from, Box to) {
    const MoveKind *steps = board->grid->hex ? &HEX_STEPS : &SQUARE_STEPS;
    return steps->lower_bound(board, from, to, INFINITY);
}

/* A route by links walks to its first, pays for at least one, and walks on from its last. */
static double lower_bound(const Board *board, Box from, Box to, double bound) {
    const LinkTable *table = board->grid->links;
    double by_links = walking_bound(board, from, table->entries) + cheapest_link(board->grid) +
                      walking_bound(board, table->exits, to);
    return by_links < bound ? by_links : bound;
}

const MoveKind LINKS = {exists, describe, expand_links, lower_bound};
