#include "index/landmarks/landmarks.h"

#include "base/cpu.h"
#include "index/prefetch.h"
#include "solver/search/search.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

/* Columns come in fours, up to one cache line for each node. */
enum { GROUP = 4, MOST_COLUMNS = 16 };

/* What a search takes, its queue included. */
enum { SEARCH_BYTES = 32 * 1024, SEARCH_BYTES_PER_NODE = 11, SEARCH_WORK_PER_NODE = 32 };

/* Rounding to ticks can overstate a move by one tick. Reading each as a little less than it was
 * takes more than that off even the cheapest move, so A* never has to open a node again. */
static const double TICKS_PER_MIN_COST = 1024;
static const double MIN_COSTS_PER_TICK = 1.0 / 1026;

/* Stores a search as one column. Returns the node farthest from all landmarks so far. */
static Node store_search(Landmarks *landmarks, const Search *search, size_t column,
                         BuildBudget *budget) {
    const MazedGrid *grid = landmarks->board->grid;
    double per_cost = TICKS_PER_MIN_COST / grid->min_cost;
    Node farthest = 0;
    int32_t most = -1;
    for (Node node = 0; node < grid->node_count && budget_watch(budget, 1); node++) {
        if (!search_has_settled(search, node)) {
            continue;
        }
        int32_t *ticks = landmarks->ticks + (size_t)node * landmarks->columns;
        double exact = search->costs[node] * per_cost;
        int32_t nearest = exact < INT32_MAX ? (int32_t)exact : INT32_MAX;
        ticks[column] = column % 2 ? -nearest : nearest;
        for (size_t i = 0; i < column; i++) {
            nearest = abs(ticks[i]) < nearest ? abs(ticks[i]) : nearest;
        }
        farthest = nearest > most ? node : farthest;
        most = nearest > most ? nearest : most;
    }
    return farthest;
}

static Node measure(Landmarks *landmarks, size_t column, Node node, const MazedContext *context,
                    BuildBudget *budget) {
    const Board *board = landmarks->board;
    MazedCell cell = grid_cell(board->grid, node);
    SearchPlan plan = {
        .method = MAZED_DIJKSTRA, .origins = {&cell, 1}, .toward_origins = column % 2};
    Search search;
    return budget_note(budget, search_run(board, &plan, context, &search))
               ? store_search(landmarks, &search, column, budget)
               : node;
}

static size_t affordable_columns(const MazedGrid *grid, const BuildBudget *budget) {
    size_t nodes = (size_t)grid->node_count;
    size_t for_searches = SEARCH_BYTES + nodes * SEARCH_BYTES_PER_NODE;
    size_t by_memory =
        budget->bytes > for_searches ? (budget->bytes - for_searches) / sizeof(int32_t) / nodes : 0;
    size_t by_work = (size_t)budget->work / SEARCH_WORK_PER_NODE / (grid_open_count(grid) + 1);
    size_t count = by_memory < by_work ? by_memory : by_work;
    return count < MOST_COLUMNS ? count / GROUP * GROUP : MOST_COLUMNS;
}

bool landmarks_build(Landmarks *landmarks, const Board *board, Node start, BuildBudget *budget) {
    *landmarks = (Landmarks){.board = board, .columns = affordable_columns(board->grid, budget)};
    if (!budget_require(budget, landmarks->columns > 0)) {
        return false;
    }
    size_t size = (size_t)board->grid->node_count * landmarks->columns * sizeof *landmarks->ticks;
    char *block = landmarks->block = budget_take(budget, size + CACHE_LINE, 1);
    landmarks->ticks = block ? (int32_t *)(block + -(uintptr_t)block % CACHE_LINE) : NULL;
    MazedContext context = {.workspace = mazed_workspace_new(), .stop = budget->meter.stop};
    if (block && budget_note(budget, context.workspace ? MAZED_OK : MAZED_NO_MEMORY)) {
        /* This search only finds an edge of the component. The next one overwrites it. */
        Node next = measure(landmarks, 0, start, &context, budget);
        for (size_t i = 0; i < landmarks->columns && budget_ok(budget); i += 2) {
            measure(landmarks, i, next, &context, budget);
            next = measure(landmarks, i + 1, next, &context, budget);
        }
    }
    mazed_workspace_free(context.workspace);
    if (!budget_ok(budget)) {
        landmarks_free(landmarks);
    }
    return budget_ok(budget);
}

void landmarks_free(Landmarks *landmarks) {
    memory_free(landmarks->block);
    *landmarks = (Landmarks){0};
}

typedef struct {
    const Landmarks *landmarks;
    const int32_t *destination;
    double tick;
} Aim;

/* A node's ticks. Those of its neighbours will be wanted if it is expanded. */
static inline const int32_t *visit(const Landmarks *landmarks, Node node) {
    size_t across = landmarks->columns;
    size_t down = across * (size_t)landmarks->board->grid->pitch;
    const int32_t *ticks = landmarks->ticks + (size_t)node * across;
    __builtin_prefetch(ticks - down);
    __builtin_prefetch(ticks - across);
    __builtin_prefetch(ticks + across);
    __builtin_prefetch(ticks + down);
    return ticks;
}

static double bound_at(const void *data, Node node) {
    const Aim *aim = data;
    const int32_t *ticks = visit(aim->landmarks, node);
    int32_t most = 0;
    for (size_t i = 0; i < aim->landmarks->columns; i++) {
        int32_t gap = aim->destination[i] - ticks[i];
        most = gap > most ? gap : most;
    }
    return most * aim->tick;
}

#if CPU_CAN_BUILD_AVX2
CPU_AVX2 static double bound_at_avx2(const void *data, Node node) {
    const Aim *aim = data;
    const int32_t *ticks = visit(aim->landmarks, node);
    __m128i most = _mm_setzero_si128();
    for (size_t i = 0; i < aim->landmarks->columns; i += GROUP) {
        most = _mm_max_epi32(most, _mm_sub_epi32(_mm_loadu_si128((void *)(aim->destination + i)),
                                                 _mm_loadu_si128((void *)(ticks + i))));
    }
    most = _mm_max_epi32(most, _mm_srli_si128(most, 8));
    most = _mm_max_epi32(most, _mm_srli_si128(most, 4));
    return _mm_cvtsi128_si32(most) * aim->tick;
}
#endif

MazedStatus landmarks_solve(const Landmarks *landmarks, const Leg *leg, const MazedContext *context,
                            MazedRoute *route) {
    const MazedGrid *grid = landmarks->board->grid;
    size_t destination = (size_t)grid_node(grid, leg->destination);
    Aim aim = {landmarks, landmarks->ticks + destination * landmarks->columns,
               grid->min_cost * MIN_COSTS_PER_TICK};
    SearchPlan plan = {.method = MAZED_ASTAR,
                       .origins = {&leg->source, 1},
                       .goals = {&leg->destination, 1},
                       .bound = {bound_at, &aim}};
#if CPU_CAN_BUILD_AVX2
    plan.bound.at = cpu_uses_avx2() ? bound_at_avx2 : bound_at;
#endif
    Search search;
    MazedStatus status = search_run(landmarks->board, &plan, context, &search);
    return status == MAZED_OK ? search_trace(&search, leg->destination, context->stop, route)
                              : status;
}
