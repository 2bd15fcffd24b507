/* Turns a trip that falls short into one that does not. Its destinations become the reachable cells
 * nearest in a straight line to the ones asked for, so the usual steps settle ties by cost. */
#include "base/stop.h"
#include "engine/choose.h"
#include "engine/trip.h"
#include "solver/flood.h"
#include "solver/workspace.h"

static const ScratchKey GAPS = {"closest gaps"};

enum { NO_GAP = 1 << 30 }; /* more rows than any grid has */

typedef struct {
    const Flood *flood;
    const MazedGrid *grid;
    int32_t *gaps; /* by node: the rows to the nearest reached cell in its column */
    int64_t least; /* the squared distance of `ends` */
    MazedCellList *ends;
    StopMeter meter;
} Nearest;

/* With these, a target costs one step per column instead of one per cell. */
static MazedStatus measure_gaps(Nearest *nearest) {
    const MazedGrid *grid = nearest->grid;
    int32_t *gaps = nearest->gaps;
    MazedStatus status = MAZED_OK;
    for (Node node = 0; node < grid->node_count && status == MAZED_OK; node++) {
        int32_t from_above = node < grid->pitch ? NO_GAP : gaps[node - grid->pitch] + 1;
        gaps[node] = flood_has_settled(nearest->flood, node) ? 0 : from_above;
        status = stop_meter_add(&nearest->meter, 1);
    }
    for (Node node = grid->node_count - grid->pitch; node-- > 0 && status == MAZED_OK;) {
        int32_t from_below = gaps[node + grid->pitch] + 1;
        gaps[node] = from_below < gaps[node] ? from_below : gaps[node];
        status = stop_meter_add(&nearest->meter, 1);
    }
    return status;
}

static MazedStatus keep_if_reached(Nearest *nearest, MazedCell cell) {
    bool reached = grid_contains(nearest->grid, cell) &&
                   flood_has_settled(nearest->flood, grid_node(nearest->grid, cell));
    return reached ? cell_list_push(nearest->ends, cell) : MAZED_OK;
}

static MazedStatus look_in_column(Nearest *nearest, MazedCell target, int32_t col) {
    int32_t gap = nearest->gaps[grid_node(nearest->grid, (MazedCell){target.row, col})];
    int64_t across = col - target.col;
    int64_t distance = (int64_t)gap * gap + across * across;
    if (gap >= NO_GAP || distance > nearest->least) {
        return MAZED_OK;
    }
    if (distance < nearest->least) {
        nearest->least = distance;
        nearest->ends->count = 0;
    }
    MazedStatus status = keep_if_reached(nearest, (MazedCell){target.row - gap, col});
    return status == MAZED_OK && gap > 0
               ? keep_if_reached(nearest, (MazedCell){target.row + gap, col})
               : status;
}

static MazedStatus look_around(Nearest *nearest, MazedCell target) {
    int64_t reach = (int64_t)sqrt((double)nearest->least) + 1;
    int64_t last =
        target.col + reach < nearest->grid->cols ? target.col + reach : nearest->grid->cols - 1;
    MazedStatus status = MAZED_OK;
    for (int64_t col = target.col > reach ? target.col - reach : 0;
         col <= last && status == MAZED_OK; col++) {
        status = look_in_column(nearest, target, (int32_t)col);
        status = status == MAZED_OK ? stop_meter_add(&nearest->meter, 1) : status;
    }
    return status;
}

static MazedStatus find_nearest(const Flood *flood, MazedCells targets, const MazedContext *context,
                                MazedCellList *ends) {
    const MazedGrid *grid = flood->board->grid;
    Nearest nearest = {
        .flood = flood,
        .grid = grid,
        .gaps = scratch_get(context->workspace, &GAPS, (size_t)grid->node_count, sizeof(int32_t)),
        .least = INT64_MAX,
        .ends = ends,
        .meter = {.stop = context->stop},
    };
    MazedStatus status = nearest.gaps ? measure_gaps(&nearest) : MAZED_NO_MEMORY;
    for (size_t i = 0; i < targets.count && status == MAZED_OK; i++) {
        status = look_around(&nearest, targets.cells[i]);
    }
    return status;
}

MazedStatus trip_aim_closest(Trip *trip, MazedCellList *stops, MazedCellList *ends) {
    MazedQuery *query = &trip->query;
    FloodPlan plan = {.method = choose_flood(trip->board, MAZED_AUTO, false),
                      .origins = {&query->source, 1},
                      .goal_costs_only = true};
    Flood flood;
    MazedStatus status = flood_run(trip->board, &plan, trip->context, &flood);
    for (size_t i = 0; i < query->via.count && status == MAZED_OK; i++) {
        if (flood_has_settled(&flood, grid_node(trip->board->grid, query->via.cells[i]))) {
            status = cell_list_push(stops, query->via.cells[i]);
        }
    }
    if (status == MAZED_OK) {
        MazedCells targets = query->destinations.count > 0
                                 ? query->destinations
                                 : (MazedCells){&query->via.cells[query->via.count - 1], 1};
        status = find_nearest(&flood, targets, trip->context, ends);
    }
    query->via = cell_list_view(stops);
    query->destinations = cell_list_view(ends);
    return status;
}
