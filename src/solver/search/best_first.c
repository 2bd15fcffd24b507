/* general.c, tuned for a plain board.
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
#include "grid/tolerance.h"
#include "solver/frontier.h"
#include "solver/search/search.h"

/* The loop is compiled once for each mix of these, so that none is tested inside it. */
typedef struct {
    bool guided;
    bool diagonal;
    bool pays_ahead;  /* a step's cost depends on the node that it leads to */
    bool has_classes; /* and is then found in the palette */
} Kind;

/* The gains of a batch fit one word: a bit for each Direction from each node. */
enum { MOST_IN_BATCH = 64 / ALL_DIRECTIONS };

typedef struct {
    Search *search;
    const SearchPlan *plan;
    const MazedGrid *grid;
    MazedRules rules;
    Box goals;
    Node offsets[ALL_DIRECTIONS];
    bool began_rough;
    int64_t first_bucket;
    int64_t credit; /* nodes settled, less REOPENING_PRICE for each one opened again */
    Frontier frontier;
} BestFirst;

/* How far keys may be out of order, as a part of what one route may gain on another in a move. */
static const double ROUGHNESS = 0.25;

enum { REOPENING_PRICE = 4, FIRST_CREDIT = 1024 };

static inline double estimate(const BestFirst *run, MazedCell cell) {
    MazedCell nearest = box_nearest(&run->goals, cell);
    return cost_at_least(run->grid, &run->rules, cell, nearest);
}

/* Takes ready nodes that are not yet settled into `batch`. Returns false once the frontier is
 * empty. Until it meets an obstacle A* takes one at a time, and so runs down a single path. */
SPECIALISED bool take_batch(BestFirst *run, Node *batch, size_t *count, Kind kind) {
    uint8_t *marks = run->search->marks;
    double limit = run->search->limit;
    const Frontier *frontier = &run->frontier;
    bool takes_many = !kind.guided || (frontier->is_rough && frontier->bucket != run->first_bucket);
    size_t taken = 0;
    FrontierEntry entry;
    do {
        if (!frontier_pop(&run->frontier, &entry)) {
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

static inline unsigned open_beside(const uint8_t *mark, Node pitch) {
    unsigned open = (mark[pitch] & MARK_OPEN) << DOWN | (mark[1] & MARK_OPEN) << RIGHT |
                    (mark[-pitch] & MARK_OPEN) << UP | (mark[-1] & MARK_OPEN) << LEFT;
    return open / MARK_OPEN;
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
SPECIALISED uint64_t relax(const BestFirst *run, Node node, Kind kind) {
    ptrdiff_t pitch = run->grid->pitch;
    double *known = run->search->costs + node;
    const uint8_t *classes = run->grid->classes;
    const double *terrain = kind.has_classes ? run->grid->palette->costs : run->grid->numbers;
    Direction last = kind.diagonal ? DOWN_LEFT : LEFT;
    double rounding = kind.guided ? MOVE_ROUNDING : SUM_ROUNDING;
    double so_far = *known;
    uint64_t gains = 0;
    double here = kind.pays_ahead ? 0 : grid_node_cost(run->grid, node);
    double stretch = run->rules.diagonal_cost;
    unsigned passable = kind.diagonal
                            ? diagonals_passing(run->rules.diagonal,
                                                open_beside(run->search->marks + node, (Node)pitch))
                            : 0;
#pragma GCC unroll 8
    for (Direction way = DOWN; way <= last; way++) {
        ptrdiff_t offset = DIRECTION_ROW[way] * pitch + DIRECTION_COL[way];
        double step = kind.pays_ahead
                          ? terrain[kind.has_classes ? classes[node + offset] : node + offset]
                          : here;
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

SPECIALISED void queue_gains(BestFirst *run, const Node *batch, const MazedCell *cells,
                             uint64_t gains, Kind kind) {
    uint8_t *marks = run->search->marks;
    const double *costs = run->search->costs;
    unsigned reopens = kind.guided && run->began_rough ? MARK_SETTLED : 0;
    for (; gains; gains &= gains - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(gains);
        Direction way = (Direction)(bit % ALL_DIRECTIONS);
        Node node = batch[bit / ALL_DIRECTIONS] + run->offsets[way];
        run->credit -= marks[node] & reopens ? REOPENING_PRICE : 0;
        marks[node] = (uint8_t)((marks[node] & ~(MARK_WAY | reopens)) | way << MARK_WAY_SHIFT);
        __builtin_prefetch(costs + node + run->offsets[way]);
        if (kind.pays_ahead && !kind.has_classes) {
            __builtin_prefetch(run->grid->numbers + node + run->offsets[way]);
        }
        double key = costs[node];
        if (kind.guided) {
            key += estimate(run, cell_step(cells[bit / ALL_DIRECTIONS], way));
        }
        if (kind.guided && run->frontier.is_rough) {
            frontier_push_rough(&run->frontier, key, node);
        } else {
            frontier_push(&run->frontier, key, node);
        }
    }
}

/* Returns whether the search is over. In rough order, a cheaper route may still be on its way. */
static bool reach_goal(BestFirst *run, Node node) {
    Search *search = run->search;
    if (run->began_rough && !run->plan->nearest_goal) {
        search->limit = search->costs[node] / ROUTE_ROUNDING;
        return false;
    }
    return search_reach_goal(search, run->plan, search->costs[node]);
}

SPECIALISED MazedStatus settle_all(BestFirst *run, const MazedStop *stop, Kind kind) {
    Search *search = run->search;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    Node batch[MOST_IN_BATCH] = {0};
    MazedCell cells[MOST_IN_BATCH] = {0};

    for (size_t count; status == MAZED_OK && take_batch(run, batch, &count, kind);) {
        uint64_t gains = 0;
        for (size_t i = 0; i < count; i++) {
            Node node = batch[i];
            if (search->marks[node] & MARK_GOAL && reach_goal(run, node)) {
                return MAZED_OK;
            }
            if (!search_is_ready_around(search, node)) {
                search_reset_around(search, node);
                meter.work += BLOCK_NODES;
            }
            if (kind.guided) {
                cells[i] = grid_cell(run->grid, node);
            }
            gains |= relax(run, node, kind) << i * ALL_DIRECTIONS;
        }
        if (!frontier_reserve(&run->frontier, count * ALL_DIRECTIONS)) {
            return MAZED_NO_MEMORY;
        }
        queue_gains(run, batch, cells, gains, kind);
        run->credit += (int64_t)count;
        if (kind.guided && run->credit < 0 && run->frontier.is_rough) {
            frontier_sharpen(&run->frontier);
        }
        status = stop_meter_add(&meter, count);
    }
    return status;
}

SPECIALISED MazedStatus settle_by_costs(BestFirst *run, const MazedStop *stop, Kind kind) {
    if (run->plan->toward_origins || grid_is_uniform(run->grid)) {
        return settle_all(run, stop, kind);
    }
    return run->grid->classes
               ? settle_all(run, stop, (Kind){kind.guided, kind.diagonal, true, true})
               : settle_all(run, stop, (Kind){kind.guided, kind.diagonal, true, false});
}

SPECIALISED MazedStatus settle_by_rules(BestFirst *run, const MazedStop *stop, bool guided) {
    return run->rules.diagonal == MAZED_DIAGONAL_NEVER
               ? settle_by_costs(run, stop, (Kind){.guided = guided})
               : settle_by_costs(run, stop, (Kind){.guided = guided, .diagonal = true});
}

static void queue_origins(BestFirst *run, double key) {
    for (size_t i = 0; i < run->plan->origins.count; i++) {
        Node node = grid_node(run->grid, run->plan->origins.cells[i]);
        if (run->search->costs[node] > 0) { /* neither a wall nor queued already */
            run->search->costs[node] = 0;
            frontier_push(&run->frontier, key, node);
        }
    }
}

/* Rough order suits a search for one goal, or the nearest, whose buckets are narrow. In a bucket
 * wider than a move it would wander. */
static void start_frontier(BestFirst *run, MazedWorkspace *workspace, double first_key) {
    const MazedGrid *grid = run->grid;
    const SearchPlan *plan = run->plan;
    bool guided = plan->method == MAZED_ASTAR;
    /* A move may take its cheapest cost off the estimate, or add as much. */
    double swing = guided ? grid->min_cost : 0;
    double stretch = run->rules.diagonal == MAZED_DIAGONAL_NEVER ? 1 : run->rules.diagonal_cost;
    double most_step = (grid->max_cost + swing) * stretch;
    run->began_rough = guided && (plan->nearest_goal || plan->goals.count == 1) &&
                       most_step <= grid->min_cost * FRONTIER_BUCKETS;
    if (run->began_rough) {
        double spread = grid->max_cost - grid->min_cost;
        double least_gain = spread > 0 ? fmin(spread, grid->min_cost) : grid->min_cost;
        frontier_init_rough(&run->frontier, workspace, first_key, least_gain * ROUGHNESS,
                            most_step);
    } else {
        frontier_init(&run->frontier, workspace, first_key, grid->min_cost - swing, most_step);
    }
    run->first_bucket = run->frontier.bucket;
    run->credit = FIRST_CREDIT;
}

MazedStatus search_best_first(Search *search, const SearchPlan *plan, const MazedContext *context) {
    const MazedGrid *grid = search->board->grid;
    const MazedRules *rules = &search->board->rules;
    bool guided = plan->method == MAZED_ASTAR;
    BestFirst run = {.search = search,
                     .plan = plan,
                     .grid = grid,
                     .rules = *rules,
                     .goals = box_around(plan->goals)};
    for (Direction way = DOWN; way <= DOWN_LEFT; way++) {
        run.offsets[way] = direction_offset(grid, way);
    }
    double first_key = guided ? estimate(&run, plan->origins.cells[0]) : 0;
    start_frontier(&run, context->workspace, first_key);
    if (!frontier_reserve(&run.frontier, plan->origins.count)) {
        return MAZED_NO_MEMORY;
    }
    queue_origins(&run, first_key);
    MazedStatus status = guided ? settle_by_rules(&run, context->stop, true)
                                : settle_by_rules(&run, context->stop, false);
    if (run.began_rough && !plan->nearest_goal && search->limit < INFINITY) {
        /* A last gain may have opened it again, and been too small to settle it. */
        search->marks[grid_node(grid, plan->goals.cells[0])] |= MARK_SETTLED;
    }
    return status;
}
