/* The cheapest routes that enter no cell twice, by Yen's algorithm ("Finding the k shortest
 * loopless paths in a network", 1971) with Lawler's saving. Each new route follows an earlier one
 * to some cell, its spur, and there takes the cheapest way on that no route with that beginning has
 * taken.
 *
 * One backward search gives the cost left from each cell, and a tree of the ways on. With that as
 * its estimate, A* from a spur is mostly a step or two: it ends at the first cell that has less
 * left than any cell of the beginning, since the tree cannot lead from there back into it.
 *
 * The backward search covers only what a route within some slack of the cheapest can touch. If too
 * few routes are that cheap, the slack grows and the ranking starts again. */
#include <float.h>

#include "base/array.h"
#include "base/memory.h"
#include "base/min_heap.h"
#include "solver/questions/questions.h"

static const ScratchKey BEGINNING = {"ranking beginning"};
static const ScratchKey SLOTS = {"ranking slots"};
static const ScratchKey LABELS = {"ranking labels"};
static const ScratchKey HEAP = {"ranking heap"};

/* A route's cell, and how it is entered. */
typedef struct {
    Node node;
    Way way;
    double cost; /* from the source */
} Step;

/* A route that has been ranked, or a candidate, which has no steps yet. */
typedef struct Ranked {
    const struct Ranked *parent; /* NULL for the first */
    size_t spur;                 /* the last step that it shares with its parent */
    double cost;
    Step *steps;
    size_t count;
} Ranked;

/* How the search from a spur came to a node. Label 0 is the spur's. */
typedef struct {
    Step step;
    uint32_t before;
    uint32_t moves; /* from the spur */
} Label;

typedef struct {
    const Question *question;
    StopMeter meter;
    SearchTree left; /* toward the destinations */
    double limit;    /* it holds every route that costs no more */
    size_t most;
    Ranked
        *ranked; /* `count` routes, then `candidates`, cheapest first and at most `most` in all */
    size_t count;
    size_t candidates;
    /* The beginning of a route, up to a spur: */
    uint64_t *beginning; /* a plane */
    double least_left;
    /* The search from that spur. A node's slot is stale unless that label is of the node. */
    uint32_t *slots;
    Label *labels;
    size_t label_count;
    size_t label_capacity;
    Heap heap; /* of labels, and at least as large */
    size_t heap_capacity;
} Ranking;

static void add_to_beginning(Ranking *ranking, Node node) {
    double left = search_cost(&ranking->left, node);
    plane_add(ranking->beginning, node);
    ranking->least_left = left < ranking->least_left ? left : ranking->least_left;
}

/* Whether a ranked route that begins as this one does goes to `next` from the spur. */
static bool was_taken(const Ranked *route, size_t spur, Node next) {
    while (route->steps[spur + 1].node != next) {
        if (route->spur != spur || !route->parent) {
            return false;
        }
        route = route->parent;
    }
    return true;
}

/* False when out of memory. */
static bool add_label(Ranking *ranking, Label label, double key) {
    size_t count = ranking->label_count;
    if (count == ranking->label_capacity || count == ranking->heap_capacity) {
        MazedWorkspace *workspace = ranking->question->context->workspace;
        ranking->labels =
            scratch_grow(workspace, &LABELS, count + 1, sizeof(Label), &ranking->label_capacity);
        ranking->heap.items =
            scratch_grow(workspace, &HEAP, count + 1, sizeof(HeapItem), &ranking->heap_capacity);
    }
    if (!ranking->labels || !ranking->heap.items || count == UINT32_MAX) {
        return false;
    }
    ranking->labels[ranking->label_count++] = label;
    ranking->slots[label.step.node] = (uint32_t)count;
    heap_push(&ranking->heap, key, (uint32_t)count);
    return true;
}

static bool improves(const Ranking *ranking, Node node, double cost) {
    uint32_t slot = ranking->slots[node];
    return slot >= ranking->label_count || ranking->labels[slot].step.node != node ||
           cost * MOVE_ROUNDING < ranking->labels[slot].step.cost;
}

static bool expand_label(Ranking *ranking, uint32_t slot, const Ranked *route, size_t spur,
                         double limit) {
    Label from = ranking->labels[slot];
    Expansion moves;
    for (const Move *move = expand_inline(&moves, ranking->question->board, from.step.node, false);
         move; move = next_move(&moves)) {
        Step step = {move->node, move->way, from.step.cost + move->cost};
        double key = step.cost + search_cost(&ranking->left, step.node);
        if (key <= limit && !plane_has(ranking->beginning, step.node) &&
            (slot > 0 || !was_taken(route, spur, step.node)) &&
            improves(ranking, step.node, step.cost) &&
            !add_label(ranking, (Label){step, slot, from.moves + 1}, key)) {
            return false;
        }
    }
    return true;
}

/* Sets `end` to the label from which the tree completes the cheapest new route with this beginning,
 * or to 0 if none is within the limit. */
static MazedStatus search_from_spur(Ranking *ranking, const Ranked *route, size_t spur,
                                    double limit, uint32_t *end) {
    ranking->label_count = ranking->heap.count = 0;
    *end = 0;
    if (!add_label(ranking, (Label){route->steps[spur], 0, 0}, 0)) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = MAZED_OK;
    while (status == MAZED_OK && ranking->heap.count > 0) {
        uint32_t slot = heap_pop(&ranking->heap).id;
        Node node = ranking->labels[slot].step.node;
        if (ranking->slots[node] != slot) {
            continue;
        }
        if (slot > 0 && (ranking->left.costs[node] < ranking->least_left ||
                         search_is_origin(&ranking->left, node))) {
            *end = slot;
            break;
        }
        status = expand_label(ranking, slot, route, spur, limit)
                     ? stop_meter_add(&ranking->meter, 8)
                     : MAZED_NO_MEMORY;
    }
    return status;
}

/* The most that a new candidate may cost. Once there are enough, it must beat the last. */
static double candidate_limit(const Ranking *ranking) {
    return ranking->count + ranking->candidates < ranking->most
               ? ranking->limit
               : nextafter(ranking->ranked[ranking->most - 1].cost / ROUTE_ROUNDING, -1);
}

static void add_candidate(Ranking *ranking, Ranked candidate) {
    ranking->candidates += ranking->count + ranking->candidates < ranking->most;
    size_t at = ranking->count + ranking->candidates - 1;
    for (; at > ranking->count && ranking->ranked[at - 1].cost > candidate.cost; at--) {
        ranking->ranked[at] = ranking->ranked[at - 1];
    }
    ranking->ranked[at] = candidate;
}

/* The beginning is that of the route, up to its own spur. */
static MazedStatus find_candidates(Ranking *ranking, const Ranked *route) {
    double limit = candidate_limit(ranking);
    for (size_t spur = route->spur; spur + 1 < route->count && route->cost <= limit; spur++) {
        add_to_beginning(ranking, route->steps[spur].node);
        uint32_t end;
        MazedStatus status = search_from_spur(ranking, route, spur, limit, &end);
        if (status != MAZED_OK) {
            return status;
        }
        if (end) {
            Step last = ranking->labels[end].step;
            add_candidate(
                ranking, (Ranked){route, spur, .cost = last.cost + ranking->left.costs[last.node]});
            limit = candidate_limit(ranking);
        }
    }
    return MAZED_OK;
}

/* Gives the route `count` steps for the caller to fill, the last of which is `from`, and then those
 * by which the tree leads on. */
static MazedStatus start_steps(const Ranking *ranking, Ranked *route, size_t count, Step from) {
    const SearchTree *left = &ranking->left;
    route->count = count;
    for (Node node = from.node; !search_is_origin(left, node); route->count++) {
        node = search_arrival(left, node).from;
    }
    route->steps = memory_alloc(route->count, sizeof *route->steps);
    if (!route->steps) {
        return MAZED_NO_MEMORY;
    }
    route->cost = from.cost + left->costs[from.node];
    route->steps[count - 1] = from;
    for (Step *step = route->steps + count; step < route->steps + route->count; step++) {
        Arrival next = search_arrival(left, step[-1].node);
        *step = (Step){next.from, next.way, route->cost - left->costs[next.from]};
    }
    return MAZED_OK;
}

/* A candidate keeps only its cost, so its search is made again. */
static MazedStatus complete_candidate(Ranking *ranking, Ranked *route) {
    const Ranked *parent = route->parent;
    for (size_t i = 0; i <= route->spur; i++) {
        add_to_beginning(ranking, parent->steps[i].node);
    }
    uint32_t end;
    MazedStatus status = search_from_spur(ranking, parent, route->spur, ranking->limit, &end);
    if (status != MAZED_OK) {
        return status;
    }
    const Label *label = &ranking->labels[end];
    status = start_steps(ranking, route, route->spur + label->moves + 1, label->step);
    if (status != MAZED_OK) {
        return status;
    }
    memcpy(route->steps, parent->steps, (route->spur + 1) * sizeof *route->steps);
    for (; label->moves > 0; label = &ranking->labels[label->before]) {
        route->steps[route->spur + label->moves] = label->step;
    }
    return MAZED_OK;
}

static MazedStatus complete_first(const Ranking *ranking, const MazedRoute *given, Ranked *route) {
    const MazedGrid *grid = ranking->question->board->grid;
    Step source = {.node = grid_node(grid, ranking->question->source)};
    if (!given) {
        return start_steps(ranking, route, 1, source);
    }
    route->cost = ranking->left.costs[source.node];
    route->steps = memory_alloc((size_t)given->length + 1, sizeof *route->steps);
    for (RouteWalk walk = route_walk(given); route->steps && route_walk_next(&walk);) {
        Node node = grid_node(grid, walk.cell);
        double cost = fmax(route->cost - search_cost(&ranking->left, node), 0);
        route->steps[route->count++] = (Step){node, walk.way, cost};
    }
    return route->steps ? MAZED_OK : MAZED_NO_MEMORY;
}

static MazedStatus spell_out(Ranking *ranking, const Ranked *ranked, MazedRoute *route) {
    const Board *board = ranking->question->board;
    bool is_plain = board_is(board, BOARD_PLAIN);
    MazedStatus status = route_start(route, board->grid, ranking->question->source);
    for (size_t i = 1; i < ranked->count && status == MAZED_OK; i++) {
        const Step *step = &ranked->steps[i];
        if (!is_plain) {
            status = route_add_move(route, step->way, grid_cell(board->grid, step->node));
        } else if (i + 1 == ranked->count || step[1].way != step->way) {
            status = cell_list_push(&route->corners, grid_cell(board->grid, step->node));
        }
    }
    if (status != MAZED_OK) {
        return status;
    }
    route_measure(route, board->grid, &board->rules);
    return stop_meter_add(&ranking->meter, 2 * ranked->count);
}

/* Ranks the routes within the limit. */
static MazedStatus rank(Ranking *ranking, const MazedRoute *first, RouteSink *sink, void *owner) {
    MazedRoute spelled = {0};
    MazedStatus status = MAZED_OK;
    ranking->ranked[0] = (Ranked){0};
    for (ranking->candidates = 1; ranking->candidates > 0 && status == MAZED_OK;) {
        Ranked *route = &ranking->ranked[ranking->count++];
        ranking->candidates--;
        ranking->least_left = INFINITY;
        status = route->parent ? complete_candidate(ranking, route)
                               : complete_first(ranking, first, route);
        if (status == MAZED_OK) {
            status = spell_out(ranking, route, &spelled);
        }
        if (status == MAZED_OK) {
            status = sink(owner, ranking->count - 1, &spelled);
        }
        if (status == MAZED_OK && ranking->count < ranking->most) {
            status = find_candidates(ranking, route);
        }
        for (size_t i = 0; status == MAZED_OK && i < route->count; i++) {
            plane_remove(ranking->beginning, route->steps[i].node);
        }
    }
    route_free(&spelled);
    return status;
}

/* Finds the cost left from each cell of every route within `slack` of the cheapest. */
static MazedStatus search_backward(Ranking *ranking, double slack) {
    const Question *question = ranking->question;
    /* On open ground so many straight routes tie that a breadth-first search beats A*. */
    bool is_aimed =
        question->destinations.count == 1 && slack < INFINITY && question->flood != MAZED_BFS;
    SearchPlan plan = {.method = is_aimed ? MAZED_ASTAR : question->flood,
                       .origins = question->destinations,
                       .toward_origins = true,
                       .goals = {&question->source, slack < INFINITY},
                       .nearest_goal = true,
                       .goal_slack = slack,
                       .has_max_cost = question->limit < INFINITY,
                       .max_cost = question->limit};
    MazedStatus status = search_run(question->board, &plan, question->context, &ranking->left);
    if (status == MAZED_OK) {
        double cheapest = search_cell_cost(&ranking->left, question->source);
        ranking->limit = fmin(fmin(cheapest * ROUTE_ROUNDING + slack, question->limit), DBL_MAX);
    }
    return status;
}

static void forget_routes(Ranking *ranking) {
    for (; ranking->count > 0; ranking->count--) {
        memory_free(ranking->ranked[ranking->count - 1].steps);
    }
}

MazedStatus rank_routes(const Question *question, const MazedRoute *first, size_t most,
                        RouteSink *sink, void *owner) {
    Ranking ranking = {.question = question,
                       .meter = {.stop = question->context->stop},
                       .most = most,
                       .ranked = memory_alloc(most, sizeof *ranking.ranked),
                       .beginning = empty_plane(question, &BEGINNING),
                       .slots = node_array(question, &SLOTS, sizeof *ranking.slots)};
    MazedStatus status =
        ranking.ranked && ranking.beginning && ranking.slots ? MAZED_OK : MAZED_NO_MEMORY;
    double cell = question->board->grid->min_cost;
    const double slacks[] = {4 * cell, 256 * cell, INFINITY};
    bool is_winding = first && route_is_winding(question->board, first);
    for (size_t round = is_winding ? COUNT_OF(slacks) - 1 : 0; status == MAZED_OK; round++) {
        status = search_backward(&ranking, slacks[round]);
        if (status == MAZED_OK) {
            status = rank(&ranking, first, sink, owner);
        }
        bool is_done = ranking.count == most || ranking.limit >= fmin(question->limit, DBL_MAX);
        forget_routes(&ranking);
        if (is_done) {
            break;
        }
    }
    memory_free(ranking.ranked);
    return status;
}
