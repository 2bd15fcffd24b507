/* The part of a picture that is one colour for each cell. */
#include <math.h>

#include "base/memory.h"
#include "grid/world.h"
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

/* The cheapest cells stay white. Shades go by ratio, so that one very high cost hides no other. */
static void paint_terrain(const MazedGrid *grid, Node first, uint8_t *inks) {
    double shades_per_log = (TERRAIN_SHADES - 1) / log(grid->max_cost / grid->min_cost);
    double last_cost = grid->min_cost;
    uint8_t last_ink = INK_OPEN;
    for (int32_t col = 0; col < grid->cols; col++) {
        if (inks[col] != INK_OPEN) {
            continue;
        }
        if (grid_node_cost(grid, first + col) != last_cost) {
            last_cost = grid_node_cost(grid, first + col);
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

static void paint_one_way(const MazedGrid *grid, Node first, uint8_t *inks) {
    for (Direction way = DOWN; way <= LEFT; way++) {
        for (int32_t col = 0; col < grid->cols; col++) {
            if (inks[col] == INK_OPEN && grid_is_one_way(grid, first + col, way)) {
                inks[col] = INK_ONE_WAY;
            }
        }
    }
}

static void paint_row(const Canvas *canvas, const Scene *scene, int32_t row, Ink wall) {
    const MazedGrid *grid = scene->grid;
    size_t start = (size_t)row * (size_t)grid->cols;
    uint8_t *inks = canvas->inks + start;
    Node first = grid_node(grid, (MazedCell){row, 0});
    if (scene->backdrop) {
        memset(inks, INK_BACKDROP, (size_t)grid->cols);
        return;
    }
    paint_walls(grid, first, wall, inks);
    if (scene->field) {
        paint_heat(scene->field + start, grid->cols, canvas->farthest, inks);
    } else if (!grid_is_uniform(grid)) {
        paint_terrain(grid, first, inks);
    }
    if (grid->one_way) {
        paint_one_way(grid, first, inks);
    }
}

static void paint_blocked(Canvas *canvas, MazedCells cells) {
    for (size_t i = 0; i < cells.count; i++) {
        MazedCell cell = cells.cells[i];
        canvas->inks[(size_t)cell.row * (size_t)canvas->width + (size_t)cell.col] = INK_BLOCKED;
    }
}

MazedStatus canvas_paint_ground(Canvas *canvas, const Scene *scene, Ink wall,
                                const MazedStop *stop) {
    enum { MOST_CORRIDORS_FOR_DARK_WALLS = 70 }; /* across the picture */
    const MazedGrid *grid = scene->grid;
    *canvas =
        (Canvas){.width = grid->cols,
                 .height = grid->rows,
                 .scale = 1,
                 .farthest = scene->field ? farthest_cost(scene) : 0,
                 .backdrop = scene->backdrop,
                 .backdrop_is_pale = !scene->is_puzzle &&
                                     fmax(grid->rows, grid->cols) >
                                         (double)scene->corridor * MOST_CORRIDORS_FOR_DARK_WALLS,
                 .meter = {.stop = stop}};
    canvas->inks = memory_alloc((size_t)canvas->height, (size_t)canvas->width);
    MazedStatus status = canvas->inks ? MAZED_OK : MAZED_NO_MEMORY;
    for (int32_t row = 0; status == MAZED_OK && row < grid->rows; row++) {
        paint_row(canvas, scene, row, wall);
        status = stop_meter_add(&canvas->meter, (uint64_t)grid->cols);
    }
    if (status == MAZED_OK) {
        paint_blocked(canvas, scene->blocked);
        paint_blocked(canvas, scene->occupied);
    }
    return status;
}

static void enlarge_row(const Canvas *canvas, const MazedGrid *grid, const uint8_t *ground,
                        int32_t y) {
    size_t scale = (size_t)canvas->scale;
    size_t cols = (size_t)grid->cols;
    uint8_t *inks = canvas->inks + (size_t)y * (size_t)canvas->width;
    for (int32_t x = 0; grid->hex && x < canvas->width; x++) {
        MazedCell cell =
            layout_hex_at(grid, (Point){(x + 0.5) / canvas->scale, (y + 0.5) / canvas->scale});
        inks[x] = grid_contains(grid, cell) ? ground[cell.row * cols + cell.col] : INK_OPEN;
    }
    if (!grid->hex && y % scale > 0) {
        memcpy(inks, inks - canvas->width, (size_t)canvas->width);
    } else if (!grid->hex) {
        for (size_t col = 0; col < cols; col++) {
            memset(inks + col * scale, ground[y / scale * cols + col], scale);
        }
    }
}

MazedStatus canvas_enlarge(Canvas *canvas, const MazedGrid *grid, int32_t scale) {
    if (scale == 1) {
        return MAZED_OK;
    }
    uint8_t *ground = canvas->inks;
    Point size = layout_size(grid);
    canvas->scale = scale;
    canvas->width = (int32_t)ceil(size.x * scale);
    canvas->height = (int32_t)ceil(size.y * scale);
    canvas->inks = memory_alloc((size_t)canvas->height, (size_t)canvas->width);
    MazedStatus status = canvas->inks ? MAZED_OK : MAZED_NO_MEMORY;
    for (int32_t y = 0; status == MAZED_OK && y < canvas->height; y++) {
        enlarge_row(canvas, grid, ground, y);
        status = stop_meter_add(&canvas->meter, (uint64_t)canvas->width);
    }
    memory_free(ground);
    return status;
}

void canvas_free(Canvas *canvas) {
    memory_free(canvas->inks);
    canvas->inks = NULL;
}
