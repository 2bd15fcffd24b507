/* The rows are taken in bands of sqrt(rows). An edit that spans a whole band is painted once for
 * it, and row by row only in the two bands where it ends. */
#include "grid/overlap.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/stop.h"
#include "grid/grid.h"

/* An edit's rank is its place plus one, so the higher rank wins, and 0 stands for no edit. */
typedef uint32_t Rank;

typedef struct {
    const MazedEdit *edits;
    size_t count;
    int32_t cols;
    Rank *spanning; /* the edits that span the band, highest first */
    Rank *partial;  /* those that cover only some of its rows */
    Rank *band_ranks;
    Rank *row_ranks;
    int32_t *unpainted; /* union-find: leads from a column to the next one that is not painted */
    EditVisitor *visit;
    void *owner;
    StopMeter meter;
} Overlap;

static int32_t next_unpainted(int32_t *unpainted, int32_t col) {
    while (unpainted[col] != col) {
        unpainted[col] = unpainted[unpainted[col]];
        col = unpainted[col];
    }
    return col;
}

/* Raises each column's rank to that of the first listed edit which covers it in this row. */
static void paint(Overlap *overlap, const Rank *list, size_t count, int32_t row, Rank *ranks) {
    int32_t *unpainted = overlap->unpainted;
    for (int32_t col = 0; col <= overlap->cols; col++) {
        unpainted[col] = col;
    }
    for (const Rank *rank = list; rank < list + count; rank++) {
        MazedArea area = overlap->edits[*rank - 1].area;
        if (row < area.low.row || row > area.high.row) {
            continue;
        }
        for (int32_t col = next_unpainted(unpainted, area.low.col); col <= area.high.col;
             col = next_unpainted(unpainted, col + 1)) {
            ranks[col] = *rank > ranks[col] ? *rank : ranks[col];
            unpainted[col] = area.high.col + 1;
        }
    }
}

static MazedStatus visit_row(Overlap *overlap, int32_t row) {
    const Rank *ranks = overlap->row_ranks;
    MazedStatus status = MAZED_OK;
    for (int32_t first = 0, last; first < overlap->cols && status == MAZED_OK; first = last + 1) {
        for (last = first; last + 1 < overlap->cols && ranks[last + 1] == ranks[first];) {
            last++;
        }
        if (ranks[first] > 0) {
            MazedEdit run = overlap->edits[ranks[first] - 1];
            run.area = (MazedArea){{row, first}, {row, last}};
            status = overlap->visit(overlap->owner, &run);
        }
    }
    return status;
}

static MazedStatus visit_band(Overlap *overlap, int32_t top, int32_t bottom) {
    size_t spanning = 0;
    size_t partial = 0;
    for (Rank rank = (Rank)overlap->count; rank > 0; rank--) {
        MazedArea area = overlap->edits[rank - 1].area;
        if (area.low.row <= top && area.high.row >= bottom) {
            overlap->spanning[spanning++] = rank;
        } else if (area.low.row <= bottom && area.high.row >= top) {
            overlap->partial[partial++] = rank;
        }
    }
    size_t row_bytes = (size_t)overlap->cols * sizeof(Rank);
    memset(overlap->band_ranks, 0, row_bytes);
    paint(overlap, overlap->spanning, spanning, top, overlap->band_ranks);
    MazedStatus status = stop_meter_add(&overlap->meter, overlap->count);
    for (int32_t row = top; row <= bottom && status == MAZED_OK; row++) {
        memcpy(overlap->row_ranks, overlap->band_ranks, row_bytes);
        paint(overlap, overlap->partial, partial, row, overlap->row_ranks);
        status = stop_meter_add(&overlap->meter, partial + (size_t)overlap->cols);
        if (status == MAZED_OK) {
            status = visit_row(overlap, row);
        }
    }
    return status;
}

MazedStatus overlap_resolve(const MazedGrid *grid, const MazedEdit *edits, size_t count,
                            const MazedStop *stop, EditVisitor *visit, void *owner) {
    size_t cols = (size_t)grid->cols;
    Rank *block = count < UINT32_MAX ? memory_alloc(2 * count + 3 * cols + 1, sizeof(Rank)) : NULL;
    if (!block) {
        return MAZED_NO_MEMORY;
    }
    Overlap overlap = {.edits = edits,
                       .count = count,
                       .cols = grid->cols,
                       .spanning = block,
                       .partial = block + count,
                       .band_ranks = block + 2 * count,
                       .row_ranks = block + 2 * count + cols,
                       .unpainted = (int32_t *)(block + 2 * count + 2 * cols),
                       .visit = visit,
                       .owner = owner,
                       .meter = {.stop = stop}};
    int32_t height = (int32_t)sqrt(grid->rows);
    MazedStatus status = MAZED_OK;
    for (int32_t top = 0; top < grid->rows && status == MAZED_OK; top += height) {
        int32_t end = top + height < grid->rows ? top + height : grid->rows;
        status = visit_band(&overlap, top, end - 1);
    }
    memory_free(block);
    return status;
}
