/* Dijkstra's algorithm ("A note on two problems in connexion with graphs", 1959), and A* (Hart,
 * Nilsson and Raphael, 1968), which is the same loop with an estimate added to each key.
 *
 * The estimate is the cost across open ground of the cheapest terrain to the box around the goals.
 * No move lowers it by more than the move costs, so a settled node is never opened again. */
#include "base/stop.h"
#include "solver/flood.h"
#include "solver/frontier.h"

typedef struct {
    MazedCell low;
    MazedCell high;
} Box;

typedef struct {
    Flood *flood;
    const FloodPlan *plan;
    Box goals;
    Node offsets[ALL_DIRECTIONS];
    double factors[ALL_DIRECTIONS];
    Frontier frontier;
} Search;

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    value = value < low ? low : value;
    return value > high ? high : value;
}

static Box box_around(MazedCells cells) {
    Box box = {{INT32_MAX, INT32_MAX}, {0, 0}};
    for (size_t i = 0; i < cells.count; i++) {
        MazedCell cell = cells.cells[i];
        box.low = (MazedCell){clamp(cell.row, 0, box.low.row), clamp(cell.col, 0, box.low.col)};
        box.high.row = clamp(cell.row, box.high.row, INT32_MAX);
        box.high.col = clamp(cell.col, box.high.col, INT32_MAX);
    }
    return box;
}

static inline double estimate(const Search *search, MazedCell cell) {
    const Box *box = &search->goals;
    const Board *board = search->flood->board;
    MazedCell nearest = {clamp(cell.row, box->low.row, box->high.row),
                         clamp(cell.col, box->low.col, box->high.col)};
    double least = cost_at_least(board->grid, &board->rules, cell, nearest);
    FloodBound bound = search->plan->bound;
    double sharper = bound.at ? bound.at(bound.data, grid_node(board->grid, cell)) : 0;
    return sharper > least ? sharper : least;
}

static inline __attribute__((always_inline)) void expand(Search *search, Node node, bool guided) {
    Flood *flood = search->flood;
    const MazedGrid *grid = flood->board->grid;
    unsigned untouched = flood->untouched;
    MazedCell cell = guided ? grid_cell(grid, node) : (MazedCell){0};
    double so_far = flood->costs[node];
    unsigned moves = moves_from(grid, flood->board->rules.diagonal, node);
    for (; moves; moves &= moves - 1) {
        Direction way = (Direction)__builtin_ctz(moves);
        Node next = node + search->offsets[way];
        unsigned mark = flood->marks[next];
        if (mark >= untouched + MARK_SETTLED) {
            continue;
        }
        Node entered = search->plan->toward_origins ? node : next;
        double cost = so_far + grid_node_cost(grid, entered) * search->factors[way];
        if (mark >= untouched + MARK_QUEUED && cost >= flood->costs[next]) {
            continue;
        }
        flood->marks[next] =
            (uint16_t)(untouched | MARK_QUEUED | flood_goal_bit(untouched, mark) | way);
        flood->costs[next] = cost;
        double key = guided ? cost + estimate(search, cell_step(cell, way)) : cost;
        frontier_push(&search->frontier, key, next);
    }
}

static inline __attribute__((always_inline)) MazedStatus
settle_all(Search *search, const MazedStop *stop, bool guided) {
    Flood *flood = search->flood;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (FrontierEntry entry; status == MAZED_OK && frontier_pop(&search->frontier, &entry);) {
        Node node = entry.node;
        if (flood_has_settled(flood, node) || entry.key > flood->limit) {
            continue;
        }
        flood->marks[node] += MARK_SETTLED - MARK_QUEUED;
        if (flood->marks[node] & MARK_GOAL &&
            flood_reach_goal(flood, search->plan, flood->costs[node])) {
            break;
        }
        if (!frontier_reserve(&search->frontier, ALL_DIRECTIONS)) {
            return MAZED_NO_MEMORY;
        }
        expand(search, node, guided);
        status = stop_meter_add(&meter, 1);
    }
    return status;
}

static void queue_origins(Search *search, double key) {
    Flood *flood = search->flood;
    for (size_t i = 0; i < search->plan->origins.count; i++) {
        Node node = grid_node(flood->board->grid, search->plan->origins.cells[i]);
        if (grid_is_open(flood->board->grid, node)) {
            unsigned goal = flood_goal_bit(flood->untouched, flood->marks[node]);
            flood->marks[node] = (uint16_t)(flood->untouched | MARK_QUEUED | goal);
            flood->costs[node] = 0;
            frontier_push(&search->frontier, key, node);
        }
    }
}

MazedStatus flood_best_first(Flood *flood, const FloodPlan *plan, const MazedContext *context) {
    const MazedGrid *grid = flood->board->grid;
    const MazedRules *rules = &flood->board->rules;
    bool guided = plan->method == MAZED_ASTAR;
    Search search = {.flood = flood, .plan = plan, .goals = box_around(plan->goals)};
    for (Direction way = DOWN; way <= DOWN_LEFT; way++) {
        search.offsets[way] = direction_offset(grid, way);
        search.factors[way] = direction_is_diagonal(way) ? rules->diagonal_cost : 1;
    }
    /* A move may take its cheapest cost off the estimate, or add as much. */
    double swing = guided ? grid->min_cost : 0;
    double stretch = rules->diagonal == MAZED_DIAGONAL_NEVER ? 1 : rules->diagonal_cost;
    double first_key = guided ? estimate(&search, plan->origins.cells[0]) : 0;
    frontier_init(&search.frontier, context->workspace, first_key, grid->min_cost - swing,
                  (grid->max_cost + (plan->bound.at ? grid->max_cost : swing)) * stretch);
    if (!frontier_reserve(&search.frontier, plan->origins.count)) {
        return MAZED_NO_MEMORY;
    }
    queue_origins(&search, first_key);
    return guided ? settle_all(&search, context->stop, true)
                  : settle_all(&search, context->stop, false);
}
