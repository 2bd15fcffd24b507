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
#include "solver/expansion/neighbours.h"
#include "solver/frontier.h"
#include "solver/search/search.h"

/* The loop is compiled once for each mix of these, so that none is tested inside it. */
typedef struct {
    bool guided;
    NeighbourKind moves;
} Kind;

/* The gains of a batch fit one word: a bit for each Direction from each node. */
enum { MOST_IN_BATCH = 64 / ALL_DIRECTIONS };

typedef struct {
    Neighbours neighbours;
    SearchTree *search;
    const SearchPlan *plan;
    const MazedGrid *grid;
    MazedRules rules;
    Box goals;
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
    FrontierChunk chunk = frontier_take(&run->frontier, takes_many ? MOST_IN_BATCH : 1);
    size_t taken = 0;
    for (const FrontierEntry *entry = chunk.end; entry != chunk.first;) {
        Node node = (--entry)->node;
        unsigned mark = marks[node];
        bool is_due = entry->key <= limit;
        marks[node] = (uint8_t)(mark | is_due * MARK_SETTLED);
        batch[taken] = node;
        taken += is_due & !(mark & MARK_SETTLED);
    }
    *count = taken;
    return chunk.first != NULL;
}

/* Lowers the costs of the neighbours of `node` at once, so that an equal offer from the same batch
 * is no gain. Returns a bit for each that gains. */
SPECIALISED uint64_t relax(const BestFirst *run, Node node, Kind kind) {
    double *costs = run->search->costs;
    double offers[ALL_DIRECTIONS];
    unsigned gains =
        neighbours_offer(&run->neighbours, costs, node, kind.guided ? MOVE_ROUNDING : SUM_ROUNDING,
                         kind.moves, offers);
    ptrdiff_t pitch = run->grid->pitch;
    Direction last = kind.moves.diagonal ? DOWN_LEFT : LEFT;
    UNROLL(8)
    for (Direction way = DOWN; way <= last; way++) {
        double *known = costs + node + DIRECTION_ROW[way] * pitch + DIRECTION_COL[way];
        *known = offers[way] < *known ? offers[way] : *known;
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
        Node offset = run->neighbours.offsets[way];
        Node node = batch[bit / ALL_DIRECTIONS] + offset;
        double key = costs[node];
        run->credit -= marks[node] & reopens ? REOPENING_PRICE : 0;
        marks[node] = (uint8_t)((marks[node] & ~(MARK_WAY | reopens)) | way << MARK_WAY_SHIFT);
        __builtin_prefetch(costs + node + offset);
        if (kind.moves.payment == PAY_NEIGHBOUR_NUMBER) {
            __builtin_prefetch(run->grid->numbers + node + offset);
        }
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
    SearchTree *search = run->search;
    if (run->began_rough && !run->plan->nearest_goal) {
        search->limit = search->costs[node] / ROUTE_ROUNDING;
        return false;
    }
    return search_reach_goal(search, run->plan, search->costs[node]);
}

SPECIALISED MazedStatus settle_all(BestFirst *run, const MazedStop *stop, Kind kind) {
    SearchTree *search = run->search;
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

SPECIALISED MazedStatus settle_by_rules(BestFirst *run, const MazedStop *stop, Kind kind) {
    if (run->rules.diagonal == MAZED_DIAGONAL_NEVER) {
        return settle_all(run, stop, kind);
    }
    kind.moves.diagonal = true;
    return settle_all(run, stop, kind);
}

SPECIALISED MazedStatus settle(BestFirst *run, const MazedStop *stop, TopBits *bits_of) {
    NeighbourKind moves = {false, payment_for(run->grid, run->plan->toward_origins), bits_of};
    return run->plan->method == MAZED_ASTAR ? settle_by_rules(run, stop, (Kind){true, moves})
                                            : settle_by_rules(run, stop, (Kind){false, moves});
}

CPU_AVX2 static MazedStatus settle_with_avx2(BestFirst *run, const MazedStop *stop) {
    return settle(run, stop, top_bits_with_avx2);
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

MazedStatus search_best_first(SearchTree *search, const SearchPlan *plan,
                              const MazedContext *context) {
    const MazedGrid *grid = search->board->grid;
    const MazedRules *rules = &search->board->rules;
    bool guided = plan->method == MAZED_ASTAR;
    BestFirst run = {.search = search,
                     .plan = plan,
                     .grid = grid,
                     .rules = *rules,
                     .goals = box_around(plan->goals)};
    neighbours_init(&run.neighbours, search->board, 1);
    double first_key = guided ? estimate(&run, plan->origins.cells[0]) : 0;
    start_frontier(&run, context->workspace, first_key);
    if (!frontier_reserve(&run.frontier, plan->origins.count)) {
        return MAZED_NO_MEMORY;
    }
    queue_origins(&run, first_key);
    MazedStatus status = cpu_uses_avx2() ? settle_with_avx2(&run, context->stop)
                                         : settle(&run, context->stop, top_bits);
    if (run.began_rough && !plan->nearest_goal && search->limit < INFINITY) {
        /* A last gain may have opened it again, and been too small to settle it. */
        search->marks[grid_node(grid, plan->goals.cells[0])] |= MARK_SETTLED;
    }
    return status;
}
