/* The part of a picture that is one colour for each cell. */
#include <math.h>

#include "base/memory.h"
#include "grid/grid.h"
#include "render/canvas.h"

static double farthest_cost(const Scene *scene) {
    double farthest = 0;
    size_t count = (size_t)scene->grid->rows * (size_t)scene->grid->cols;
    for (size_t i = 0; i < count; i++) {
        double cost = scene->field[i];
        farthest = cost > farthest && cost < INFINITY ? cost : farthest;
    }
    return farthest;
}

static void paint_walls(const MazedGrid *grid, Node first, Ink wall, uint8_t *inks) {
    const uint8_t by_bit[] = {wall, INK_OPEN};
    for (int32_t col = 0; col < grid->cols; col += 64) {
        uint64_t open = grid_bits(grid, first + col);
        for (int32_t left = grid->cols - col < 64 ? grid->cols - col : 64; left > 0; left--) {
            *inks++ = by_bit[open & 1];
            open >>= 1;
        }
    }
}

/* The cheapest cells stay white. Shades go by ratio, so that one very dear value hides no other. */
static void paint_terrain(const MazedGrid *grid, Node first, uint8_t *inks) {
    double shades_per_log = (TERRAIN_SHADES - 1) / log(grid->max_cost / grid->min_cost);
    double last_cost = grid->min_cost;
    uint8_t last_ink = INK_OPEN;
    for (int32_t col = 0; col < grid->cols; col++) {
        if (inks[col] != INK_OPEN) {
            continue;
        }
        if (grid->costs[first + col] != last_cost) {
            last_cost = grid->costs[first + col];
            double shade =
                fmin(log(last_cost / grid->min_cost) * shades_per_log + 0.5, TERRAIN_SHADES - 1);
            last_ink = last_cost == grid->min_cost ? INK_OPEN : INK_TERRAIN + (int)shade;
        }
        inks[col] = last_ink;
    }
}

static void paint_heat(const double *costs, int32_t cols, double farthest, uint8_t *inks) {
    double shades_per_cost = farthest > 0 ? HEAT_SHADES / farthest : 0;
    for (int32_t col = 0; col < cols; col++) {
        if (costs[col] <= farthest) {
            int shade = (int)(costs[col] * shades_per_cost);
            inks[col] = (uint8_t)(INK_HEAT + (shade < HEAT_SHADES ? shade : HEAT_SHADES - 1));
        }
    }
}

/* Widens an ink per cell, at the start of `pixels`, to `scale` full rows. */
static void enlarge(const Canvas *canvas, uint8_t *pixels, int32_t cols) {
    size_t scale = (size_t)canvas->scale;
    for (size_t col = (size_t)cols; col-- > 0;) {
        memset(pixels + col * scale, pixels[col], scale);
    }
    for (size_t copy = 1; copy < scale; copy++) {
        memcpy(pixels + copy * (size_t)canvas->width, pixels, (size_t)canvas->width);
    }
}

MazedStatus canvas_paint_ground(Canvas *canvas, const Scene *scene, int32_t scale, Ink wall,
                                const MazedStop *stop) {
    const MazedGrid *grid = scene->grid;
    *canvas = (Canvas){.width = grid->cols * scale,
                       .height = grid->rows * scale,
                       .scale = scale,
                       .farthest = scene->field ? farthest_cost(scene) : 0,
                       .meter = {.stop = stop}};
    canvas->inks = memory_alloc((size_t)canvas->height, (size_t)canvas->width);
    MazedStatus status = canvas->inks ? MAZED_OK : MAZED_NO_MEMORY;
    for (int32_t row = 0; status == MAZED_OK && row < grid->rows; row++) {
        uint8_t *inks = canvas->inks + (size_t)row * (size_t)scale * (size_t)canvas->width;
        Node first = grid_node(grid, (MazedCell){row, 0});
        paint_walls(grid, first, wall, inks);
        if (scene->field) {
            paint_heat(scene->field + (size_t)row * (size_t)grid->cols, grid->cols,
                       canvas->farthest, inks);
        } else if (!grid_is_uniform(grid)) {
            paint_terrain(grid, first, inks);
        }
        if (scale > 1) {
            enlarge(canvas, inks, grid->cols);
        }
        status = stop_meter_add(&canvas->meter, (uint64_t)grid->cols);
    }
    if (status == MAZED_OK) {
        canvas_fill_cells(canvas, scene->blocked, INK_BLOCKED);
    }
    return status;
}

void canvas_free(Canvas *canvas) {
    memory_free(canvas->inks);
    canvas->inks = NULL;
}
