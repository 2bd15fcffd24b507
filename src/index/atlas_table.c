/* A table from an atlas (Knopp, Sanders, Schultes, Schulz and Wagner, "Computing Many-to-Many
 * Shortest Paths Using Highway Hierarchies", 2007). Each destination leaves its cost at each of its
 * hubs, and each source then reads what was left at its own.
 *
 * Destinations are taken a block at a time, which bounds the memory. */
#include <math.h>

#include "base/cpu.h"
#include "base/team.h"
#include "index/climb.h"
#include "solver/workspace.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

enum { BLOCK_COLUMNS = 1024, PART_ROWS = 32, GROUP = 16 };

static const ScratchKey HUBS = {"index table hubs"};
static const ScratchKey SHELVES = {"index table shelves"};
static const ScratchKey NOTES = {"index table notes"};
static const ScratchKey TERMS = {"index table terms"};

/* The costs from one hub to a group of neighbouring columns; INFINITY where it is no hub. */
typedef struct {
    double costs[GROUP];
} Note;

/* A hub's shelf has the number of its note for each group. Note 0 is blank, and stands for none. */
typedef struct {
    uint32_t stamp;
    uint32_t shelf; /* where it starts */
} Hub;

typedef struct {
    const Atlas *atlas;
    MazedCells sources;
    MazedCells block;
    size_t groups;
    double *costs; /* of the first source and the block's first column */
    size_t row_length;
    Hub *hubs; /* by vertex; current if it has `stamp` */
    uint32_t stamp;
    uint32_t *shelves;
    size_t shelves_used;
    Note *notes;
    size_t note_count;
} Table;

static void climb_from(Climb *climb, MazedCell cell) {
    climb_find_entrances(climb, cell);
    climb_to_summits(climb);
    climb_merge_labels(climb);
}

static uint32_t add_blank_note(Table *table) {
    for (size_t i = 0; i < GROUP; i++) {
        table->notes[table->note_count].costs[i] = INFINITY;
    }
    return (uint32_t)table->note_count++;
}

static bool make_room(Table *table, size_t hub_count, MazedWorkspace *workspace) {
    size_t capacity;
    table->notes =
        scratch_grow(workspace, &NOTES, table->note_count + hub_count, sizeof(Note), &capacity);
    table->shelves =
        scratch_grow(workspace, &SHELVES, table->shelves_used + hub_count * table->groups,
                     sizeof *table->shelves, &capacity);
    return table->notes && table->shelves;
}

static void leave_notes(Table *table, const Climb *climb, size_t column) {
    for (size_t i = 0; i < climb->hub_count; i++) {
        Hub *hub = &table->hubs[climb->hubs[i]];
        if (hub->stamp != table->stamp) {
            *hub = (Hub){table->stamp, (uint32_t)table->shelves_used};
            memset(table->shelves + hub->shelf, 0, table->groups * sizeof *table->shelves);
            table->shelves_used += table->groups;
        }
        uint32_t *note = &table->shelves[hub->shelf + column / GROUP];
        *note = *note ? *note : add_blank_note(table);
        table->notes[*note].costs[column % GROUP] = climb_cost(climb, climb->hubs[i]);
    }
}

static MazedStatus climb_from_block(Table *table, const MazedContext *context) {
    const Graph *graph = &table->atlas->hierarchy.graph;
    MazedWorkspace *workspace = context->workspace;
    table->hubs = scratch_stamped(workspace, &HUBS, graph->vertex_count, sizeof(Hub), UINT32_MAX,
                                  &table->stamp);
    table->groups = (table->block.count + GROUP - 1) / GROUP;
    table->note_count = table->shelves_used = 0;
    Climb climb;
    if (!table->hubs || !make_room(table, 1, workspace) ||
        !climb_init(&climb, table->atlas, INWARD, workspace)) {
        return MAZED_NO_MEMORY;
    }
    add_blank_note(table);
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (size_t column = 0; column < table->block.count && status == MAZED_OK; column++) {
        if (!grid_cell_is_open(graph->board->grid, table->block.cells[column])) {
            continue;
        }
        climb_from(&climb, table->block.cells[column]);
        status = MAZED_NO_MEMORY;
        if (make_room(table, climb.hub_count, workspace)) {
            leave_notes(table, &climb, column);
            status = stop_meter_add(&meter, climb.hub_count);
        }
        climb_clear(&climb);
    }
    return status;
}

/* A hub of the source that has a shelf. */
typedef struct {
    double cost;
    const uint32_t *shelf;
} Term;

typedef struct {
    Term *terms;
    size_t count;
    const Note *notes;
} Terms;

/* The least cost through any of the hubs, to each column of a group. */
static void least_in_group(Terms hubs, size_t group, double least[GROUP]) {
    for (size_t i = 0; i < GROUP; i++) {
        least[i] = INFINITY;
    }
    for (const Term *term = hubs.terms; term < hubs.terms + hubs.count; term++) {
        for (size_t i = 0; i < GROUP; i++) {
            double cost = term->cost + hubs.notes[term->shelf[group]].costs[i];
            least[i] = cost < least[i] ? cost : least[i];
        }
    }
}

#if CPU_CAN_BUILD_AVX2
CPU_AVX2 static void least_in_group_avx2(Terms hubs, size_t group, double least[GROUP]) {
    __m256d none = _mm256_set1_pd(INFINITY);
    __m256d lanes[GROUP / 4] = {none, none, none, none};
    for (const Term *term = hubs.terms; term < hubs.terms + hubs.count; term++) {
        __m256d to_hub = _mm256_set1_pd(term->cost);
        const double *onward = hubs.notes[term->shelf[group]].costs;
#pragma GCC unroll 4
        for (size_t i = 0; i < GROUP / 4; i++) {
            __m256d costs = _mm256_add_pd(to_hub, _mm256_loadu_pd(onward + 4 * i));
            lanes[i] = _mm256_min_pd(costs, lanes[i]);
        }
    }
    memcpy(least, lanes, sizeof lanes);
}
#endif

static void read_notes(const Table *table, const Climb *climb, Term *terms, double *least) {
    void (*least_in)(Terms, size_t, double *) = least_in_group;
#if CPU_CAN_BUILD_AVX2
    least_in = cpu_uses_avx2() ? least_in_group_avx2 : least_in;
#endif
    Terms hubs = {.terms = terms, .notes = table->notes};
    for (size_t i = 0; i < climb->hub_count; i++) {
        Hub hub = table->hubs[climb->hubs[i]];
        bool has_shelf = hub.stamp == table->stamp;
        terms[hubs.count] =
            (Term){climb_cost(climb, climb->hubs[i]), table->shelves + (has_shelf ? hub.shelf : 0)};
        hubs.count += has_shelf;
    }
    for (size_t group = 0; group < table->groups; group++) {
        least_in(hubs, group, least + group * GROUP);
    }
}

/* Between cells in sight of each other, the direct route may pass no hub. Only a cost above that
 * of open ground leaves room for one, and those are listed first to spare a branch on each. */
static void take_direct_routes(const Sight *sight, MazedCell from, MazedCells to, double *costs) {
    const Board *board = sight->board;
    uint16_t detours[BLOCK_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < to.count; i++) {
        detours[count] = (uint16_t)i;
        count +=
            costs[i] > with_margin(cost_at_least(board->grid, &board->rules, from, to.cells[i]));
    }
    for (size_t i = 0; i < count; i++) {
        MazedCell cell = to.cells[detours[i]];
        if (grid_cell_is_open(board->grid, cell) && sight_is_clear(sight, from, cell)) {
            costs[detours[i]] = cost_at_least(board->grid, &board->rules, from, cell);
        }
    }
}

static MazedStatus fill_row(const Table *table, Climb *climb, size_t row,
                            MazedWorkspace *workspace) {
    const Graph *graph = &table->atlas->hierarchy.graph;
    MazedCell source = table->sources.cells[row];
    double *costs = table->costs + row * table->row_length;
    bool is_open = grid_cell_is_open(graph->board->grid, source);
    if (is_open) {
        climb_from(climb, source);
    }
    double least[BLOCK_COLUMNS];
    size_t capacity;
    Term *terms = scratch_grow(workspace, &TERMS, climb->hub_count, sizeof *terms, &capacity);
    if (terms) {
        read_notes(table, climb, terms, least);
        for (size_t i = 0; i < table->block.count; i++) {
            costs[i] = graph_route_cost(graph, source, table->block.cells[i], least[i]);
        }
        if (is_open && graph->has_subgoals) {
            take_direct_routes(&graph->sight, source, table->block, costs);
        }
    }
    climb_clear(climb);
    return terms ? MAZED_OK : MAZED_NO_MEMORY;
}

static MazedStatus fill_part(void *job, size_t part, const MazedContext *context) {
    const Table *table = job;
    Climb climb;
    bool ready = climb_init(&climb, table->atlas, OUTWARD, context->workspace);
    MazedStatus status = ready ? MAZED_OK : MAZED_NO_MEMORY;
    size_t end = (part + 1) * PART_ROWS;
    end = end < table->sources.count ? end : table->sources.count;
    for (size_t row = part * PART_ROWS; row < end && status == MAZED_OK; row++) {
        status = fill_row(table, &climb, row, context->workspace);
    }
    return status;
}

MazedStatus atlas_table(const Atlas *atlas, MazedCells sources, MazedCells destinations,
                        const MazedContext *context, double *costs) {
    Table table = {.atlas = atlas, .sources = sources, .row_length = destinations.count};
    size_t parts = (sources.count + PART_ROWS - 1) / PART_ROWS;
    MazedStatus status = MAZED_OK;
    for (size_t first = 0; first < destinations.count && status == MAZED_OK;
         first += BLOCK_COLUMNS) {
        size_t left = destinations.count - first;
        table.block =
            (MazedCells){destinations.cells + first, left < BLOCK_COLUMNS ? left : BLOCK_COLUMNS};
        table.costs = costs + first;
        status = climb_from_block(&table, context);
        status = status == MAZED_OK ? team_run(context, fill_part, &table, parts) : status;
    }
    return status;
}
