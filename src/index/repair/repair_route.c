/* The old route stands if no new move can beat it and no change lies on it. */
#include "index/repair/repair_route.h"

#include "grid/tolerance.h"
#include "index/repair/reorder.h"

/* A route that costs this many moves more than the old one is a long way round, or there is none,
 * and the bounds no longer save what they cost. */
enum { LONG_DETOUR_MOVES = 24 };

/* What a look at the old route counts for. */
enum { OLD_ROUTE_WORK = 8 };

/* A detour by subgoals round so few cells nearly always succeeds, and may take this much. */
enum { FEW_CHANGES = 16, WORK_FOR_FEW = 144 };

/* With more changed cells than this, a detour is not worth a try unless the search would be long.
 */
enum { MANY_CHANGES = 256, LONG_SEARCH_WORK = 56 };

/* Most old routes can still be reordered round so sparse a scatter. */
enum { OPEN_CELLS_PER_SPARSE_CHANGE = 32 };

/* A repair may take this part of what the search would, since the search follows if it gives up. */
static const double SHARE_OF_SEARCH = 0.2;

/* About what a plain search would take, if its route is like this old one. It settles a band of
 * cells along the route, which is wide where the route is direct and narrow where it winds. */
static int64_t affordable_work(const Repair *repair, const Leg *leg, double moves, double corners) {
    const Index *index = repair->index;
    enum { NARROWEST_BAND = 25, CELLS_PER_CORNER = 50, CELLS_PER_SUBGOAL = 2 };
    const MazedGrid *grid = index->board->grid;
    const Graph *graph = &index->hub_index.hierarchy.graph;
    double open = (double)index->open_count;
    double directness = fmin(1, 1.2 * moves_between(leg->source, leg->destination) / moves);
    double band = fmin(moves, open / fmax(moves, sqrt(grid->node_count))) / 2;
    double cells = moves * fmax(NARROWEST_BAND, band * directness * directness);
    if (graph->has_subgoals) { /* `jps` takes time only at corners */
        cells = fmax(corners * CELLS_PER_CORNER,
                     cells * CELLS_PER_SUBGOAL * graph->vertex_count / open);
    }
    int64_t work = work_of_cells(index, (size_t)(cells * SHARE_OF_SEARCH));
    bool is_few = graph->has_subgoals && !repair->difference->has_many &&
                  repair->difference->count <= FEW_CHANGES;
    return is_few && work < WORK_FOR_FEW ? WORK_FOR_FEW : work;
}

static bool detours_pay(const Difference *difference, int64_t work) {
    return (!difference->has_many && difference->count <= MANY_CHANGES) || work >= LONG_SEARCH_WORK;
}

static bool reordering_pays(const Repair *repair) {
    const Difference *difference = repair->difference;
    return reorder_suits(repair) && !difference->has_many &&
           difference->count <= repair->index->open_count / OPEN_CELLS_PER_SPARSE_CHANGE;
}

/* No route that takes a new or cheaper move costs less. */
static double bound_by_portals(const Changes *changes, const Leg *leg) {
    const Index *index = changes->repair.index;
    const CellSet *portals = &changes->portals;
    if (portals->count == 0) {
        return INFINITY;
    }
    double before =
        board_lower_bound(changes->old, (Box){leg->source, leg->source}, changes->portal_box);
    double after = board_lower_bound(changes->old, changes->portal_box,
                                     (Box){leg->destination, leg->destination});
    if (index->kind != INDEX_LANDMARKS) {
        return before + after;
    }
    double to_portal = INFINITY;
    double from_portal = INFINITY;
    for (const MazedCell *cell = portals->cells; cell < portals->cells + portals->count; cell++) {
        if (changes_was_open(changes, *cell)) {
            to_portal = fmin(to_portal, landmarks_bound(&index->landmarks, leg->source, *cell));
            from_portal =
                fmin(from_portal, landmarks_bound(&index->landmarks, *cell, leg->destination));
        }
    }
    return fmax(before, to_portal) + fmax(after, from_portal);
}

static MazedStatus repair_by_landmarks(const Changes *changes, const Leg *leg,
                                       const MazedContext *context, Effort *effort,
                                       MazedRoute *route) {
    const Landmarks *landmarks = &changes->repair.index->landmarks;
    double by_portals = bound_by_portals(changes, leg);
    double least = landmarks_bound(landmarks, leg->source, leg->destination);
    effort->answered = least <= by_portals;
    if (!effort->answered || least > effort->limit) {
        return MAZED_OK;
    }
    size_t queued;
    MazedStatus status =
        landmarks_solve(landmarks, changes->repair.board, leg, context, route, &queued);
    effort->work -= work_of_cells(changes->repair.index, 2 * queued); /* each takes twice as long */
    effort->answered = !route_exists(route) || route->cost <= by_portals;
    return status;
}

/* Then a route that is closed has no other to take its place. */
static bool has_only_one_route(const Changes *changes) {
    const Difference *difference = changes->repair.difference;
    return changes->repair.index->components.is_forest && !difference->opens &&
           !difference->raises_costs &&
           changes->old->rules.diagonal <= MAZED_DIAGONAL_NO_CORNER_CUTTING;
}

static MazedStatus repair_by_labels(Changes *changes, const Leg *leg, bool has_old_ends,
                                    const MazedContext *context, Effort *effort,
                                    MazedRoute *route) {
    Leg with_path = {leg->source, leg->destination, .want_path = true};
    MazedStatus status =
        has_old_ends ? index_solve(changes->repair.index, &with_path, context, route) : MAZED_OK;
    effort->work -= OLD_ROUTE_WORK;
    effort->answered = true;
    if (status != MAZED_OK) {
        return status;
    }
    if (effort->follows_route && route_exists(route)) {
        effort->work = affordable_work(&changes->repair, leg, (double)route->length,
                                       (double)route->corners.count);
    }
    double old_cost = route_exists(route) ? route->cost : INFINITY;
    bool is_late = false;
    bool stands = has_old_ends && (isinf(old_cost) || old_cost > effort->limit ||
                                   changes_spare_route(changes, route, &is_late));
    if (has_old_ends && !stands && has_only_one_route(changes)) {
        route_clear(route);
        return MAZED_OK;
    }
    if (has_old_ends && !stands) {
        status = reorder_route(changes, context->workspace, route, &stands);
        is_late &= !stands;
    }
    if (status != MAZED_OK || (stands && old_cost <= bound_by_portals(changes, leg))) {
        return status;
    }
    if (effort->follows_route && !detours_pay(changes->repair.difference, effort->work)) {
        effort->answered = false;
        return MAZED_OK;
    }
    const CellSet *turns = changes_subgoals(changes);
    bool can_search =
        !turns || (!turns->overflows && (int64_t)(turns->count + 2) * TARGET_WORK <= effort->work);
    if ((!can_search && !stands) || (int64_t)changes->portals.count > effort->work) {
        effort->answered = false;
        return MAZED_OK;
    }
    /* The search looks around between its start and the change, so it starts at the nearer end. */
    Bounds bounds;
    status = bounds_init(&bounds, changes, is_late ? leg->source : leg->destination,
                         is_late ? INWARD : OUTWARD, context);
    effort->work -= (int64_t)changes->portals.count;
    if (status == MAZED_OK &&
        !(stands && old_cost <= bound_at(&bounds, leg->source) * BOUND_ROUNDING)) {
        effort->answered = can_search;
        status = can_search ? detour_solve(changes, &bounds, leg, context, effort, route) : status;
    }
    bounds_clear(&bounds);
    return status;
}

MazedStatus repair_route(Changes *changes, const Leg *leg, const MazedContext *context,
                         Effort *effort, MazedRoute *route) {
    bool has_old_ends =
        changes_was_open(changes, leg->source) && changes_was_open(changes, leg->destination);
    route_clear(route);
    effort->answered = false;
    if (changes->portals.overflows) {
        return MAZED_OK;
    }
    if (index_has_tables(changes->repair.index)) {
        return repair_by_labels(changes, leg, has_old_ends, context, effort, route);
    }
    return has_old_ends ? repair_by_landmarks(changes, leg, context, effort, route) : MAZED_OK;
}

MazedStatus repair_solve(const Repair *repair, const Leg *leg, double limit,
                         const MazedContext *context, MazedRoute *route, bool *answered) {
    double moves = moves_between(leg->source, leg->destination);
    int64_t work = affordable_work(repair, leg, moves, 0);
    if (index_has_tables(repair->index) && !detours_pay(repair->difference, work) &&
        !reordering_pays(repair)) {
        *answered = false;
        route_clear(route);
        return MAZED_OK;
    }
    Changes *changes = changes_of(repair, context->workspace);
    Effort effort = {.limit = limit,
                     .most_rise = LONG_DETOUR_MOVES * repair->board->max_move_cost,
                     .work = work,
                     .follows_route = true};
    MazedStatus status =
        changes ? repair_route(changes, leg, context, &effort, route) : MAZED_NO_MEMORY;
    *answered = effort.answered;
    if (!effort.answered || route->cost > limit) {
        route_clear(route);
    }
    return status;
}
