#include "solver/jps/estimate.h"

#include <math.h>

#include "grid/links.h"

/* With more links than this, finding the shortcuts takes longer than the search that they save. */
enum { MOST_LINKS_CONSIDERED = 64 };

static const FixedCost UNBOUNDED = INT64_MAX / 2;

static inline FixedCost wrapped_cost(const Estimate *estimate, MazedCell from, MazedCell to) {
    int32_t rows = abs(from.row - to.row);
    int32_t cols = abs(from.col - to.col);
    int32_t other_rows = estimate->periods.row - rows;
    int32_t other_cols = estimate->periods.col - cols;
    return octile_cost(estimate, rows < other_rows ? rows : other_rows,
                       cols < other_cols ? cols : other_cols);
}

FixedCost least_cost(const Estimate *estimate, MazedCell from) {
    FixedCost least = wrapped_cost(estimate, from, estimate->goal);
    for (int i = 0; i < estimate->shortcut_count; i++) {
        const Shortcut *shortcut = &estimate->shortcuts[i];
        FixedCost cost = wrapped_cost(estimate, from, shortcut->cell) + shortcut->cost;
        least = cost < least ? cost : least;
    }
    return least < estimate->by_other_links ? least : estimate->by_other_links;
}

FixedCost fixed_move_cost(const Estimate *estimate, const MazedGrid *grid, Way way, double cost) {
    if (way >= WAY_LINK) {
        return llround(cost / grid->min_cost * (double)STRAIGHT_COST);
    }
    return direction_is_diagonal((Direction)way) ? estimate->diagonal_cost : STRAIGHT_COST;
}

/* Of the links that would lower the estimate at their entrance, the one nearest the goal. */
static Shortcut next_shortcut(const Estimate *estimate, const MazedGrid *grid) {
    Shortcut best = {.cost = UNBOUNDED};
    for (size_t i = 0; i < grid_link_count(grid); i++) {
        const MazedLink *link = &grid->links->links[i];
        MazedCell ends[] = {link->from, link->to};
        FixedCost bounds[] = {least_cost(estimate, ends[0]), least_cost(estimate, ends[1])};
        int entrance = !link->one_way && bounds[1] > bounds[0];
        FixedCost cost =
            bounds[!entrance] + fixed_move_cost(estimate, grid, WAY_LINK, link_cost(grid, link, 0));
        if (cost < bounds[entrance] && cost < best.cost) {
            best = (Shortcut){ends[entrance], cost};
        }
    }
    return best;
}

/* The pruning needs a diagonal to cost more than one straight move and less than two. The nudge
 * that keeps it so is too small to outweigh one move on any grid. */
static FixedCost fixed_diagonal_cost(double cost) {
    FixedCost fixed = llround(cost * (double)STRAIGHT_COST);
    return fixed + (fixed == STRAIGHT_COST) - (fixed == 2 * STRAIGHT_COST);
}

/* The shortcuts are found as by Dijkstra's algorithm, from the goal over the links. */
Estimate estimate_for(const MazedGrid *grid, double diagonal_cost, MazedCell goal) {
    Estimate estimate = {.goal = goal,
                         .diagonal_cost = fixed_diagonal_cost(diagonal_cost),
                         .periods = {grid->wrap & MAZED_WRAP_VERTICAL ? grid->rows : INT32_MAX,
                                     grid->wrap & MAZED_WRAP_HORIZONTAL ? grid->cols : INT32_MAX},
                         .by_other_links = UNBOUNDED};
    if (grid_link_count(grid) > MOST_LINKS_CONSIDERED) {
        estimate.by_other_links = 0;
        return estimate;
    }
    Shortcut next = next_shortcut(&estimate, grid);
    while (next.cost < UNBOUNDED && estimate.shortcut_count < MOST_SHORTCUTS) {
        estimate.shortcuts[estimate.shortcut_count++] = next;
        next = next_shortcut(&estimate, grid);
    }
    estimate.by_other_links = next.cost;
    return estimate;
}
