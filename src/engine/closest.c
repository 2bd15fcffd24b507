/* Turns a trip that falls short into one that does not. Its destinations become the reachable cells
 * nearest in a straight line to the ones asked for, so the usual steps settle ties by cost. */
#include "base/stop.h"
#include "engine/trip.h"
#include "solver/flood.h"
#include "solver/workspace.h"

static const ScratchKey GAPS = {"closest gaps"};

enum { NO_GAP = 1 << 30 }; /* more rows than any grid has */

/* Asking the index about more than one node in this many is slower than a flood. */
enum { NODES_PER_PROBE = 4 };

/* What can be reached is known from the index near the targets, or everywhere from a flood. */
typedef struct {
    const Trip *trip;
    const MazedGrid *grid;
    MazedCells targets;
    Flood flood;
    int32_t *gaps; /* by node, after a flood: the rows to the nearest reached cell in its column */
    int64_t least; /* the squared distance of `ends`, or the most that is looked for */
    MazedCellList *ends;
    StopMeter meter;
} Nearest;

static bool can_reach(const Nearest *nearest, MazedCell cell) {
    const Trip *trip = nearest->trip;
    if (!grid_contains(nearest->grid, cell) || !grid_cell_is_open(nearest->grid, cell)) {
        return false;
    }
    return nearest->gaps ? flood_has_settled(&nearest->flood, grid_node(nearest->grid, cell))
                         : index_connects(trip->use.index, trip->board->rules.diagonal,
                                          trip->query.source, cell);
}

/* With these, a target costs one step per column instead of one per cell. */
static MazedStatus measure_gaps(Nearest *nearest) {
    const MazedGrid *grid = nearest->grid;
    int32_t *gaps = nearest->gaps;
    MazedStatus status = MAZED_OK;
    for (Node node = 0; node < grid->node_count && status == MAZED_OK; node++) {
        int32_t from_above = node < grid->pitch ? NO_GAP : gaps[node - grid->pitch] + 1;
        gaps[node] = flood_has_settled(&nearest->flood, node) ? 0 : from_above;
        status = stop_meter_add(&nearest->meter, 1);
    }
    for (Node node = grid->node_count - grid->pitch; node-- > 0 && status == MAZED_OK;) {
        int32_t from_below = gaps[node + grid->pitch] + 1;
        gaps[node] = from_below < gaps[node] ? from_below : gaps[node];
        status = stop_meter_add(&nearest->meter, 1);
    }
    return status;
}

static int32_t gap_at(Nearest *nearest, MazedCell cell) {
    if (nearest->gaps) {
        return nearest->gaps[grid_node(nearest->grid, cell)];
    }
    for (int32_t gap = 0; (int64_t)gap * gap <= nearest->least; gap++, nearest->meter.work++) {
        if (can_reach(nearest, (MazedCell){cell.row - gap, cell.col}) ||
            can_reach(nearest, (MazedCell){cell.row + gap, cell.col})) {
            return gap;
        }
    }
    return NO_GAP;
}

static MazedStatus keep_if_reached(Nearest *nearest, MazedCell cell) {
    return can_reach(nearest, cell) ? cell_list_push(nearest->ends, cell) : MAZED_OK;
}

static MazedStatus look_in_column(Nearest *nearest, MazedCell target, int32_t col) {
    int32_t gap = gap_at(nearest, (MazedCell){target.row, col});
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

static MazedStatus look_within(Nearest *nearest, int64_t squared_distance) {
    nearest->least = squared_distance;
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < nearest->targets.count && status == MAZED_OK; i++) {
        status = look_around(nearest, nearest->targets.cells[i]);
    }
    return status;
}

/* Doubles the radius until it finds something, or gives up. */
static MazedStatus find_by_index(Nearest *nearest) {
    int64_t probes_each =
        nearest->grid->node_count / NODES_PER_PROBE / (int64_t)nearest->targets.count;
    MazedStatus status = MAZED_OK;
    for (int64_t radius = 1;
         4 * radius * radius <= probes_each && nearest->ends->count == 0 && status == MAZED_OK;
         radius *= 2) {
        status = look_within(nearest, radius * radius);
    }
    return status;
}

/* Costs do not matter here, and only a move between two walls joins what straight moves do not. */
static MazedStatus find_by_flood(Nearest *nearest) {
    const Trip *trip = nearest->trip;
    bool squeezes = diagonal_passes(trip->board->rules.diagonal, 0, 0);
    FloodPlan plan = {.method = squeezes ? MAZED_DIJKSTRA : MAZED_BFS,
                      .origins = {&trip->query.source, 1},
                      .goal_costs_only = true};
    nearest->gaps = scratch_get(trip->context->workspace, &GAPS, (size_t)nearest->grid->node_count,
                                sizeof *nearest->gaps);
    MazedStatus status = nearest->gaps
                             ? flood_run(trip->board, &plan, trip->context, &nearest->flood)
                             : MAZED_NO_MEMORY;
    status = status == MAZED_OK ? measure_gaps(nearest) : status;
    return status == MAZED_OK ? look_within(nearest, INT64_MAX) : status;
}

MazedStatus trip_aim_closest(Trip *trip, MazedCellList *stops, MazedCellList *ends) {
    MazedCells via = trip->query.via;
    MazedCells asked = trip->query.destinations;
    Nearest nearest = {.trip = trip,
                       .grid = trip->board->grid,
                       .targets = asked.count ? asked : (MazedCells){&via.cells[via.count - 1], 1},
                       .ends = ends,
                       .meter = {.stop = trip->context->stop}};
    MazedStatus status = trip->use.knows_reach ? find_by_index(&nearest) : MAZED_OK;
    if (status == MAZED_OK && ends->count == 0) {
        status = find_by_flood(&nearest);
    }
    for (size_t i = 0; i < via.count && status == MAZED_OK; i++) {
        status = can_reach(&nearest, via.cells[i]) ? cell_list_push(stops, via.cells[i]) : MAZED_OK;
    }
    trip->query.via = cell_list_view(stops);
    trip->query.destinations = cell_list_view(ends);
    return status;
}
