/* A field from the costs of the subgoals. The last segment of a cell's route starts at a subgoal or
 * an origin, and its moves may come in any order. So those along the row come first, and one pass
 * down the rows and one up add the rest, four cells at a time. */
#include "index/subgoals/subgoal_graph.h"
#include "solver/cost_rows.h"

static const ScratchKey ROWS = {"subgoal field rows"};
static const ScratchKey ORIGINS = {"subgoal field origins"};

typedef struct {
    const SubgoalGraph *graph;
    const MazedGrid *grid;
    double diagonal; /* the cost of such a move, or INFINITY */
    double limit;
    const double *reached; /* by subgoal */
    Node *origins;         /* in order, and then the grid's last node */
    double *rows[3];
    double *costs;
} FieldSweep;

/* Goes along the row both ways from a cell, for as long as it gains. */
SPECIALISED void spread_along_row(double *at, double move, TopBits *bits_of) {
    for (ptrdiff_t way = -1; way <= 1 && *at < INFINITY; way += 2) {
        FourCosts offers = *at + move * (FourCosts){1, 2, 3, 4};
        if (way < 0) {
            offers = __builtin_shufflevector(offers, offers, 3, 2, 1, 0);
        }
        double *last = at;
        for (;; offers += 4 * move, last += 4 * way) {
            double *four = way < 0 ? last - 4 : last + 1;
            FourWords gains = (FourWords)(offers < FOUR_AT(four));
            if (bits_of(&gains) != 15) {
                break;
            }
            FOUR_AT(four) = offers;
        }
        for (; *last + move < last[way]; last += way) {
            last[way] = *last + move;
        }
    }
}

/* It is `known` if either is NaN. */
SPECIALISED double lesser(double offer, double known) {
    return offer < known ? offer : known;
}

/* Sets `row` to `own`, lowered by the moves from the row `before`. */
SPECIALISED void relax_row(const FieldSweep *sweep, double *restrict row,
                           const double *restrict own, const double *restrict before) {
    double straight = sweep->grid->min_cost;
    double diagonal = sweep->diagonal;
    for (ptrdiff_t col = 0, end = (sweep->grid->cols + 3) & -4; col < end; col++) {
        /* Each is the diagonal's cost, or NaN if it would pass a wall. */
        double from_left = lesser(diagonal, own[col - 1] + (before[col] + diagonal));
        double from_right = lesser(diagonal, own[col + 1] + (before[col] + diagonal));
        double least = lesser(before[col] + straight, own[col]);
        least = lesser(before[col - 1] + from_left, least);
        row[col] = lesser(before[col + 1] + from_right, least);
    }
}

SPECIALISED void store_row(const FieldSweep *sweep, double *restrict costs,
                           const double *restrict row) {
    double limit = sweep->limit;
    ptrdiff_t col = 0;
    for (ptrdiff_t end = sweep->grid->cols & -4; col < end; col++) {
        costs[col] = row[col] <= limit ? row[col] : INFINITY;
    }
    for (; col < sweep->grid->cols; col++) {
        costs[col] = row[col] <= limit ? row[col] : INFINITY;
    }
}

SPECIALISED MazedStatus sweep_down(const FieldSweep *sweep, const MazedStop *stop,
                                   TopBits *bits_of) {
    const MazedGrid *grid = sweep->grid;
    const SubgoalGraph *graph = sweep->graph;
    size_t cols = (size_t)grid->cols;
    double *own = sweep->rows[2];
    const Node *origin = sweep->origins;
    uint32_t subgoal = 0;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        cost_row_load(own, grid, row, NULL);
        Node first = grid_node(grid, (MazedCell){row, 0});
        for (; *origin < first + grid->cols; origin++) {
            own[*origin - first] = 0;
        }
        uint32_t first_subgoal = subgoal;
        for (; subgoal < graph->count && graph->cells[subgoal].row == row; subgoal++) {
            double *at = own + graph->cells[subgoal].col;
            *at = lesser(sweep->reached[subgoal], *at);
        }
        for (const Node *each = origin; each > sweep->origins && each[-1] >= first; each--) {
            spread_along_row(own + (each[-1] - first), grid->min_cost, bits_of);
        }
        for (uint32_t each = first_subgoal; each < subgoal; each++) {
            spread_along_row(own + graph->cells[each].col, grid->min_cost, bits_of);
        }
        relax_row(sweep, sweep->rows[row % 2], own, sweep->rows[1 - row % 2]);
        memcpy(sweep->costs + (size_t)row * cols, sweep->rows[row % 2], cols * sizeof *own);
        status = stop_meter_add(&meter, cols / 4 + 1);
    }
    return status;
}

SPECIALISED MazedStatus sweep_up(const FieldSweep *sweep, const MazedStop *stop) {
    size_t cols = (size_t)sweep->grid->cols;
    double *own = sweep->rows[2];
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int32_t row = sweep->grid->rows - 1; row >= 0 && status == MAZED_OK; row--) {
        double *costs = sweep->costs + (size_t)row * cols;
        if (row < sweep->grid->rows - 1) { /* the last is still there */
            memcpy(own, costs, cols * sizeof *own);
            relax_row(sweep, sweep->rows[row % 2], own, sweep->rows[1 - row % 2]);
        }
        store_row(sweep, costs, sweep->rows[row % 2]);
        status = stop_meter_add(&meter, cols / 4 + 1);
    }
    return status;
}

SPECIALISED MazedStatus sweep_rows(const FieldSweep *sweep, const MazedStop *stop,
                                   TopBits *bits_of) {
    MazedStatus status = sweep_down(sweep, stop, bits_of);
    if (status != MAZED_OK) {
        return status;
    }
    return sweep_up(sweep, stop);
}

CPU_AVX2 static MazedStatus sweep_rows_with_avx2(const FieldSweep *sweep, const MazedStop *stop) {
    return sweep_rows(sweep, stop, top_bits_with_avx2);
}

static int compare_nodes(const void *a, const void *b) {
    return *(const Node *)a - *(const Node *)b;
}

MazedStatus subgoal_field(const SubgoalGraph *graph, MazedCells origins, double limit,
                          const MazedContext *context, double *costs) {
    const Board *board = graph->visibility.board;
    const MazedGrid *grid = board->grid;
    FieldSweep sweep = {
        .graph = graph,
        .grid = grid,
        .diagonal = board_is(board, BOARD_STRAIGHT_ONLY)
                        ? INFINITY
                        : grid->min_cost * board->rules.diagonal_cost,
        .limit = limit,
        .origins = scratch_get(context->workspace, &ORIGINS, origins.count + 1, sizeof(Node)),
        .costs = costs};
    if (!sweep.origins || !cost_rows_take(context->workspace, &ROWS, grid->cols, sweep.rows, 3)) {
        return MAZED_NO_MEMORY;
    }
    size_t count = 0;
    for (size_t i = 0; i < origins.count; i++) {
        sweep.origins[count] = grid_node(grid, origins.cells[i]);
        count += grid_is_open(grid, sweep.origins[count]);
    }
    qsort(sweep.origins, count, sizeof *sweep.origins, compare_nodes);
    sweep.origins[count] = grid->node_count - 1;
    MazedStatus status = subgoal_graph_flood(graph, origins, context, &sweep.reached);
    if (status != MAZED_OK) {
        return status;
    }
    return cpu_uses_avx2() ? sweep_rows_with_avx2(&sweep, context->stop)
                           : sweep_rows(&sweep, context->stop, top_bits);
}
