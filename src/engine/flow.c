#include "engine/flow.h"

#include "base/stop.h"
#include "solver/cost_rows.h"

static const ScratchKey ROWS = {"flow rows"};

static bool leads_downhill(const SearchTree *search, Node node, Node next, double cost) {
    double here = search->costs[node];
    double there = search_cost(search, next);
    return there < here && there + cost <= here * MOVE_ROUNDING;
}

/* The first move that starts a cheapest route. Each must lower the cost, or the flow could circle;
 * where a cheap move vanishes in a vast sum, none does, and the way that the search came serves. */
static Way downhill(const SearchTree *search, Node node) {
    Expansion moves;
    const Move *move = successors(&moves, search->board, node);
    while (move && !leads_downhill(search, node, move->node, move->cost)) {
        move = next_move(&moves);
    }
    return move ? move->way : search_arrival(search, node).way;
}

static char flow_letter(const SearchTree *search, Node node) {
    if (!search_has_settled(search, node)) {
        return '#';
    }
    if (search_is_origin(search, node)) {
        return '*';
    }
    return way_letter(downhill(search, node));
}

MazedStatus flow_from_search(const SearchTree *search, const MazedStop *stop, char *flow) {
    const MazedGrid *grid = search->board->grid;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (MazedCell cell = {0}; cell.row < grid->rows && status == MAZED_OK; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols && status == MAZED_OK; cell.col++) {
            *flow++ = flow_letter(search, grid_node(grid, cell));
            status = stop_meter_add(&meter, 1);
        }
    }
    return status;
}

bool flow_follows_from_costs(const Board *board) {
    double costliest_route = board->dearest_move * board->grid->node_count;
    return board_is(board, BOARD_PLAIN) &&
           costliest_route * (BOUND_ROUNDING - 1) < board->cheapest_move;
}

/* For each cell of a row, the cost of a route that enters it by a straight or a diagonal move. */
typedef struct {
    double *by_move[2];
} EntryRow;

SPECIALISED void load_row(const Board *board, const double *costs, int32_t number, EntryRow row) {
    const MazedGrid *grid = board->grid;
    double *straight = row.by_move[0];
    double *diagonal = row.by_move[1];
    double stretch = board_is(board, BOARD_STRAIGHT_ONLY) ? INFINITY : board->rules.diagonal_cost;
    if (number == grid->rows) {
        memset(straight, UINT8_MAX, (size_t)grid->cols * sizeof *straight);
        memset(diagonal, UINT8_MAX, (size_t)grid->cols * sizeof *diagonal);
        return;
    }
    cost_row_load(straight, grid, number, costs + (size_t)number * (size_t)grid->cols);
    Node first = grid_node(grid, (MazedCell){number, 0});
    FourCosts entry = (FourCosts){0} + grid->min_cost;
    bool is_uniform = grid_is_uniform(grid);
    for (int32_t col = 0, cols = grid->cols; col < cols; col += 4) {
        for (int lane = 0; !is_uniform && lane < 4 && col + lane < cols; lane++) {
            entry[lane] = grid_node_cost(grid, first + col + lane);
        }
        FOUR_AT(diagonal + col) = FOUR_AT(straight + col) + entry * stretch;
        FOUR_AT(straight + col) += entry;
    }
}

#define CHOOSE(mask, chosen, other) (((chosen) & (mask)) | ((other) & ~(mask)))

/* The letters of four cells, each in the low byte of a word. `rows` are those above, level with and
 * below them. The ways are tried last to first, so that the first that fits stays. */
SPECIALISED void find_letters(const Neighbours *rule, const EntryRow rows[3], int32_t col,
                              const FourCosts *costs, FourWords *letters) {
    FourCosts enough = *costs * MOVE_ROUNDING;
    FourWords walls[STRAIGHT_DIRECTIONS];
#pragma GCC unroll 4
    for (int way = DOWN; way <= LEFT; way++) {
        FourCosts beside = FOUR_AT(rows[1 + DIRECTION_ROW[way]].by_move[0] + col + DIRECTION_COL[way]);
        walls[way] = (FourWords)(beside != beside);
    }
    FourWords letter = {0};
#pragma GCC unroll 8
    for (int way = DOWN_LEFT; way >= DOWN; way--) {
        bool is_diagonal = direction_is_diagonal((Direction)way);
        const double *row = rows[1 + DIRECTION_ROW[way]].by_move[is_diagonal];
        FourWords fits = (FourWords)(FOUR_AT(row + col + DIRECTION_COL[way]) <= enough);
        if (is_diagonal) {
            fits &= ~NEIGHBOURS_BAR(rule, walls[way % 4], walls[(way + 1) % 4]);
        }
        letter = CHOOSE(fits, (uint64_t)way_letter((Way)way), letter);
    }
    letter = CHOOSE((FourWords)(*costs == 0), '*', letter);
    *letters = CHOOSE((FourWords)(*costs == INFINITY), '#', letter);
}

SPECIALISED void write_row(const Neighbours *rule, const EntryRow rows[3], const double *costs,
                           char *flow) {
    int32_t cols = rule->grid->cols;
    FourWords letters;
    int32_t col = 0;
    for (; col + 4 <= cols; col += 4) {
        FourCosts four = FOUR_AT(costs + col);
        find_letters(rule, rows, col, &four, &letters);
        for (int lane = 0; lane < 4; lane++) {
            flow[col + lane] = (char)letters[lane];
        }
    }
    FourCosts last = {0};
    memcpy(&last, costs + col, (size_t)(cols - col) * sizeof *costs);
    find_letters(rule, rows, col, &last, &letters);
    for (int lane = 0; col + lane < cols; lane++) {
        flow[col + lane] = (char)letters[lane];
    }
}

SPECIALISED MazedStatus write_rows(const Board *board, const double *costs, double *const room[6],
                                   const MazedStop *stop, char *flow) {
    size_t cols = (size_t)board->grid->cols;
    Neighbours rule;
    neighbours_init(&rule, board, 1);
    EntryRow rows[3] = {{{room[0], room[1]}}, {{room[2], room[3]}}, {{room[4], room[5]}}};
    load_row(board, costs, 0, rows[1]);
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; row < board->grid->rows && status == MAZED_OK; row++) {
        load_row(board, costs, row + 1, rows[2]);
        write_row(&rule, rows, costs + (size_t)row * cols, flow + (size_t)row * cols);
        EntryRow spare = rows[0];
        rows[0] = rows[1];
        rows[1] = rows[2];
        rows[2] = spare;
        status = stop_meter_add(&meter, cols / 2 + 1);
    }
    return status;
}

CPU_AVX2 static MazedStatus write_rows_with_avx2(const Board *board, const double *costs,
                                                 double *const room[6], const MazedStop *stop,
                                                 char *flow) {
    return write_rows(board, costs, room, stop, flow);
}

MazedStatus flow_from_costs(const Board *board, const double *costs, const MazedContext *context,
                            char *flow) {
    double *room[6];
    if (!cost_rows_take(context->workspace, &ROWS, board->grid->cols, room, 6)) {
        return MAZED_NO_MEMORY;
    }
    return cpu_uses_avx2() ? write_rows_with_avx2(board, costs, room, context->stop, flow)
                           : write_rows(board, costs, room, context->stop, flow);
}
