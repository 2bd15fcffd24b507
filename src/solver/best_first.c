/* Dijkstra's algorithm ("A note on two problems in connexion with graphs", 1959), and A* (Hart,
 * Nilsson and Raphael, 1968), which is the same loop with an estimate added to each key.
 *
 * The estimate is the cost across open ground of the cheapest terrain to the box around the goals.
 * No move lowers it by more than the move costs, so a settled node is never opened again.
 *
 * Which neighbours gain cannot be predicted, so nodes are taken, relaxed and queued in three short
 * loops that do not branch on it. The processor then overlaps their cache misses too. */
#include "base/stop.h"
#include "solver/flood.h"
#include "solver/frontier.h"

typedef struct {
    MazedCell low;
    MazedCell high;
} Box;

/* The loop is compiled once for each mix of these, so that none is tested inside it. */
typedef struct {
    bool guided;
    bool diagonal;
    bool pays_ahead; /* a step's cost depends on the node that it leads to */
} Kind;

/* The gains of a batch fit one word: a bit for each Direction from each node. */
enum { MOST_IN_BATCH = 64 / ALL_DIRECTIONS };

#define SPECIALISED static inline __attribute__((always_inline))

typedef struct {
    Flood *flood;
    const FloodPlan *plan;
    const MazedGrid *grid;
    MazedRules rules;
    Box goals;
    Node offsets[ALL_DIRECTIONS];

    Frontier frontier;
} Search;

/* A gain smaller than this is rounding, and not worth queueing a node again for. */
static const double ROUNDING = 1 + 0x1p-50;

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
    MazedCell nearest = {clamp(cell.row, box->low.row, box->high.row),
                         clamp(cell.col, box->low.col, box->high.col)};
    double least = cost_at_least(search->grid, &search->rules, cell, nearest);
    FloodBound bound = search->plan->bound;
    double sharper = bound.at ? bound.at(bound.data, grid_node(search->grid, cell)) : 0;
    return sharper > least ? sharper : least;
}

/* Takes ready nodes that are not yet settled into `batch`. Returns false once the frontier is
 * empty. A* takes one at a time, so that it runs down one path instead of widening them all. */
SPECIALISED bool take_batch(Search *search, Node *batch, size_t *count, Kind kind) {
    uint8_t *marks = search->flood->marks;
    double limit = search->flood->limit;
    size_t taken = 0;
    FrontierEntry entry;
    do {
        if (!frontier_pop(&search->frontier, &entry)) {
            return false;
        }
        unsigned mark = marks[entry.node];
        bool is_due = entry.key <= limit;
        marks[entry.node] = (uint8_t)(mark | is_due * MARK_SETTLED);
        batch[taken] = entry.node;
        taken += is_due & !(mark & MARK_SETTLED);
    } while (!kind.guided && taken < MOST_IN_BATCH && search->frontier.ready);
    *count = taken;
    return true;
}

/* A bit for each diagonal that the rule lets pass. Diagonal n lies between straight moves n and
 * n + 1. */
static inline unsigned passable_diagonals(const uint8_t *mark, Node pitch, MazedDiagonal rule) {
    unsigned open = (mark[pitch] & MARK_OPEN) << DOWN | (mark[1] & MARK_OPEN) << RIGHT |
                    (mark[-pitch] & MARK_OPEN) << UP | (mark[-1] & MARK_OPEN) << LEFT;
    open /= MARK_OPEN;
    return (unsigned)diagonal_passes(rule, open, open >> 1 | open << 3);
}

/* Lowers the costs of the neighbours of `node`, and returns a bit for each that gains. */
SPECIALISED uint64_t relax(const Search *search, Node node, Kind kind) {
    static const double TOLL[2] = {INFINITY, 0};
    ptrdiff_t pitch = search->grid->pitch;
    double *known = search->flood->costs + node;
    const double *terrain = kind.pays_ahead ? search->grid->costs + node : NULL;
    Direction last = kind.diagonal ? DOWN_LEFT : LEFT;
    double so_far = *known;
    uint64_t gains = 0;
    double here = kind.pays_ahead ? 0 : grid_node_cost(search->grid, node);
    double stretch = search->rules.diagonal_cost;
    unsigned passable = kind.diagonal ? passable_diagonals(search->flood->marks + node, (Node)pitch,
                                                           search->rules.diagonal)
                                      : 0;
#pragma GCC unroll 8
    for (Direction way = DOWN; way <= last; way++) {
        ptrdiff_t offset = DIRECTION_ROW[way] * pitch + DIRECTION_COL[way];
        double step = kind.pays_ahead ? terrain[offset] : here;
        if (direction_is_diagonal(way)) {
            step = step * stretch + TOLL[passable >> (way - DOWN_RIGHT) & 1];
        }
        double cost = so_far + step;
        double before = known[offset];
        known[offset] = cost < before ? cost : before;
        gains |= (uint64_t)(cost * ROUNDING < before) << way;
    }
    return gains;
}

SPECIALISED void queue_gains(Search *search, const Node *batch, uint64_t gains, Kind kind) {
    uint8_t *marks = search->flood->marks;
    const double *costs = search->flood->costs;
    MazedCell cell = kind.guided ? grid_cell(search->grid, batch[0]) : (MazedCell){0};
    for (; gains; gains &= gains - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(gains);
        Direction way = (Direction)(bit % ALL_DIRECTIONS);
        Node node = batch[bit / ALL_DIRECTIONS] + search->offsets[way];
        marks[node] = (uint8_t)((marks[node] & ~MARK_WAY) | way << MARK_WAY_SHIFT);
        __builtin_prefetch(costs + node + search->offsets[way]);
        if (kind.pays_ahead) {
            __builtin_prefetch(search->grid->costs + node + search->offsets[way]);
        }
        double ahead = kind.guided ? estimate(search, cell_step(cell, way)) : 0;
        frontier_push(&search->frontier, kind.guided ? costs[node] + ahead : costs[node], node);
    }
}

SPECIALISED MazedStatus settle_all(Search *search, const MazedStop *stop, Kind kind) {
    Flood *flood = search->flood;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    Node batch[MOST_IN_BATCH] = {0};

    for (size_t count; status == MAZED_OK && take_batch(search, batch, &count, kind);) {
        uint64_t gains = 0;
        for (size_t i = 0; i < count; i++) {
            Node node = batch[i];
            if (flood->marks[node] & MARK_GOAL &&
                flood_reach_goal(flood, search->plan, flood->costs[node])) {
                return MAZED_OK;
            }
            if (!flood_is_ready_around(flood, node)) {
                flood_reset_around(flood, node);
            }
            gains |= relax(search, node, kind) << i * ALL_DIRECTIONS;
        }
        if (!frontier_reserve(&search->frontier, count * ALL_DIRECTIONS)) {
            return MAZED_NO_MEMORY;
        }
        queue_gains(search, batch, gains, kind);
        status = stop_meter_add(&meter, count);
    }
    return status;
}

SPECIALISED MazedStatus settle_by_rules(Search *search, const MazedStop *stop, bool guided) {
    bool pays_ahead = !search->plan->toward_origins && !grid_is_uniform(search->grid);
    if (search->rules.diagonal == MAZED_DIAGONAL_NEVER) {
        return pays_ahead ? settle_all(search, stop, (Kind){guided, false, true})
                          : settle_all(search, stop, (Kind){guided, false, false});
    }
    return pays_ahead ? settle_all(search, stop, (Kind){guided, true, true})
                      : settle_all(search, stop, (Kind){guided, true, false});
}

static void queue_origins(Search *search, double key) {
    for (size_t i = 0; i < search->plan->origins.count; i++) {
        Node node = grid_node(search->grid, search->plan->origins.cells[i]);
        if (search->flood->costs[node] > 0) { /* neither a wall nor queued already */
            search->flood->costs[node] = 0;
            frontier_push(&search->frontier, key, node);
        }
    }
}

MazedStatus flood_best_first(Flood *flood, const FloodPlan *plan, const MazedContext *context) {
    const MazedGrid *grid = flood->board->grid;
    const MazedRules *rules = &flood->board->rules;
    bool guided = plan->method == MAZED_ASTAR;
    Search search = {.flood = flood,
                     .plan = plan,
                     .grid = grid,
                     .rules = *rules,
                     .goals = box_around(plan->goals)};
    for (Direction way = DOWN; way <= DOWN_LEFT; way++) {
        search.offsets[way] = direction_offset(grid, way);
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
    return guided ? settle_by_rules(&search, context->stop, true)
                  : settle_by_rules(&search, context->stop, false);
}
