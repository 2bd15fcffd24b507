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

enum { BLOCK_COLUMNS = 2048, PART_ROWS = 32, GROUP = 8 };

static const ScratchKey FIRST_NOTES = {"index table hubs"};
static const ScratchKey NOTES = {"index table notes"};

/* The costs from one hub to a group of neighbouring columns; INFINITY where it is no hub. */
typedef struct {
    double costs[GROUP];
    uint32_t column; /* the first of the group */
    uint32_t next;   /* the hub's next note, or 0 */
} Note;

typedef struct {
    uint32_t stamp;
    uint32_t note;
} FirstNote;

typedef struct {
    const Atlas *atlas;
    MazedCells sources;
    MazedCells block;
    double *costs; /* of the first source and the block's first column */
    size_t row_length;
    FirstNote *first_notes; /* by hub; current if it has `stamp` */
    uint32_t stamp;
    Note *notes;
    size_t note_count;
} Table;

static inline uint32_t first_note(const Table *table, Vertex hub) {
    return table->first_notes[hub].stamp == table->stamp ? table->first_notes[hub].note : 0;
}

static void leave_notes(Table *table, const Climb *climb, uint32_t column) {
    uint32_t group = column - column % GROUP;
    for (size_t i = 0; i < climb->hub_count; i++) {
        Vertex hub = climb->hubs[i];
        uint32_t at = first_note(table, hub);
        if (table->notes[at].column != group) {
            Note *note = &table->notes[table->note_count];
            for (size_t j = 0; j < GROUP; j++) {
                note->costs[j] = INFINITY;
            }
            note->column = group;
            note->next = at;
            at = (uint32_t)table->note_count++;
            table->first_notes[hub] = (FirstNote){table->stamp, at};
        }
        table->notes[at].costs[column % GROUP] = climb_cost(climb, hub);
    }
}

static MazedStatus climb_from_block(Table *table, const MazedContext *context) {
    const Graph *graph = &table->atlas->hierarchy.graph;
    MazedWorkspace *workspace = context->workspace;
    table->first_notes = scratch_stamped(workspace, &FIRST_NOTES, graph->vertex_count,
                                         sizeof(FirstNote), UINT32_MAX, &table->stamp);
    table->note_count = 1;
    Climb climb;
    if (!table->first_notes || !climb_init(&climb, table->atlas, INWARD, workspace)) {
        return MAZED_NO_MEMORY;
    }
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (uint32_t column = 0; column < table->block.count && status == MAZED_OK; column++) {
        if (!grid_cell_is_open(graph->board->grid, table->block.cells[column])) {
            continue;
        }
        climb_find_entrances(&climb, table->block.cells[column]);
        climb_to_summits(&climb);
        climb_merge_labels(&climb);
        size_t capacity;
        table->notes = scratch_grow(workspace, &NOTES, table->note_count + climb.hub_count,
                                    sizeof(Note), &capacity);
        if (table->notes) {
            table->notes[0].column = UINT32_MAX;
            leave_notes(table, &climb, column);
        }
        status = table->notes ? stop_meter_add(&meter, climb.hub_count) : MAZED_NO_MEMORY;
        climb_clear(&climb);
    }
    return status;
}

static void read_notes(const Note *notes, uint32_t at, double to_hub, double *row) {
    for (; at; at = notes[at].next) {
        double *least = row + notes[at].column;
        for (size_t i = 0; i < GROUP; i++) {
            double sum = to_hub + notes[at].costs[i];
            least[i] = sum < least[i] ? sum : least[i];
        }
    }
}

#if CPU_CAN_BUILD_AVX2
CPU_AVX2 static void read_notes_avx2(const Note *notes, uint32_t at, double to_hub, double *row) {
    __m256d first_half = _mm256_set1_pd(to_hub);
    for (; at; at = notes[at].next) {
        double *least = row + notes[at].column;
        for (size_t i = 0; i < GROUP; i += 4) {
            __m256d sums = _mm256_add_pd(first_half, _mm256_loadu_pd(notes[at].costs + i));
            _mm256_storeu_pd(least + i, _mm256_min_pd(sums, _mm256_loadu_pd(least + i)));
        }
    }
}
#endif

/* The cost of a route, given the least through any hub. */
static inline double final_cost(const Graph *graph, MazedCell from, MazedCell to, double by_hub) {
    const Board *board = graph->board;
    if (!graph->has_subgoals) {
        return isinf(by_hub) ? by_hub : graph_route_cost(graph, from, to, by_hub);
    }
    double direct = cost_at_least(board->grid, &board->rules, from, to);
    bool is_direct = by_hub <= with_margin(direct) || (grid_cell_is_open(board->grid, to) &&
                                                       sight_is_clear(&graph->sight, from, to));
    return is_direct ? direct : by_hub;
}

static void fill_row(const Table *table, Climb *climb, size_t row) {
    const Graph *graph = &table->atlas->hierarchy.graph;
    MazedCell source = table->sources.cells[row];
    double *costs = table->costs + row * table->row_length;
    bool is_open = grid_cell_is_open(graph->board->grid, source);
    double least[BLOCK_COLUMNS];
    for (size_t i = 0; i < (table->block.count + GROUP - 1) / GROUP * GROUP; i++) {
        least[i] = INFINITY;
    }
    if (is_open) {
        climb_find_entrances(climb, source);
        climb_to_summits(climb);
        climb_merge_labels(climb);
    }
    void (*read)(const Note *, uint32_t, double, double *) = read_notes;
#if CPU_CAN_BUILD_AVX2
    read = cpu_uses_avx2() ? read_notes_avx2 : read;
#endif
    for (size_t i = 0; i < climb->hub_count; i++) {
        Vertex hub = climb->hubs[i];
        read(table->notes, first_note(table, hub), climb_cost(climb, hub), least);
    }
    climb_clear(climb);
    for (size_t i = 0; i < table->block.count; i++) {
        costs[i] = is_open ? final_cost(graph, source, table->block.cells[i], least[i]) : INFINITY;
    }
}

static MazedStatus fill_part(void *job, size_t part, const MazedContext *context) {
    const Table *table = job;
    Climb climb;
    if (!climb_init(&climb, table->atlas, OUTWARD, context->workspace)) {
        return MAZED_NO_MEMORY;
    }
    size_t end = (part + 1) * PART_ROWS;
    for (size_t row = part * PART_ROWS; row < end && row < table->sources.count; row++) {
        fill_row(table, &climb, row);
    }
    return MAZED_OK;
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
