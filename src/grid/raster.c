#include "grid/raster.h"

/* Takes every run of `near.row` that has a cell in `near`, and leaves it on the stack. */
static inline void take_runs(Raster *raster, RasterRun near, FloodFill fill, Region *region) {
    Box box = raster->box;
    for (int32_t col = near.first;
         (col = raster_find(raster, near.row, col, near.end, true)) < near.end;) {
        RasterRun run = {near.row, raster_find_back(raster, near.row, col, box.low.col, false) + 1,
                         raster_find(raster, near.row, col, box.high.col + 1, false)};
        raster_put(raster, run, false);
        if (fill.into) {
            raster_put(fill.into, run, true);
        }
        box_add(&region->box, (MazedCell){run.row, run.first});
        box_add(&region->box, (MazedCell){run.row, run.end - 1});
        region->area += (uint32_t)(run.end - run.first);
        region->runs++;
        buffer_append(fill.stack, &run, sizeof run);
        col = run.end;
    }
}

MazedStatus raster_take_region(Raster *raster, MazedCell seed, FloodFill fill, Region *region) {
    Box box = raster->box;
    Buffer *stack = fill.stack;
    int32_t slant = fill.joining == JOIN_CORNERS;
    *region = (Region){.seed = seed, .box = {seed, seed}};
    take_runs(raster, (RasterRun){seed.row, seed.col, seed.col + 1}, fill, region);
    MazedStatus status = MAZED_OK;
    while (stack->size > 0 && status == MAZED_OK) {
        RasterRun run;
        stack->size -= sizeof run;
        memcpy(&run, stack->data + stack->size, sizeof run);
        RasterRun near = {0, clamp_between(run.first - slant, box.low.col, box.high.col),
                          clamp_between(run.end + slant, box.low.col, box.high.col + 1)};
        for (near.row = run.row - 1; near.row <= run.row + 1; near.row += 2) {
            if (near.row >= box.low.row && near.row <= box.high.row) {
                take_runs(raster, near, fill, region);
            }
        }
        status = stop_meter_add(fill.meter, 1);
    }
    return stack->failed ? MAZED_NO_MEMORY : status;
}
