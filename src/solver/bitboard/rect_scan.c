#include "solver/bitboard/rect_scan.h"

#include <string.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "solver/workspace.h"

static const ScratchKey LINKS = {"rectangle links"};
static const ScratchKey PAIRS = {"linked rectangles"};

/* Makes a rectangle of each run that differs from the one above it, and lists its links. A run's
 * label is its rectangle. Which are new cannot be predicted, so all are written and those kept. */
SPECIALISED void add_rects(RectGraph *graph, RectScan *scan, RowRuns above, RowRuns row,
                           bool may_grow) {
    Rect *rects = graph->rects;
    RectPair *pair = scan->pairs + scan->pair_count;
    int64_t count = graph->rect_count;
    for (int64_t lower = 0; lower < row.count; lower++) {
        const Run *run = &row.runs[lower];
        int64_t upper = row_runs_from(&above, run->first);
        bool is_new = !may_grow || memcmp(&above.runs[upper], run, sizeof *run) != 0;
        int32_t old = above.labels[upper];
        row.labels[lower] = old ^ ((old ^ (int32_t)count) & -(int32_t)is_new);
        rects[count].cols = *run;
        *pair = (RectPair){old, (int32_t)count};
        pair += is_new & (above.runs[upper].first < run->end);
        while (above.runs[++upper].first < run->end) {
            *pair++ = (RectPair){above.labels[upper], (int32_t)count};
        }
        count += is_new;
    }
    graph->rect_count = (int32_t)count;
    scan->pair_count = (int32_t)(pair - scan->pairs);
}

static void add_row(RectGraph *graph, RectScan *scan, const RowRuns rows[2], int32_t top) {
    const RectPair *pair = scan->pairs + scan->pair_count;
    if (top % RECT_MAX_HEIGHT) {
        add_rects(graph, scan, rows[0], rows[1], true);
    } else {
        add_rects(graph, scan, rows[0], rows[1], false);
    }
    RectLinks *links = scan->links;
    Rect *rects = graph->rects;
    for (int64_t rect = graph->row_starts[top], end = graph->rect_count; rect < end; rect++) {
        rects[rect].top = top;
        links[rect] = (RectLinks){0};
    }
    for (const RectPair *end = scan->pairs + scan->pair_count; pair < end; pair++) {
        RectPair ends = *pair;
        links[ends.upper].rank++;
        links[ends.upper].link ^= ends.lower;
        links[ends.lower].rank++;
        links[ends.lower].link ^= ends.upper;
    }
}

CPU_AVX2 __attribute__((flatten)) static void
add_row_with_avx2(RectGraph *graph, RectScan *scan, const RowRuns rows[2], int32_t top) {
    add_row(graph, scan, rows, top);
}

MazedStatus rect_scan(const MazedGrid *grid, int32_t run_count, const MazedContext *context,
                      RectGraph *graph, RectScan *scan) {
    size_t most = (size_t)run_count + 1;
    *scan = (RectScan){.links = scratch_get(context->workspace, &LINKS, most, sizeof(RectLinks)),
                       .pairs = scratch_get(context->workspace, &PAIRS,
                                            run_most_links(most, RUNS_PER_LOOP_WITH_DIAGONALS),
                                            sizeof(RectPair))};
    RowRuns rows[2]; /* the last one that was added, and the next */
    if (!scan->links || !scan->pairs || !row_runs_init(rows, grid, run_count, context->workspace)) {
        return MAZED_NO_MEMORY;
    }
    row_runs_read(&rows[0], grid, -1, NULL);
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (int32_t top = 0; top < grid->rows && status == MAZED_OK; top++) {
        graph->row_starts[top] = graph->rect_count;
        if (row_runs_read(&rows[1], grid, top, top % RECT_MAX_HEIGHT ? &rows[0] : NULL)) {
            (cpu_uses_avx2() ? add_row_with_avx2 : add_row)(graph, scan, rows, top);
            RowRuns spent = rows[0];
            rows[0] = rows[1];
            rows[1] = spent;
        }
        status = stop_meter_add(&meter, 1 + (uint64_t)(grid->cols / 64 + rows[0].count));
    }
    graph->row_starts[grid->rows] = graph->rect_count;
    return status;
}
