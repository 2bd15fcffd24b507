#include "engine/flow.h"

#include "base/cpu.h"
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
    double costliest_route = board->max_move_cost * board->grid->node_count;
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

/* Sets a bit for each letter that four cells may have, numbered as in write_row(). `rows` are those
 * above, level with and below them. */
SPECIALISED void find_letters(const Neighbours *rule, const EntryRow rows[3], int32_t col,
                              const FourCosts *costs, FourWords *letters) {
    FourCosts enough = *costs * MOVE_ROUNDING;
    FourWords walls[STRAIGHT_DIRECTIONS];
    FourWords bits = ((FourWords)(*costs == INFINITY) & 1) | 2 << ALL_DIRECTIONS;
    UNROLL(8)
    for (int way = DOWN; way <= DOWN_LEFT; way++) {
        bool is_diagonal = direction_is_diagonal((Direction)way);
        const double *row = rows[1 + DIRECTION_ROW[way]].by_move[is_diagonal];
        FourCosts through = FOUR_AT(row + col + DIRECTION_COL[way]);
        FourWords fits = (FourWords)(through <= enough);
        if (is_diagonal) {
            fits &= ~NEIGHBOURS_BAR(rule, walls[way % 4], walls[(way + 1) % 4]);
        } else {
            walls[way] = ~(FourWords)(through <= INFINITY);
        }
        bits |= fits & 2U << way;
    }
    *letters = bits;
}

SPECIALISED void write_row(const Neighbours *rule, const EntryRow rows[3], Node node,
                           const double *costs, char *restrict flow) {
    enum { AT_ONCE = 64 };
    char letters[ALL_DIRECTIONS + 2] = {'#', [ALL_DIRECTIONS + 1] = '*'};
    for (Way way = DOWN; way <= DOWN_LEFT; way++) {
        letters[1 + way] = way_letter(way);
    }
    for (int32_t first = 0, cols = rule->grid->cols; first < cols; first += AT_ONCE) {
        int32_t count = cols - first < AT_ONCE ? cols - first : AT_ONCE;
        if (!grid_bits(rule->grid, node + first)) {
            memset(flow + first, '#', (size_t)count);
            continue;
        }
        union {
            FourWords fours[AT_ONCE / 4];
            uint64_t each[AT_ONCE];
        } sets;
        for (int32_t at = 0; at < count; at += 4) {
            FourCosts four = {0};
            if (at + 4 <= count) {
                four = FOUR_AT(costs + first + at);
            } else {
                memcpy(&four, costs + first + at, (size_t)(count - at) * sizeof *costs);
            }
            find_letters(rule, rows, first + at, &four, &sets.fours[at / 4]);
        }
        UNROLL(4)
        for (int32_t at = 0; at < count; at++) {
            flow[first + at] = letters[__builtin_ctzll(sets.each[at])];
        }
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
        write_row(&rule, rows, grid_node(board->grid, (MazedCell){row, 0}),
                  costs + (size_t)row * cols, flow + (size_t)row * cols);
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
