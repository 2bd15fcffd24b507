/* Counts the cheapest routes. A search gives each cell its cost; the routes to a cell are then the
 * sum of those to each cell from which a move arrives at just that cost. The sums are worked out
 * depth first from the destinations, so only cells on a cheapest route are looked at, and the first
 * sum that reaches the ceiling ends the work. */
#include "solver/questions/questions.h"

static const ScratchKey COUNTS = {"route counts"};
static const ScratchKey COUNTED = {"route counts known"};
static const ScratchKey ADDED = {"route counts added"};
static const ScratchKey PENDING = {"route counts pending"};

typedef struct {
    const Board *board;
    const double *field; /* NULL where `search` has the costs */
    SearchTree search;
    uint64_t *counts;  /* by node, where `counted` */
    uint64_t *counted; /* a plane */
    uint64_t *added;   /* a plane, all zeros between sums: the nodes that are in the current one */
    NodeStack pending;
    StopMeter meter;
} Counter;

static double cost_of(const Counter *counter, Node node) {
    if (!counter->field) {
        return search_cost(&counter->search, node);
    }
    const MazedGrid *grid = counter->board->grid;
    MazedCell cell = grid_cell(grid, node);
    return counter->field[(size_t)cell.row * (size_t)grid->cols + (size_t)cell.col];
}

/* The cost must rise, or the routes could circle. Where a cheap move vanishes in a vast sum, only
 * the way that the search came counts. */
static bool is_cheapest_way_in(const Counter *counter, const Move *move, Node node, double cost) {
    double before = cost_of(counter, move->node);
    return before + move->cost <= cost * ROUTE_ROUNDING &&
           (before < cost || search_arrival(&counter->search, node).from == move->node);
}

/* Adds up the counts of the nodes above `base` on the stack, each node once, and pops them. */
static uint64_t pop_sum(Counter *counter, size_t base) {
    const Node *nodes = counter->pending.nodes;
    uint64_t sum = 0;
    for (size_t i = base; i < counter->pending.count; i++) {
        sum += plane_has(counter->added, nodes[i]) ? 0 : counter->counts[nodes[i]];
        sum = sum < MAZED_MAX_COUNT ? sum : MAZED_MAX_COUNT;
        plane_add(counter->added, nodes[i]);
    }
    while (counter->pending.count > base) {
        plane_remove(counter->added, nodes[--counter->pending.count]);
    }
    return sum;
}

/* Pushes the nodes from which a cheapest route enters `node`. False when out of memory. */
static bool push_ways_in(Counter *counter, Node node, bool *all_counted) {
    double cost = cost_of(counter, node);
    Expansion moves;
    for (const Move *move = expand_inline(&moves, counter->board, node, true); move;
         move = next_move(&moves)) {
        if (is_cheapest_way_in(counter, move, node, cost)) {
            *all_counted &= plane_has(counter->counted, move->node);
            if (!node_stack_push(&counter->pending, move->node)) {
                return false;
            }
        }
    }
    return true;
}

/* Sets `count` to the sum for the nodes on the stack. */
static MazedStatus count_pending(Counter *counter, uint64_t *count) {
    NodeStack *pending = &counter->pending;
    size_t ends = pending->count;
    for (size_t i = 0; i < ends; i++) {
        if (!node_stack_push(pending, pending->nodes[i])) {
            return MAZED_NO_MEMORY;
        }
    }
    while (pending->count > ends) {
        size_t base = pending->count;
        Node node = pending->nodes[base - 1];
        if (plane_has(counter->counted, node)) {
            pending->count--;
            continue;
        }
        bool all_counted = true;
        MazedStatus status = push_ways_in(counter, node, &all_counted)
                                 ? stop_meter_add(&counter->meter, 2)
                                 : MAZED_NO_MEMORY;
        if (status != MAZED_OK) {
            return status;
        }
        if (all_counted) {
            *count = counter->counts[node] = pop_sum(counter, base);
            plane_add(counter->counted, node);
        }
        if (*count == MAZED_MAX_COUNT) {
            return MAZED_OK;
        }
    }
    *count = pop_sum(counter, 0);
    return MAZED_OK;
}

MazedStatus count_cheapest_routes(const Question *question, const double *field, uint64_t *count) {
    const MazedGrid *grid = question->board->grid;
    Counter counter = {.board = question->board,
                       .field = field,
                       .counts = node_array(question, &COUNTS, sizeof *counter.counts),
                       .counted = empty_plane(question, &COUNTED),
                       .added = empty_plane(question, &ADDED),
                       .pending = {.workspace = question->context->workspace, .key = &PENDING},
                       .meter = {.stop = question->context->stop}};
    if (!counter.counts || !counter.counted || !counter.added) {
        return MAZED_NO_MEMORY;
    }
    SearchPlan plan = {.method = question->aimed,
                       .origins = {&question->source, 1},
                       .goals = question->destinations,
                       .nearest_goal = true};
    MazedStatus status =
        field ? MAZED_OK : search_run(question->board, &plan, question->context, &counter.search);
    if (status != MAZED_OK) {
        return status;
    }
    double least = INFINITY;
    for (size_t i = 0; i < plan.goals.count; i++) {
        least = fmin(least, cost_of(&counter, grid_node(grid, plan.goals.cells[i])));
    }
    for (size_t i = 0; i < plan.goals.count; i++) {
        Node end = grid_node(grid, plan.goals.cells[i]);
        if (cost_of(&counter, end) <= least * ROUTE_ROUNDING &&
            !node_stack_push(&counter.pending, end)) {
            return MAZED_NO_MEMORY;
        }
    }
    Node source = grid_node(grid, question->source);
    counter.counts[source] = 1;
    plane_add(counter.counted, source);
    *count = 0;
    return count_pending(&counter, count);
}
