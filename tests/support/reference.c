#include "support/reference.h"

#include <math.h>
#include <stdlib.h>

#include "support/suite.h"

static bool same_cell(MazedCell a, MazedCell b) {
    return a.row == b.row && a.col == b.col;
}

static bool is_among(MazedCells cells, MazedCell cell) {
    for (size_t i = 0; i < cells.count; i++) {
        if (same_cell(cells.cells[i], cell)) {
            return true;
        }
    }
    return false;
}

bool reference_can_stand(const Reference *reference, MazedCell cell) {
    int32_t size = reference->rules.agent_size;
    for (int32_t i = 0; i < size * size; i++) {
        MazedCell part = {cell.row + i / size, cell.col + i % size};
        if (mazed_grid_cost(reference->grid, part) == 0 || is_among(reference->blocked, part)) {
            return false;
        }
    }
    return true;
}

double reference_move_cost(const Reference *reference, MazedCell from, MazedCell to) {
    if (!reference_can_stand(reference, from) || !reference_can_stand(reference, to)) {
        return INFINITY;
    }
    double cost = mazed_grid_cost(reference->grid, to);
    if (from.row == to.row || from.col == to.col) {
        return cost;
    }
    static const int SIDES_NEEDED[] = {[MAZED_DIAGONAL_NEVER] = 3,
                                       [MAZED_DIAGONAL_NO_CORNER_CUTTING] = 2,
                                       [MAZED_DIAGONAL_CORNER_CUTTING] = 1,
                                       [MAZED_DIAGONAL_ALWAYS] = 0};
    int sides = reference_can_stand(reference, (MazedCell){from.row, to.col}) +
                reference_can_stand(reference, (MazedCell){to.row, from.col});
    bool allowed = sides >= SIDES_NEEDED[reference->rules.diagonal];
    return allowed ? cost * reference->rules.diagonal_cost : INFINITY;
}

/* The frontier is an unsorted list: slow, and plainly right. */
static int32_t take_cheapest(int32_t *frontier, size_t *count, const double *costs) {
    size_t best = 0;
    for (size_t i = 1; i < *count; i++) {
        best = costs[frontier[i]] < costs[frontier[best]] ? i : best;
    }
    int32_t cheapest = frontier[best];
    frontier[best] = frontier[--*count];
    return cheapest;
}

double *reference_costs(const Reference *reference, MazedCell source) {
    int32_t cols = mazed_grid_cols(reference->grid);
    size_t cells = (size_t)mazed_grid_rows(reference->grid) * (size_t)cols;
    double *costs = calloc(cells, sizeof *costs);
    int32_t *frontier = calloc(cells, sizeof *frontier);
    REQUIRE(costs && frontier, "no memory for the reference");
    for (size_t i = 0; i < cells; i++) {
        costs[i] = INFINITY;
    }
    size_t count = reference_can_stand(reference, source);
    frontier[0] = source.row * cols + source.col;
    costs[frontier[0]] = count ? 0 : INFINITY;
    while (count > 0) {
        int32_t at = take_cheapest(frontier, &count, costs);
        MazedCell from = {at / cols, at % cols};
        for (int32_t i = 0; i < 9; i++) {
            MazedCell to = {from.row + i / 3 - 1, from.col + i % 3 - 1};
            double cost = costs[at] + reference_move_cost(reference, from, to);
            int32_t next = to.row * cols + to.col;
            if (!isinf(cost) && cost < costs[next]) {
                if (isinf(costs[next])) {
                    frontier[count++] = next;
                }
                costs[next] = cost;
            }
        }
    }
    free(frontier);
    return costs;
}

double reference_cost(const Reference *reference, MazedCell source, MazedCell destination) {
    double *costs = reference_costs(reference, source);
    double cost = costs[destination.row * mazed_grid_cols(reference->grid) + destination.col];
    free(costs);
    return cost;
}

bool costs_equal(double a, double b) {
    return a == b || fabs(a - b) <= 1e-9 * fmin(a, b);
}

static MazedCell unit_step(MazedCell from, MazedCell to) {
    int32_t rows = to.row - from.row;
    int32_t cols = to.col - from.col;
    REQUIRE((rows || cols) && (!rows || !cols || abs(rows) == abs(cols)),
            "corners [%d,%d] and [%d,%d] are not in line", from.row, from.col, to.row, to.col);
    return (MazedCell){(rows > 0) - (rows < 0), (cols > 0) - (cols < 0)};
}

void reference_check_route(const Reference *reference, const MazedRoute *route, MazedCell source,
                           MazedCell destination, MazedCells stops) {
    const MazedCell *corners = route->corners.cells;
    REQUIRE(route->corners.count > 0 && same_cell(corners[0], source), "the route starts astray");
    MazedCell at = source;
    MazedCell heading = {0, 0};
    int64_t length = 0;
    double cost = 0;
    for (size_t i = 1; i < route->corners.count; i++) {
        MazedCell step = unit_step(at, corners[i]);
        REQUIRE(!same_cell(step, heading) || is_among(stops, at), "no turn at corner [%d,%d]",
                at.row, at.col);
        for (heading = step; !same_cell(at, corners[i]); length++) {
            MazedCell next = {at.row + step.row, at.col + step.col};
            cost += reference_move_cost(reference, at, next);
            REQUIRE(!isinf(cost), "illegal move into [%d,%d]", next.row, next.col);
            at = next;
        }
    }
    REQUIRE(same_cell(at, destination), "the route ends at [%d,%d]", at.row, at.col);
    REQUIRE(length == route->length, "%lld moves, not %lld", (long long)length,
            (long long)route->length);
    REQUIRE(costs_equal(cost, route->cost), "the moves cost %.12g, not %.12g", cost, route->cost);
}
