/* A line search (Mikami and Tabuchi, 1968) over the moves that lie on cheapest routes. It runs back
 * from the end in rounds: every cell lit in one round sends out straight rays in the next, so the
 * round that first lights the source counts the turns.
 *
 * A move's slack is what it costs beyond the difference of the flood's costs at its two ends. A
 * route is a cheapest one while its slack adds up to no more than the tolerance for costs. */
#include "engine/rays.h"

#include "base/stop.h"
#include "solver/workspace.h"

static const ScratchKey CROSSED = {"rays crossed"};
static const ScratchKey LIT = {"rays lit"};

enum { STAMP_SHIFT = ALL_DIRECTIONS };

typedef struct {
    Node node;
    uint32_t lit_from; /* where its ray started; itself for an end */
    float slack;       /* as a part of the tolerance */
} Lit;

typedef struct {
    const Flood *flood;
    const MazedContext *context;
    Node source;
    double tolerance;
    uint16_t *crossed; /* by node: a stamp, and a bit for each way that a ray has passed */
    unsigned uncrossed;
    Lit *lit;
    size_t lit_count;
    size_t lit_capacity;
    StopMeter meter;
    MazedCellList *corners;
    Departures *departures;
} Rays;

static MazedStatus light(Rays *rays, Node node, size_t lit_from, double slack) {
    if (rays->lit_count == rays->lit_capacity) {
        rays->lit = scratch_grow(rays->context->workspace, &LIT, rays->lit_count + 64,
                                 sizeof *rays->lit, &rays->lit_capacity);
        if (!rays->lit) {
            return MAZED_NO_MEMORY;
        }
    }
    rays->lit[rays->lit_count++] = (Lit){node, (uint32_t)lit_from, (float)slack};
    rays->crossed[node] = (uint16_t)rays->uncrossed;
    return MAZED_OK;
}

static MazedStatus record_departure(Rays *rays, size_t at, Direction way) {
    const MazedGrid *grid = rays->flood->board->grid;
    MazedStatus status = cell_list_push(rays->corners, grid_cell(grid, rays->source));
    for (bool done = false; !done && status == MAZED_OK; at = rays->lit[at].lit_from) {
        status = cell_list_push(rays->corners, grid_cell(grid, rays->lit[at].node));
        done = rays->lit[at].lit_from == at;
    }
    Departures *departures = rays->departures;
    departures->ways[departures->count++] = (uint8_t)way;
    departures->first_corner[departures->count] = rays->corners->count;
    return status;
}

/* Follows moves in direction `way` backwards from a lit cell. */
static MazedStatus shine(Rays *rays, size_t from, Direction way) {
    const Flood *flood = rays->flood;
    const MazedGrid *grid = flood->board->grid;
    const MazedRules *rules = &flood->board->rules;
    Node offset = direction_offset(grid, way);
    double slack = rays->lit[from].slack;
    MazedStatus status = MAZED_OK;
    for (Node node = rays->lit[from].node; status == MAZED_OK; node -= offset) {
        Node before = node - offset;
        bool is_lit = rays->crossed[before] >= rays->uncrossed;
        if (!flood_has_settled(flood, before) || (is_lit && rays->crossed[before] >> way & 1)) {
            break;
        }
        double arrival = flood->costs[before] + move_cost(grid, rules, way, node);
        /* The flood's own moves are free, so that rounding cannot cut the source off. */
        bool is_own = flood_way_back(flood, node) == direction_opposite(way);
        slack += is_own ? 0 : (arrival - flood->costs[node]) / rays->tolerance;
        if (slack > 1 || (direction_is_diagonal(way) &&
                          !(moves_from(grid, rules->diagonal, before) >> way & 1))) {
            break;
        }
        status = is_lit ? MAZED_OK : light(rays, before, from, slack);
        rays->crossed[before] |= (uint16_t)(1U << way);
        if (status == MAZED_OK && before == rays->source) {
            return record_departure(rays, from, way);
        }
        status = status == MAZED_OK ? stop_meter_add(&rays->meter, 1) : status;
    }
    return status;
}

/* Sends out every ray from the lit cells `first` to `end` - 1. */
static MazedStatus shine_all(Rays *rays, size_t first, size_t end) {
    bool is_four_way = rays->flood->board->rules.diagonal == MAZED_DIAGONAL_NEVER;
    int ways = is_four_way ? STRAIGHT_DIRECTIONS : ALL_DIRECTIONS;
    MazedStatus status = MAZED_OK;
    for (size_t from = first; from < end && status == MAZED_OK; from++) {
        for (int way = 0; way < ways && status == MAZED_OK; way++) {
            status = shine(rays, from, (Direction)way);
        }
        status = status == MAZED_OK ? stop_meter_add(&rays->meter, (uint64_t)ways) : status;
    }
    return status;
}

static MazedStatus light_cheapest_ends(Rays *rays, MazedCells ends, double least) {
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < ends.count && status == MAZED_OK; i++) {
        Node node = grid_node(rays->flood->board->grid, ends.cells[i]);
        double slack = (flood_cost(rays->flood, node) - least) / rays->tolerance;
        if (slack <= 1 && rays->crossed[node] < rays->uncrossed) {
            status = light(rays, node, rays->lit_count, slack);
        }
    }
    return status;
}

MazedStatus rays_flood(const Board *board, MazedAlgorithm method, MazedCell source, MazedCells ends,
                       const MazedContext *context, FloodedLeg *leg) {
    *leg = (FloodedLeg){.source = source, .ends = ends, .cost = ends.count ? INFINITY : 0};
    FloodPlan plan = {
        .method = method, .origins = {&source, 1}, .goals = ends, .nearest_goal = true};
    MazedStatus status = ends.count ? flood_run(board, &plan, context, &leg->flood) : MAZED_OK;
    for (size_t i = 0; i < ends.count && status == MAZED_OK; i++) {
        leg->cost = fmin(leg->cost, flood_cell_cost(&leg->flood, ends.cells[i]));
    }
    return status;
}

MazedStatus rays_find(const FloodedLeg *leg, const Departures *onward, const MazedContext *context,
                      MazedCellList *corners, Departures *departures) {
    const MazedGrid *grid = leg->flood.board->grid;
    uint32_t stamp = 0;
    uint16_t *crossed = scratch_stamped(context->workspace, &CROSSED, (size_t)grid->node_count,
                                        sizeof *crossed, UINT16_MAX >> STAMP_SHIFT, &stamp);
    Rays rays = {.flood = &leg->flood,
                 .context = context,
                 .source = grid_node(grid, leg->source),
                 .tolerance = leg->cost * COST_TOLERANCE,
                 .crossed = crossed,
                 .uncrossed = stamp << STAMP_SHIFT,
                 .meter = {.stop = context->stop},
                 .corners = corners,
                 .departures = departures};
    *departures = (Departures){.first_corner = {corners->count}};
    MazedStatus status =
        crossed ? light_cheapest_ends(&rays, leg->ends, leg->cost) : MAZED_NO_MEMORY;
    /* Rays that run straight on into the next leg save a turn, so they have a round to themselves.
     * Only a stop has a next leg, so there is one end. */
    for (int i = 0; i < onward->count && rays.lit_count > 0 && status == MAZED_OK; i++) {
        status = shine(&rays, 0, (Direction)onward->ways[i]);
    }
    for (size_t first = 0; first < rays.lit_count && !departures->count && status == MAZED_OK;) {
        size_t end = rays.lit_count;
        status = shine_all(&rays, first, end);
        first = end;
        departures->runs++;
    }
    return status;
}
