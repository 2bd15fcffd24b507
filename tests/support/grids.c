#include "support/grids.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "support/suite.h"

typedef struct {
    Random *random;
    int32_t rows;
    int32_t cols;
    bool *walls;
} Plan;

MazedGrid *grid_drawn(const char *drawing) {
    int32_t cols = (int32_t)strcspn(drawing, "/");
    int32_t rows = ((int32_t)strlen(drawing) + 1) / (cols + 1);
    MazedGrid *grid = mazed_grid_new(rows, cols);
    for (int32_t i = 0; i < rows * cols; i++) {
        char symbol = drawing[i + i / cols];
        double cost = symbol >= '1' && symbol <= '9' ? symbol - '0' : 1;
        if (symbol != '#') {
            mazed_grid_open(grid, (MazedCell){i / cols, i % cols}, cost);
        }
    }
    return grid;
}

static void paint(Plan *plan, int32_t top, int32_t left, int32_t rows, int32_t cols, bool wall) {
    for (int32_t row = top; row < top + rows && row < plan->rows; row++) {
        for (int32_t col = left; col < left + cols && col < plan->cols; col++) {
            plan->walls[row * plan->cols + col] = wall;
        }
    }
}

static void scatter(Plan *plan, int32_t percent, int32_t max_side, bool wall) {
    int32_t count = plan->rows * plan->cols * percent / 100 * 4 / (max_side + 1) / (max_side + 1);
    for (int32_t i = 0; i <= count; i++) {
        int32_t top = random_between(plan->random, 0, plan->rows - 1);
        int32_t left = random_between(plan->random, 0, plan->cols - 1);
        int32_t rows = random_between(plan->random, 1, max_side);
        paint(plan, top, left, rows, random_between(plan->random, 1, max_side), wall);
    }
}

static void draw_rooms(Plan *plan) {
    int32_t side = random_between(plan->random, 2, 12);
    for (int32_t top = 0; top < plan->rows; top += side + 1) {
        for (int32_t left = 0; left < plan->cols; left += side + 1) {
            paint(plan, top + side, left, 1, side + 1, true);
            paint(plan, top, left + side, side + 1, 1, true);
            int32_t door = random_between(plan->random, 0, side - 1);
            paint(plan, top + side, left + door, 1, 1, random_chance(plan->random, 20));
            paint(plan, top + door, left + side, 1, 1, random_chance(plan->random, 20));
        }
    }
}

/* A sidewinder maze: each run of joined rooms has one passage up. */
static void draw_maze(Plan *plan) {
    int32_t width = random_chance(plan->random, 60) ? 1 : random_between(plan->random, 2, 3);
    int32_t step = width + 1;
    paint(plan, 0, 0, plan->rows, plan->cols, true);
    for (int32_t top = 0; top < plan->rows; top += step) {
        for (int32_t left = 0, run = 0; left < plan->cols; left += step) {
            bool goes_on = left + step < plan->cols && (!top || random_chance(plan->random, 50));
            paint(plan, top, left, width, width + goes_on, false);
            if (!goes_on && top > 0) {
                int32_t passage = left - step * random_between(plan->random, 0, run);
                paint(plan, top - 1, passage, 1, width, false);
            }
            run = goes_on ? run + 1 : 0;
        }
    }
    if (random_chance(plan->random, 50)) {
        scatter(plan, 4, 1, false);
    }
}

static void draw_layout(Plan *plan, Layout layout) {
    if (layout == LAYOUT_NOISE) {
        scatter(plan, random_between(plan->random, 5, 55), 1, true);
    } else if (layout == LAYOUT_BLOCKS) {
        scatter(plan, random_between(plan->random, 10, 45), 9, true);
    } else if (layout == LAYOUT_ROOMS) {
        draw_rooms(plan);
    } else if (layout == LAYOUT_MAZE) {
        draw_maze(plan);
    } else if (layout == LAYOUT_SERPENTINE) {
        for (int32_t row = 1; row < plan->rows; row += 2) {
            paint(plan, row, row / 2 % 2, 1, plan->cols - 1, true);
        }
    }
}

MazedGrid *grid_generated(Random *random, Layout layout, int32_t rows, int32_t cols,
                          bool weighted) {
    static const double COSTS[] = {1, 1, 1, 2, 0.1, 0.5, 1.5, 3.7, 9};
    Plan plan = {random, rows, cols, calloc((size_t)rows * (size_t)cols, sizeof(bool))};
    MazedGrid *grid = mazed_grid_new(rows, cols);
    REQUIRE(grid && plan.walls, "no memory for a test grid");
    draw_layout(&plan, layout);
    int32_t patch = random_chance(random, 50) ? 1 : random_between(random, 2, 12);
    uint64_t terrain_seed = random_next(random);
    for (int32_t i = 0; i < rows * cols; i++) {
        MazedCell cell = {i / cols, i % cols};
        Random terrain = {terrain_seed + (uint64_t)(cell.row / patch * cols + cell.col / patch)};
        double cost = weighted ? COSTS[random_next(&terrain) % COUNT_OF(COSTS)] : 1;
        if (!plan.walls[i]) {
            mazed_grid_open(grid, cell, cost);
        }
    }
    free(plan.walls);
    return grid;
}

MazedGrid *grid_random(Random *random, int32_t max_side, bool weighted) {
    Layout layout = (Layout)random_between(random, 0, LAYOUT_COUNT - 1);
    int32_t rows = random_between(random, 1, max_side);
    int32_t cols = random_between(random, 1, max_side);
    return grid_generated(random, layout, rows, cols, weighted);
}

MazedCell random_cell(Random *random, const MazedGrid *grid) {
    int32_t row = random_between(random, 0, mazed_grid_rows(grid) - 1);
    return (MazedCell){row, random_between(random, 0, mazed_grid_cols(grid) - 1)};
}

MazedCell random_open_cell(Random *random, const MazedGrid *grid) {
    MazedCell cell = random_cell(random, grid);
    for (int tries = 0; tries < 100 && mazed_grid_cost(grid, cell) == 0; tries++) {
        cell = random_cell(random, grid);
    }
    return cell;
}

MazedRules random_rules(Random *random) {
    static const double DIAGONAL_COSTS[] = {M_SQRT2, M_SQRT2, 1, 1.01, 1.4, 1.5, 1.99, 2};
    MazedRules rules = mazed_default_rules();
    rules.diagonal = (MazedDiagonal)random_between(random, 0, MAZED_DIAGONAL_ALWAYS);
    rules.diagonal_cost = DIAGONAL_COSTS[random_next(random) % COUNT_OF(DIAGONAL_COSTS)];
    return rules;
}
