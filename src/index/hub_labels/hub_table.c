/* A table from a hub-label index (Knopp, Sanders, Schultes, Schulz and Wagner, "Computing
 * Many-to-Many Shortest Paths Using Highway Hierarchies", 2007). Each destination leaves its cost
 * at each of its hubs, and each source then reads what was left at its own.
 *
 * Destinations are taken a block at a time, which bounds the memory. */
#include <math.h>

#include "base/cpu.h"
#include "base/team.h"
#include "index/hub_labels/upward_search.h"
#include "solver/workspace.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

enum { BLOCK_COLUMNS = 1024, PART_ROWS = 32, GROUP = 16 };

static const ScratchKey HUBS = {"index table hubs"};
static const ScratchKey BUCKETS = {"index table buckets"};
static const ScratchKey GROUPS = {"index table cost_groups"};
static const ScratchKey TERMS = {"index table terms"};

/* The costs from one hub to a group of neighbouring columns; INFINITY where it is no hub. */
typedef struct {
    double costs[GROUP];
} CostGroup;

/* A hub's bucket has the number of a CostGroup for each group. Number 0 is blank. */
typedef struct {
    uint32_t stamp;
    uint32_t bucket; /* where it starts */
} Hub;

typedef struct {
    const HubIndex *hub_index;
    MazedCells sources;
    MazedCells block;
    size_t groups;
    double *costs; /* of the first source and the block's first column */
    size_t row_length;
    Hub *hubs; /* by vertex; current if it has `stamp` */
    uint32_t stamp;
    uint32_t *buckets;
    size_t buckets_used;
    CostGroup *cost_groups;
    size_t cost_group_count;
} Table;

static uint32_t add_blank_group(Table *table) {
    for (size_t i = 0; i < GROUP; i++) {
        table->cost_groups[table->cost_group_count].costs[i] = INFINITY;
    }
    return (uint32_t)table->cost_group_count++;
}

static bool make_room(Table *table, size_t hub_count, MazedWorkspace *workspace) {
    size_t capacity;
    table->cost_groups = scratch_grow(workspace, &GROUPS, table->cost_group_count + hub_count,
                                      sizeof(CostGroup), &capacity);
    table->buckets =
        scratch_grow(workspace, &BUCKETS, table->buckets_used + hub_count * table->groups,
                     sizeof *table->buckets, &capacity);
    return table->cost_groups && table->buckets;
}

static void add_to_buckets(Table *table, const UpwardSearch *search, size_t column) {
    for (size_t i = 0; i < search->hub_count; i++) {
        Hub *hub = &table->hubs[search->hubs[i]];
        if (hub->stamp != table->stamp) {
            *hub = (Hub){table->stamp, (uint32_t)table->buckets_used};
            memset(table->buckets + hub->bucket, 0, table->groups * sizeof *table->buckets);
            table->buckets_used += table->groups;
        }
        uint32_t *slot = &table->buckets[hub->bucket + column / GROUP];
        *slot = *slot ? *slot : add_blank_group(table);
        table->cost_groups[*slot].costs[column % GROUP] = upward_cost(search, search->hubs[i]);
    }
}

static MazedStatus fill_buckets(Table *table, const MazedContext *context) {
    const Graph *graph = &table->hub_index->hierarchy.graph;
    MazedWorkspace *workspace = context->workspace;
    table->hubs = scratch_stamped(workspace, &HUBS, graph->vertex_count, sizeof(Hub), UINT32_MAX,
                                  &table->stamp);
    table->groups = (table->block.count + GROUP - 1) / GROUP;
    table->cost_group_count = table->buckets_used = 0;
    UpwardSearch search;
    if (!table->hubs || !make_room(table, 1, workspace) ||
        !upward_init(&search, table->hub_index, INWARD, workspace)) {
        return MAZED_NO_MEMORY;
    }
    add_blank_group(table);
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (size_t column = 0; column < table->block.count && status == MAZED_OK; column++) {
        if (!grid_cell_is_open(graph->board->grid, table->block.cells[column])) {
            continue;
        }
        upward_find_hubs(&search, table->block.cells[column]);
        status = MAZED_NO_MEMORY;
        if (make_room(table, search.hub_count, workspace)) {
            add_to_buckets(table, &search, column);
            status = stop_meter_add(&meter, search.hub_count);
        }
        upward_clear(&search);
    }
    return status;
}

/* A hub of the source that has a bucket. */
typedef struct {
    double cost;
    const uint32_t *bucket;
} Term;

typedef struct {
    Term *terms;
    size_t count;
    const CostGroup *cost_groups;
} Terms;

/* The least cost through any of the hubs, to each column of a group. */
static void least_in_group(Terms hubs, size_t group, double least[GROUP]) {
    for (size_t i = 0; i < GROUP; i++) {
        least[i] = INFINITY;
    }
    for (const Term *term = hubs.terms; term < hubs.terms + hubs.count; term++) {
        for (size_t i = 0; i < GROUP; i++) {
            double cost = term->cost + hubs.cost_groups[term->bucket[group]].costs[i];
            least[i] = cost < least[i] ? cost : least[i];
        }
    }
}

#if CPU_CAN_BUILD_AVX2
CPU_AVX2 static void least_in_group_avx2(Terms hubs, size_t group, double least[GROUP]) {
    __m256d none = _mm256_set1_pd(INFINITY);
    __m256d minima[GROUP / 4] = {none, none, none, none};
    for (const Term *term = hubs.terms; term < hubs.terms + hubs.count; term++) {
        __m256d to_hub = _mm256_set1_pd(term->cost);
        const double *onward = hubs.cost_groups[term->bucket[group]].costs;
        UNROLL(4)
        for (size_t i = 0; i < GROUP / 4; i++) {
            __m256d costs = _mm256_add_pd(to_hub, _mm256_loadu_pd(onward + 4 * i));
            minima[i] = _mm256_min_pd(costs, minima[i]);
        }
    }
    memcpy(least, minima, sizeof minima);
}
#endif

static void scan_buckets(const Table *table, const UpwardSearch *search, Term *terms,
                         double *least) {
    void (*least_in)(Terms, size_t, double *) = least_in_group;
#if CPU_CAN_BUILD_AVX2
    least_in = cpu_uses_avx2() ? least_in_group_avx2 : least_in;
#endif
    Terms hubs = {.terms = terms, .cost_groups = table->cost_groups};
    for (size_t i = 0; i < search->hub_count; i++) {
        Hub hub = table->hubs[search->hubs[i]];
        bool has_bucket = hub.stamp == table->stamp;
        terms[hubs.count] = (Term){upward_cost(search, search->hubs[i]),
                                   table->buckets + (has_bucket ? hub.bucket : 0)};
        hubs.count += has_bucket;
    }
    for (size_t group = 0; group < table->groups; group++) {
        least_in(hubs, group, least + group * GROUP);
    }
}

/* Between cells in sight of each other, the direct route may pass no hub. Only a cost above that
 * of open ground leaves room for one, and those are listed first to spare a branch on each. */
static void take_direct_routes(const Visibility *visibility, MazedCell from, MazedCells to,
                               double *costs) {
    const Board *board = visibility->board;
    uint16_t detours[BLOCK_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < to.count; i++) {
        detours[count] = (uint16_t)i;
        count +=
            costs[i] > with_margin(cost_at_least(board->grid, &board->rules, from, to.cells[i]));
    }
    for (size_t i = 0; i < count; i++) {
        MazedCell cell = to.cells[detours[i]];
        if (grid_cell_is_open(board->grid, cell) && visibility_is_clear(visibility, from, cell)) {
            costs[detours[i]] = cost_at_least(board->grid, &board->rules, from, cell);
        }
    }
}

static MazedStatus fill_row(const Table *table, UpwardSearch *search, size_t row,
                            MazedWorkspace *workspace) {
    const Graph *graph = &table->hub_index->hierarchy.graph;
    MazedCell source = table->sources.cells[row];
    double *costs = table->costs + row * table->row_length;
    bool is_open = grid_cell_is_open(graph->board->grid, source);
    if (is_open) {
        upward_find_hubs(search, source);
    }
    double least[BLOCK_COLUMNS];
    size_t capacity;
    Term *terms = scratch_grow(workspace, &TERMS, search->hub_count, sizeof *terms, &capacity);
    if (terms) {
        scan_buckets(table, search, terms, least);
        for (size_t i = 0; i < table->block.count; i++) {
            costs[i] = graph_route_cost(graph, source, table->block.cells[i], least[i]);
        }
        if (is_open && graph->has_subgoals) {
            take_direct_routes(&graph->visibility, source, table->block, costs);
        }
    }
    upward_clear(search);
    return terms ? MAZED_OK : MAZED_NO_MEMORY;
}

static MazedStatus fill_part(void *job, size_t part, const MazedContext *context) {
    const Table *table = job;
    UpwardSearch search;
    bool ready = upward_init(&search, table->hub_index, OUTWARD, context->workspace);
    MazedStatus status = ready ? MAZED_OK : MAZED_NO_MEMORY;
    size_t end = (part + 1) * PART_ROWS;
    end = end < table->sources.count ? end : table->sources.count;
    for (size_t row = part * PART_ROWS; row < end && status == MAZED_OK; row++) {
        status = fill_row(table, &search, row, context->workspace);
    }
    return status;
}

MazedStatus hub_index_table(const HubIndex *hub_index, MazedCells sources, MazedCells destinations,
                            const MazedContext *context, double *costs) {
    Table table = {.hub_index = hub_index, .sources = sources, .row_length = destinations.count};
    size_t parts = (sources.count + PART_ROWS - 1) / PART_ROWS;
    MazedStatus status = MAZED_OK;
    for (size_t first = 0; first < destinations.count && status == MAZED_OK;
         first += BLOCK_COLUMNS) {
        size_t left = destinations.count - first;
        table.block =
            (MazedCells){destinations.cells + first, left < BLOCK_COLUMNS ? left : BLOCK_COLUMNS};
        table.costs = costs + first;
        status = fill_buckets(&table, context);
        if (status == MAZED_OK) {
            status = team_run(context, fill_part, &table, parts);
        }
    }
    return status;
}
