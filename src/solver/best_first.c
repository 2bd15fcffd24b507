/* Dijkstra's algorithm ("A note on two problems in connexion with graphs", 1959), and A* (Hart,
 * Nilsson and Raphael, 1968), which is the same loop with an estimate added to each key.
 *
 * The estimate is the cost across open ground of the cheapest terrain to the box around the goals.
 * No move lowers it by more than the move costs, so in the order of their keys nodes settle once.
 * But keeping that order takes longer than the rest of the work. So where it can, A* takes nodes
 * in rough order, and opens one again if it gains (as in Meyer and Sanders's delta-stepping, 2003).
 * It turns to the exact order if that happens often.
 *
 * Which neighbours gain cannot be predicted, so nodes are taken, relaxed and queued in three short
 * loops that do not branch on it. The processor then overlaps their cache misses too. */
#include "base/cpu.h"
#include "base/stop.h"
#include "grid/box.h"
#include "solver/flood.h"
#include "solver/frontier.h"

/* The loop is compiled once for each mix of these, so that none is tested inside it. */
typedef struct {
    bool guided;
    bool diagonal;
    bool pays_ahead; /* a step's cost depends on the node that it leads to */
} Kind;

/* The gains of a batch fit one word: a bit for each Direction from each node. */
enum { MOST_IN_BATCH = 64 / ALL_DIRECTIONS };

typedef struct {
    Flood *flood;
    const FloodPlan *plan;
    const MazedGrid *grid;
    MazedRules rules;
    Box goals;
    Node offsets[ALL_DIRECTIONS];
    bool began_rough;
    int64_t first_bucket;
    int64_t credit; /* nodes settled, less REOPENING_PRICE for each one opened again */
    Frontier frontier;
} Search;

/* A gain smaller than this is rounding, and not worth queueing a node again for. */
static const double ROUNDING = 1 + 0x1p-50;
static const double ROUNDING_WITH_ESTIMATES = 1 + 0x1p-44;

/* How far keys may be out of order, as a part of what one route may gain on another in a move. */
static const double ROUGHNESS = 0.25;

/* Once the goal has a cost, only keys below this part of it are worth a look. */
static const double SURELY_CHEAPER = 1 - 0x1p-36;

enum { REOPENING_PRICE = 4, FIRST_CREDIT = 1024 };

static inline double estimate(const Search *search, MazedCell cell) {
    MazedCell nearest = box_nearest(&search->goals, cell);
    double least = cost_at_least(search->grid, &search->rules, cell, nearest);
    FloodBound bound = search->plan->bound;
    double sharper = bound.at ? bound.at(bound.data, grid_node(search->grid, cell)) : 0;
    return sharper > least ? sharper : least;
}

/* Takes ready nodes that are not yet settled into `batch`. Returns false once the frontier is
 * empty. Until it meets an obstacle A* takes one at a time, and so runs down a single path. */
SPECIALISED bool take_batch(Search *search, Node *batch, size_t *count, Kind kind) {
    uint8_t *marks = search->flood->marks;
    double limit = search->flood->limit;
    const Frontier *frontier = &search->frontier;
    bool takes_many =
        !kind.guided || (frontier->is_rough && frontier->bucket != search->first_bucket);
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
    } while (takes_many && taken < MOST_IN_BATCH && frontier->ready);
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

/* What each diagonal costs on top, for each set of passable ones. Compilers turn a smaller table
 * into branches. */
#define TOLL(bit) ((bit) ? 0 : INFINITY)
#define TOLLS_FOR(set)                                                                             \
    { TOLL((set)&1), TOLL((set)&2), TOLL((set)&4), TOLL((set)&8) }
#define FOUR_SETS(set)                                                                             \
    TOLLS_FOR(set), TOLLS_FOR((set) + 1), TOLLS_FOR((set) + 2), TOLLS_FOR((set) + 3)
static const double TOLLS[16][4] = {FOUR_SETS(0), FOUR_SETS(4), FOUR_SETS(8), FOUR_SETS(12)};

/* Lowers the costs of the neighbours of `node`, and returns a bit for each that gains. */
SPECIALISED uint64_t relax(const Search *search, Node node, Kind kind) {
    ptrdiff_t pitch = search->grid->pitch;
    double *known = search->flood->costs + node;
    const double *terrain = kind.pays_ahead ? search->grid->costs + node : NULL;
    Direction last = kind.diagonal ? DOWN_LEFT : LEFT;
    double rounding = kind.guided ? ROUNDING_WITH_ESTIMATES : ROUNDING;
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
            step = step * stretch + TOLLS[passable % 16][way - DOWN_RIGHT];
        }
        double cost = so_far + step;
        double before = known[offset];
        known[offset] = cost < before ? cost : before;
        gains |= (uint64_t)(cost * rounding < before) << way;
    }
    return gains;
}

SPECIALISED void queue_gains(Search *search, const Node *batch, const MazedCell *cells,
                             uint64_t gains, Kind kind) {
    uint8_t *marks = search->flood->marks;
    const double *costs = search->flood->costs;
    unsigned reopens = kind.guided && search->began_rough ? MARK_SETTLED : 0;
    for (; gains; gains &= gains - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(gains);
        Direction way = (Direction)(bit % ALL_DIRECTIONS);
        Node node = batch[bit / ALL_DIRECTIONS] + search->offsets[way];
        search->credit -= marks[node] & reopens ? REOPENING_PRICE : 0;
        marks[node] = (uint8_t)((marks[node] & ~(MARK_WAY | reopens)) | way << MARK_WAY_SHIFT);
        __builtin_prefetch(costs + node + search->offsets[way]);
        if (kind.pays_ahead) {
            __builtin_prefetch(search->grid->costs + node + search->offsets[way]);
        }
        double key = costs[node];
        if (kind.guided) {
            key += estimate(search, cell_step(cells[bit / ALL_DIRECTIONS], way));
        }
        if (kind.guided && search->frontier.is_rough) {
            frontier_push_rough(&search->frontier, key, node);
        } else {
            frontier_push(&search->frontier, key, node);
        }
    }
}

/* Returns whether the flood is over. In rough order, a cheaper route may still be on its way. */
static bool reach_goal(Search *search, Node node) {
    Flood *flood = search->flood;
    if (search->began_rough && !search->plan->nearest_goal) {
        flood->limit = flood->costs[node] * SURELY_CHEAPER;
        return false;
    }
    return flood_reach_goal(flood, search->plan, flood->costs[node]);
}

SPECIALISED MazedStatus settle_all(Search *search, const MazedStop *stop, Kind kind) {
    Flood *flood = search->flood;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    Node batch[MOST_IN_BATCH] = {0};
    MazedCell cells[MOST_IN_BATCH] = {0};

    for (size_t count; status == MAZED_OK && take_batch(search, batch, &count, kind);) {
        uint64_t gains = 0;
        for (size_t i = 0; i < count; i++) {
            Node node = batch[i];
            if (flood->marks[node] & MARK_GOAL && reach_goal(search, node)) {
                return MAZED_OK;
            }
            if (!flood_is_ready_around(flood, node)) {
                flood_reset_around(flood, node);
                meter.work += BLOCK_NODES;
            }
            if (kind.guided) {
                cells[i] = grid_cell(search->grid, node);
            }
            gains |= relax(search, node, kind) << i * ALL_DIRECTIONS;
        }
        if (!frontier_reserve(&search->frontier, count * ALL_DIRECTIONS)) {
            return MAZED_NO_MEMORY;
        }
        queue_gains(search, batch, cells, gains, kind);
        search->credit += (int64_t)count;
        if (kind.guided && search->credit < 0 && search->frontier.is_rough) {
            frontier_sharpen(&search->frontier);
        }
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

/* Rough order suits a search for one goal, or the nearest, whose buckets are narrow. In a bucket
 * wider than a move it would wander. */
static void start_frontier(Search *search, MazedWorkspace *workspace, double first_key) {
    const MazedGrid *grid = search->grid;
    const FloodPlan *plan = search->plan;
    bool guided = plan->method == MAZED_ASTAR;
    /* A move may take its cheapest cost off the estimate, or add as much. */
    double swing = guided ? grid->min_cost : 0;
    double stretch =
        search->rules.diagonal == MAZED_DIAGONAL_NEVER ? 1 : search->rules.diagonal_cost;
    double most_step = (grid->max_cost + (plan->bound.at ? grid->max_cost : swing)) * stretch;
    search->began_rough = guided && (plan->nearest_goal || plan->goals.count == 1) &&
                          most_step <= grid->min_cost * FRONTIER_BUCKETS;
    if (search->began_rough) {
        double spread = grid->max_cost - grid->min_cost;
        double least_gain = spread > 0 ? fmin(spread, grid->min_cost) : grid->min_cost;
        frontier_init_rough(&search->frontier, workspace, first_key, least_gain * ROUGHNESS,
                            most_step);
    } else {
        frontier_init(&search->frontier, workspace, first_key, grid->min_cost - swing, most_step);
    }
    search->first_bucket = search->frontier.bucket;
    search->credit = FIRST_CREDIT;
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
    double first_key = guided ? estimate(&search, plan->origins.cells[0]) : 0;
    start_frontier(&search, context->workspace, first_key);
    if (!frontier_reserve(&search.frontier, plan->origins.count)) {
        return MAZED_NO_MEMORY;
    }
    queue_origins(&search, first_key);
    MazedStatus status = guided ? settle_by_rules(&search, context->stop, true)
                                : settle_by_rules(&search, context->stop, false);
    if (search.began_rough && !plan->nearest_goal && flood->limit < INFINITY) {
        /* A last gain may have opened it again, and been too small to settle it. */
        flood->marks[grid_node(grid, plan->goals.cells[0])] |= MARK_SETTLED;
    }
    return status;
}
