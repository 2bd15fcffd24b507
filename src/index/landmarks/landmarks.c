#include "index/landmarks/landmarks.h"

#include "index/prefetch.h"
#include "solver/frontier.h"
#include "solver/search/search.h"

/* What a search of the whole board takes. Its queue has a chunk for each bucket in use and some to
 * spare, and grows by half. One that sorts its buckets has as much again for its heap. */
enum {
    SEARCH_BYTES_PER_NODE = 11,
    SEARCH_BYTES_PER_BUCKET = CHUNK_ENTRIES * sizeof(FrontierEntry) * 3 / 2,
    SPARE_BUCKETS = 80,
    SEARCH_WORK_PER_CELL = 32,
};

/* Twice the columns take about a quarter off a search, so a large board gets only the usual. */
enum { LEAST_COLUMNS = 4, USUAL_COLUMNS = 64, AMPLE_BYTES = 120 * 1000 * 1000 };

typedef struct {
    Landmarks *landmarks;
    BuildBudget *budget;
    MazedContext context;
    Ticks *nearest; /* by node: the cost from the nearest landmark so far */
    SearchTree search;
} Placer;

static bool search_from(Placer *placer, Node node, bool toward) {
    const Board *board = placer->landmarks->board;
    MazedCell cell = grid_cell(board->grid, node);
    SearchPlan plan = {.method = MAZED_DIJKSTRA, .origins = {&cell, 1}, .toward_origins = toward};
    SearchTree search;
    MazedStatus status = search_run(board, &plan, &placer->context, &search);
    placer->search = search;
    return budget_note(placer->budget, status);
}

static int compare_costs(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Ticks are as fine as the costs between most cells allow: a few very high ones do not count. */
static double choose_tick(const Placer *placer) {
    enum { SAMPLES = 256 };
    const MazedGrid *grid = placer->landmarks->board->grid;
    double sample[SAMPLES + 1] = {grid->min_cost};
    size_t count = 1;
    size_t stride = grid_open_count(grid) / SAMPLES + 1;
    size_t passed = 0;
    for (Node node = 0; node < grid->node_count; node++) {
        if (search_has_settled(&placer->search, node) && ++passed % stride == 0) {
            sample[count++] = fmax(search_cost(&placer->search, node), grid->min_cost);
        }
    }
    qsort(sample, count, sizeof *sample, compare_costs);
    return fmin(1.1 * sample[count - 1], 3 * sample[count / 2]) / MOST_TICKS;
}

/* Stores the last search as a column. Returns the node that is farthest from every landmark. */
static Node store_column(Placer *placer, size_t column) {
    const Landmarks *landmarks = placer->landmarks;
    const MazedGrid *grid = landmarks->board->grid;
    double per_cost = 1 / landmarks->tick;
    Node farthest = 0;
    int32_t most = -1;
    for (MazedCell cell = {0, 0};
         cell.row < grid->rows && budget_watch(placer->budget, (size_t)grid->cols); cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            Node node = grid_node(grid, cell);
            if (!grid_is_open(grid, node)) {
                continue;
            }
            double exact = search_cost(&placer->search, node) * per_cost;
            Ticks ticks = exact < MOST_TICKS ? (Ticks)exact : MOST_TICKS;
            *landmarks_ticks(landmarks, cell, column) = column % 2 ? MOST_TICKS - ticks : ticks;
            Ticks *nearest = &placer->nearest[node];
            *nearest = column == 0 || ticks < *nearest ? ticks : *nearest;
            if (*nearest > most && exact < INFINITY) {
                farthest = node;
                most = *nearest;
            }
        }
    }
    return farthest;
}

/* The first search only finds an edge of the component, from which the second sees its size. */
static void place_all(Placer *placer, Node start) {
    Landmarks *landmarks = placer->landmarks;
    if (!search_from(placer, start, false)) {
        return;
    }
    landmarks->tick = 2 * choose_tick(placer);
    Node next = store_column(placer, 0);
    for (size_t i = 0; i < landmarks->columns && search_from(placer, next, i % 2); i++) {
        landmarks->tick = i == 0 ? choose_tick(placer) : landmarks->tick;
        Node farthest = store_column(placer, i);
        next = i % 2 ? farthest : next;
    }
}

/* Returns how many slots the tiles take. */
static size_t number_slots(Landmarks *landmarks) {
    const MazedGrid *grid = landmarks->board->grid;
    uint32_t count = 1;
    for (MazedCell cell = {0, 0}; cell.row < grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            uint32_t *slot = &landmarks->slots[landmarks_tile(landmarks, cell)];
            *slot = *slot == 0 && grid_cell_is_open(grid, cell) ? count++ : *slot;
        }
    }
    return count;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t search_bytes(const Board *board) {
    double span = board->max_move_cost / board->cheapest_move;
    size_t buckets = span < FRONTIER_BUCKETS - SPARE_BUCKETS
                         ? (size_t)span + SPARE_BUCKETS
                         : (size_t)2 * (FRONTIER_BUCKETS + SPARE_BUCKETS);
    size_t per_node = SEARCH_BYTES_PER_NODE + (board_is(board, BOARD_PLAIN) ? 0 : sizeof(Arrival));
    return buckets * SEARCH_BYTES_PER_BUCKET + (size_t)board->grid->node_count * per_node;
}

static size_t affordable_columns(const Board *board, size_t slots, const BuildBudget *budget) {
    const MazedGrid *grid = board->grid;
    size_t for_search = search_bytes(board);
    size_t by_memory =
        budget->bytes > for_search ? (budget->bytes - for_search) / sizeof(TileColumn) / slots : 0;
    size_t by_work = (size_t)budget->work / SEARCH_WORK_PER_CELL / (grid_open_count(grid) + 1);
    size_t wanted = AMPLE_BYTES / sizeof(TileColumn) / slots;
    wanted = wanted < USUAL_COLUMNS ? USUAL_COLUMNS : smaller(wanted, MOST_COLUMNS);
    return smaller(wanted, smaller(by_memory, by_work)) / 2 * 2;
}

static bool take_table(Landmarks *landmarks, BuildBudget *budget) {
    size_t slots = number_slots(landmarks);
    landmarks->columns = affordable_columns(landmarks->board, slots, budget);
    budget_require(budget, landmarks->columns >= LEAST_COLUMNS);
    char *block = landmarks->block =
        budget_take(budget, slots * landmarks->columns + 1, sizeof(TileColumn));
    landmarks->table = block ? (TileColumn *)(block + -(uintptr_t)block % CACHE_LINE) : NULL;
    return block != NULL;
}

bool landmarks_build(Landmarks *landmarks, const Board *board, Node start, BuildBudget *budget) {
    const MazedGrid *grid = board->grid;
    *landmarks =
        (Landmarks){.board = board, .tiles_across = (size_t)(grid->cols - 1) / TILE_COLS + 1};
    landmarks->tile_count = landmarks->tiles_across * ((size_t)(grid->rows - 1) / TILE_ROWS + 1);
    landmarks->slots = budget_take(budget, landmarks->tile_count, sizeof *landmarks->slots);
    Placer placer = {
        .landmarks = landmarks,
        .budget = budget,
        .context = {.workspace = mazed_workspace_new(), .stop = budget->meter.stop},
        .nearest = budget_take(budget, (size_t)grid->node_count, sizeof(Ticks)),
    };
    if (budget_note(budget, placer.context.workspace ? MAZED_OK : MAZED_NO_MEMORY) &&
        take_table(landmarks, budget)) {
        place_all(&placer, start);
    }
    mazed_workspace_free(placer.context.workspace);
    budget_return(budget, placer.nearest);
    if (!budget_ok(budget)) {
        landmarks_free(landmarks);
    }
    return budget_ok(budget);
}

void landmarks_free(Landmarks *landmarks) {
    memory_free(landmarks->slots);
    memory_free(landmarks->block);
    *landmarks = (Landmarks){0};
}

double landmarks_bound(const Landmarks *landmarks, MazedCell from, MazedCell to) {
    int32_t most = 1;
    for (size_t i = 0; i < landmarks->columns; i++) {
        int32_t rise = *landmarks_ticks(landmarks, to, i) - *landmarks_ticks(landmarks, from, i);
        most = rise > most ? rise : most;
    }
    return (most - 1) * landmarks->tick;
}
