#include "solver/bitboard/rect_graph.h"

#include <string.h>

#include "base/memory.h"
#include "base/stop.h"
#include "solver/bitboard/cell_grid.h"
#include "solver/bitboard/rect_scan.h"
#include "solver/workspace.h"

static const ScratchKey LEAVES = {"first dead ends"};

enum {
    MIN_NODES = 512,     /* a smaller grid is searched sooner than its graph is built */
    MAX_LOOPS = 3 << 16, /* for which a graph has enough runs; it bounds the memory */
};

typedef struct {
    const MazedGrid *grid;
    const MazedContext *context;
    StopMeter meter;
    int32_t run_count;
    RectGraph *graph; /* owned */
    RectScan scan;
} Builder;

/* Fills from each leaf for as long as that leaves the parent a dead end. Counts the links that go.
 */
static MazedStatus fill_dead_ends(Builder *builder, int32_t *filled) {
    RectGraph *graph = builder->graph;
    RectLinks *links = builder->scan.links;
    int32_t count = graph->rect_count;
    int32_t *leaves =
        scratch_get(builder->context->workspace, &LEAVES, (size_t)count + 1, sizeof *leaves);
    if (!leaves) {
        return MAZED_NO_MEMORY;
    }
    int32_t leaf_count = 0;
    for (int32_t rect = 0; rect < count; rect++) {
        leaves[leaf_count] = rect;
        leaf_count += links[rect].rank == 1;
    }
    int32_t done = 0;
    MazedStatus status = MAZED_OK;
    for (int32_t i = 0; i < leaf_count && status == MAZED_OK; i++) {
        for (int32_t rect = leaves[i]; links[rect].rank == 1 && status == MAZED_OK; done++) {
            int32_t parent = links[rect].link;
            links[rect].rank = done - count;
            links[parent].link ^= rect;
            graph->dead_ends[done] =
                (DeadEnd){graph->rects[rect], --links[parent].rank == 1 ? NO_RECT : parent};
            rect = parent;
            status = (done + 1) % STOP_METER_WORK ? MAZED_OK : stop_check(builder->meter.stop);
        }
    }
    *filled = done;
    return status;
}

static void keep_core_pairs(Builder *builder) {
    RectPair *kept = builder->scan.pairs;
    for (int32_t i = 0; i < builder->scan.pair_count; i++) {
        RectPair pair = *kept = builder->scan.pairs[i];
        kept += (builder->scan.links[pair.upper].rank | builder->scan.links[pair.lower].rank) >= 0;
    }
    builder->scan.pair_count = (int32_t)(kept - builder->scan.pairs);
}

/* Leaves each junction's `link` at the end of its corridors, and returns how many there are. */
static int32_t number_corridors(RectLinks *links, int32_t count) {
    int32_t corridors = 0;
    for (RectLinks *each = links; each < links + count; each++) {
        int32_t is_junction = -(each->rank > 2);
        corridors += each->rank & is_junction;
        each->link ^= (each->link ^ corridors) & is_junction;
    }
    return corridors;
}

/* Walks it from both sides of the junction. The two come out as far apart as the straight way
 * through is wide, and the difference in their moves tells where it begins. */
static void survey(Builder *builder, int32_t junction, int32_t via) {
    RectGraph *graph = builder->graph;
    Rect from = graph->rects[junction];
    int32_t row = via > junction ? graph->rects[via].top - 1 : from.top;
    Walker left = {profile_at(from.cols.first), row, junction};
    Walker right = {profile_at(from.cols.end - 1), row, junction};
    int32_t back = junction;
    for (int32_t next = via;; next = rect_graph_onward(graph, back, next), builder->meter.work++) {
        back = left.place;
        walker_step(&left, graph, next);
        walker_step(&right, graph, next);
        if (rect_is_junction(graph, next)) {
            break;
        }
    }
    Lanes out = left.profile.cols;
    Lanes width = right.profile.cols - out;
    Lanes margin =
        (from.cols.end - 1 - from.cols.first - width + left.profile.moves - right.profile.moves) /
        2;
    Lanes first = from.cols.first + margin;
    Lanes moves = left.profile.moves - margin;
    graph->corridors[--graph->links[junction].link] =
        (Corridor){first, first + width, out - first, moves, row, left.row, via, left.place, back};
    graph->corridors[--graph->links[left.place].link] = (Corridor){lanes_reversed(out),
                                                                   lanes_reversed(out + width),
                                                                   lanes_reversed(first - out),
                                                                   lanes_reversed(moves),
                                                                   left.row,
                                                                   row,
                                                                   back,
                                                                   junction,
                                                                   via};
    graph->neighbours[back] = left.place;
}

/* Each is walked from one end. Until all are, a neighbour marks the end where a walk came out. */
static MazedStatus survey_corridors(Builder *builder) {
    RectGraph *graph = builder->graph;
    const RectPair *end = builder->scan.pairs + builder->scan.pair_count;
    memset(graph->neighbours, NO_RECT, (size_t)graph->rect_count * sizeof *graph->neighbours);
    MazedStatus status = MAZED_OK;
    for (const RectPair *pair = builder->scan.pairs; pair < end && status == MAZED_OK; pair++) {
        bool is_downward = rect_is_junction(graph, pair->upper);
        if (is_downward | rect_is_junction(graph, pair->lower)) {
            int32_t via = is_downward ? pair->lower : pair->upper;
            if (rect_is_junction(graph, via) | (graph->neighbours[via] == NO_RECT)) {
                survey(builder, pair->upper ^ pair->lower ^ via, via);
                status = stop_meter_add(&builder->meter, 1);
            }
        }
    }
    for (const RectPair *pair = builder->scan.pairs; pair < end; pair++) {
        graph->neighbours[pair->upper] = pair->lower;
        graph->neighbours[pair->lower] = pair->upper;
    }
    return status;
}

CPU_AVX2 __attribute__((flatten)) static MazedStatus survey_corridors_with_avx2(Builder *builder) {
    return survey_corridors(builder);
}

/* Makes the graph one block with room for so many of each. It keeps what comes before the links. */
static MazedStatus resize(Builder *builder, size_t rects, size_t links, size_t neighbours,
                          size_t corridors) {
    size_t starts = (size_t)builder->grid->rows + 1;
    RectGraph *graph = memory_resize(
        builder->graph, 1,
        sizeof *graph + (starts + neighbours) * sizeof(int32_t) + rects * sizeof(Rect) +
            links * (sizeof(DeadEnd) + sizeof(RectLinks)) + corridors * sizeof(Corridor));
    if (!graph) {
        return MAZED_NO_MEMORY;
    }
    builder->graph = graph;
    graph->row_starts = (int32_t *)(graph + 1);
    graph->rects = (Rect *)(graph->row_starts + starts);
    graph->dead_ends = (DeadEnd *)(graph->rects + rects);
    graph->links = (RectLinks *)(graph->dead_ends + links);
    graph->neighbours = (int32_t *)(graph->links + links);
    graph->corridors = (Corridor *)(graph->neighbours + neighbours);
    graph->corridor_count = (int32_t)corridors;
    return MAZED_OK;
}

static MazedStatus build_from_runs(Builder *builder) {
    MazedStatus status = resize(builder, (size_t)builder->run_count + 1, 0, 0, 0);
    if (status != MAZED_OK ||
        (status = rect_scan(builder->grid, builder->run_count, builder->context, builder->graph,
                            &builder->scan)) != MAZED_OK) {
        return status;
    }
    size_t count = (size_t)builder->graph->rect_count;
    int32_t filled = 0;
    if ((status = resize(builder, count, count, 0, 0)) != MAZED_OK ||
        (status = fill_dead_ends(builder, &filled)) != MAZED_OK) {
        return status;
    }
    bool has_core = filled < builder->scan.pair_count;
    size_t corridors = has_core ? (size_t)number_corridors(builder->scan.links, (int32_t)count) : 0;
    status = resize(builder, count, count, has_core ? count : 0, corridors);
    if (status != MAZED_OK) {
        return status;
    }
    memcpy(builder->graph->links, builder->scan.links, count * sizeof(RectLinks));
    if (!has_core) {
        return MAZED_OK;
    }
    keep_core_pairs(builder);
    return (cpu_uses_avx2() ? survey_corridors_with_avx2 : survey_corridors)(builder);
}

static MazedStatus build(const Board *board, const MazedContext *context, void **view) {
    Builder builder = {.context = context,
                       .meter = {.stop = context->stop},
                       .graph = memory_zeroed(1, sizeof(RectGraph))};
    MazedStatus status = builder.graph ? cell_grid(board, context, &builder.grid) : MAZED_NO_MEMORY;
    int32_t runs_per_loop = runs_per_loop_on(board);
    builder.run_count =
        status == MAZED_OK ? run_count_if_few_loops(builder.grid, runs_per_loop) : 0;
    if (builder.run_count > 0 && builder.run_count / runs_per_loop <= MAX_LOOPS) {
        builder.graph->metric = metric_of(board);
        status = build_from_runs(&builder);
    }
    *view = builder.graph;
    return status;
}

MazedStatus rect_graph(const Board *board, const MazedContext *context, const RectGraph **graph) {
    static const BoardView VIEW = {build};
    static const RectGraph NONE = {0};
    const void *view = &NONE;
    int64_t nodes =
        (int64_t)board->grid->node_count * cell_grid_scale(board) * cell_grid_scale(board);
    bool suits = nodes >= MIN_NODES && nodes <= PROFILE_MOST_NODES && !metric_of(board).touch;
    MazedStatus status = suits ? board_view(board, &VIEW, context, &view) : MAZED_OK;
    *graph = view;
    return status;
}

int32_t rect_graph_find(const RectGraph *graph, MazedCell cell) {
    for (int32_t row = cell.row;; row--) {
        int32_t rect = graph->row_starts[row];
        int32_t count = graph->row_starts[row + 1] - rect;
        for (; count > 1; count -= count / 2) {
            rect += count / 2 & -(graph->rects[rect + count / 2].cols.first <= cell.col);
        }
        if (count && (graph->rects[rect].cols.first <= cell.col) &
                         (cell.col < graph->rects[rect].cols.end)) {
            return rect;
        }
    }
}
