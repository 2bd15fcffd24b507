/* Under max_cost, a cell is a chokepoint too if every way round it costs too much. No linear method
 * is known for that where moves may be one-way, so each cell in doubt is closed and the route
 * solved again. Two things keep that cheap. A way round clears every cell that it does not need.
 * And each chokepoint that all routes enter cuts them into stretches that can be solved alone, so
 * cells are tried in the order that halves the stretches.
 *
 * With `clearance`, closing a cell raises the costs around it. The cells near a route are then in
 * doubt too, and no stretch can be solved alone. */
#include "engine/questions.h"

#include "base/memory.h"
#include "grid/goal.h"

static const ScratchKey PLANES[] = {{"costly chokepoints known"},
                                    {"costly chokepoints in doubt"},
                                    {"costly chokepoints entered"},
                                    {"costly chokepoints repeated"},
                                    {"costly chokepoints needed"}};

typedef struct {
    const MazedMap *map;
    const Question *question;
    const MazedGrid *grid;
    double slack;        /* what a route may cost more than the cheapest */
    MazedCellList cells; /* that a cheapest route needs */
    /* Planes of those: */
    uint64_t *known; /* to be chokepoints */
    uint64_t *in_doubt;
    uint64_t *entered;  /* no route can need them without entering them */
    uint64_t *repeated; /* the route needs them twice, perhaps in two stretches */
    uint64_t *needed;   /* by the latest way round; all zeros between tries */
    MazedResult solved;
    MazedCellList detour;
} Suspects;

static void mark_cells(const Suspects *suspects, uint64_t *plane, MazedCells cells, bool is_set) {
    for (size_t i = 0; i < cells.count; i++) {
        (is_set ? plane_add : plane_remove)(plane, grid_node(suspects->grid, cells.cells[i]));
    }
}

static Node node_at(const Suspects *suspects, size_t place) {
    return grid_node(suspects->grid, suspects->cells.cells[place]);
}

static bool cuts_route(const Suspects *suspects, size_t place) {
    Node node = node_at(suspects, place);
    return plane_has(suspects->known, node) && plane_has(suspects->entered, node) &&
           !plane_has(suspects->repeated, node);
}

static MazedStatus solve(Suspects *suspects, const MazedQuery *query) {
    const MazedContext *context = suspects->question->context;
    Trip trip;
    MazedStatus status = trip_open(&trip, suspects->map, query, context, &suspects->solved);
    if (status == MAZED_OK) {
        status = trip_find_route(&trip);
    }
    trip_close(&trip);
    if (status != MAZED_OK) {
        return status;
    }
    return stop_check(context->stop);
}

static bool has_clearance(const Suspects *suspects) {
    return suspects->grid->clearance.distance > 0;
}

/* Adds the open cells within the clearance of those listed. */
static MazedStatus add_cells_nearby(Suspects *suspects, MazedCellList *cells) {
    const MazedGrid *grid = suspects->grid;
    size_t count = cells->count;
    MazedExtent *extents = memory_alloc(count + 1, sizeof *extents);
    if (!extents) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        extents[i] = (MazedExtent){.within = grid->clearance.distance};
    }
    MazedCellList nearby = {0};
    MazedStatus status = goals_list_open(grid, (Goals){cell_list_view(cells), extents},
                                         suspects->question->context->stop, &nearby);
    mark_cells(suspects, suspects->needed, cell_list_view(cells), true);
    for (size_t i = 0; i < nearby.count && status == MAZED_OK; i++) {
        if (!plane_has(suspects->needed, grid_node(grid, nearby.cells[i]))) {
            status = cell_list_push(cells, nearby.cells[i]);
        }
    }
    mark_cells(suspects, suspects->needed, cell_list_view(cells), false);
    cell_list_free(&nearby);
    memory_free(extents);
    return status;
}

/* The cells whose closing would stop the latest route, or raise its cost. */
static MazedStatus list_cells_relied_on(Suspects *suspects, MazedCellList *cells) {
    MazedStatus status = list_cells_needed(suspects->question, &suspects->solved.route, cells);
    if (status != MAZED_OK) {
        return status;
    }
    return has_clearance(suspects) ? add_cells_nearby(suspects, cells) : MAZED_OK;
}

/* Clears the cells from `first` up to `end` that the latest route does not need. */
static MazedStatus clear_suspects(Suspects *suspects, size_t first, size_t end) {
    MazedStatus status = list_cells_relied_on(suspects, &suspects->detour);
    mark_cells(suspects, suspects->needed, cell_list_view(&suspects->detour), true);
    for (size_t place = first; place < end; place++) {
        Node node = node_at(suspects, place);
        if (!plane_has(suspects->needed, node) && !plane_has(suspects->repeated, node)) {
            plane_remove(suspects->in_doubt, node);
        }
    }
    mark_cells(suspects, suspects->needed, cell_list_view(&suspects->detour), false);
    return status;
}

static MazedStatus try_closing(Suspects *suspects, size_t place) {
    const MazedCell *cells = suspects->cells.cells;
    size_t count = suspects->cells.count;
    Node node = node_at(suspects, place);
    bool is_repeated = plane_has(suspects->repeated, node);
    size_t first = is_repeated ? 0 : place;
    size_t end = is_repeated ? count : place;
    while (first > 0 && !cuts_route(suspects, first - 1)) {
        first--;
    }
    while (end < count && !cuts_route(suspects, end)) {
        end++;
    }
    MazedQuery query = {.source = first > 0 ? cells[first - 1] : suspects->question->source,
                        .destinations = end < count ? (MazedCells){cells + end, 1}
                                                    : suspects->question->destinations};
    MazedStatus status = solve(suspects, &query);
    if (status != MAZED_OK) {
        return status;
    }
    query.want_path = query.has_max_cost = true;
    query.max_cost = suspects->solved.route.cost + suspects->slack;
    query.blocked = (MazedCells){cells + place, 1};
    status = solve(suspects, &query);
    plane_remove(suspects->in_doubt, node);
    if (status == MAZED_OK && suspects->solved.outcome == MAZED_REACHED) {
        return clear_suspects(suspects, first, end);
    }
    plane_add(suspects->known, node);
    return status;
}

/* The trip's own route may not be a cheapest. */
static MazedStatus list_suspects(Suspects *suspects, double max_cost, MazedCells known) {
    const Question *question = suspects->question;
    MazedStatus status =
        solve(suspects, &(MazedQuery){question->source, question->destinations, .want_path = true});
    if (status != MAZED_OK) {
        return status;
    }
    const MazedRoute *route = &suspects->solved.route;
    suspects->slack = fmax(max_cost - route->cost, 0);
    for (RouteWalk walk = route_walk(route); route_walk_next(&walk);) {
        Node node = grid_node(suspects->grid, walk.cell);
        if (!has_clearance(suspects) && !may_be_corner(question->board, node)) {
            plane_add(suspects->entered, node);
        }
    }
    status = list_cells_relied_on(suspects, &suspects->cells);
    for (size_t place = 0; place < suspects->cells.count; place++) {
        Node node = node_at(suspects, place);
        plane_add(plane_has(suspects->in_doubt, node) ? suspects->repeated : suspects->in_doubt,
                  node);
    }
    mark_cells(suspects, suspects->known, known, true);
    mark_cells(suspects, suspects->in_doubt, known, false);
    mark_cells(suspects, suspects->in_doubt, (MazedCells){&question->source, 1}, false);
    mark_cells(suspects, suspects->in_doubt, question->destinations, false);
    return status;
}

static MazedStatus try_all(Suspects *suspects, MazedCellList *chokepoints) {
    size_t count = suspects->cells.count;
    MazedStatus status = MAZED_OK;
    for (size_t stride = (count + 1) / 2; stride > 0; stride /= 2) {
        for (size_t place = stride - 1; place < count && status == MAZED_OK; place += stride) {
            if (plane_has(suspects->in_doubt, node_at(suspects, place))) {
                status = try_closing(suspects, place);
            }
        }
    }
    chokepoints->count = 0;
    for (size_t place = 0; place < count && status == MAZED_OK; place++) {
        if (plane_has(suspects->known, node_at(suspects, place))) {
            plane_remove(suspects->known, node_at(suspects, place));
            status = cell_list_push(chokepoints, suspects->cells.cells[place]);
        }
    }
    return status;
}

MazedStatus add_costly_chokepoints(const Trip *trip, const Question *question) {
    MazedCellList *chokepoints = &trip->result->chokepoints;
    Suspects suspects = {.map = trip->map,
                         .question = question,
                         .grid = trip->board->grid,
                         .known = empty_plane(question, &PLANES[0]),
                         .in_doubt = empty_plane(question, &PLANES[1]),
                         .entered = empty_plane(question, &PLANES[2]),
                         .repeated = empty_plane(question, &PLANES[3]),
                         .needed = empty_plane(question, &PLANES[4])};
    if (!suspects.known || !suspects.in_doubt || !suspects.entered || !suspects.repeated ||
        !suspects.needed) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status =
        list_suspects(&suspects, trip->query.max_cost, cell_list_view(chokepoints));
    if (status == MAZED_OK) {
        status = try_all(&suspects, chokepoints);
    }
    mazed_result_free(&suspects.solved);
    cell_list_free(&suspects.cells);
    cell_list_free(&suspects.detour);
    return status;
}
