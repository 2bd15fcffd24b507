/* What the targets of the file readers share. An input is read under several requests, and each
 * time must give a sound maze or a sound error, and leave no memory behind. */
#ifndef MAZED_TESTS_FILE_FUZZING_H
#define MAZED_TESTS_FILE_FUZZING_H

#include <stdlib.h>
#include <unistr.h>

#include "base/memory.h"
#include "format/file.h"
#include "grid/grid.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static inline void check_marks(const Maze *maze) {
    require(!maze->has_source || mazed_grid_cost(maze->grid, maze->source) > 0);
    for (size_t i = 0; i < maze->destinations.count; i++) {
        require(mazed_grid_cost(maze->grid, maze->destinations.cells[i]) > 0);
    }
}

/* A reader that put a cell outside the grid would have opened the wall around it. */
static inline void check_cells(const MazedGrid *grid) {
    size_t open = 0;
    for (MazedCell cell = {0}; cell.row < grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            open += grid_cell_is_open(grid, cell);
        }
    }
    require(open == grid_open_count(grid));
}

/* It frees the legend. */
static inline void read_with(ReadOptions options, Legend *legend, const char *bytes, size_t size) {
    CellValue clash;
    require(legend_finish(legend, &clash) == LEGEND_READY);
    options.legend = legend;
    options.max_cells = 1 << 13;
    options.threshold = -1;
    Maze maze = {0};
    Problem problem = {0};
    if (file_read_maze(bytes, size, &options, &maze, &problem)) {
        require(problem.code == PROBLEM_NONE);
        check_marks(&maze);
        check_cells(maze.grid);
    } else {
        require(problem.code != PROBLEM_NONE && problem.detail[0]);
        require(!u8_check((const uint8_t *)problem.detail, strlen(problem.detail)));
    }
    maze_free(&maze);
    legend_free(legend);
}

static inline void read_under(Legend *legend, const char *bytes, size_t size) {
    read_with((ReadOptions){0}, legend, bytes, size);
}

/* The file is `opening` and then the input, in a block of its exact size. */
static inline void fuzz_file(const char *opening, const void *data, size_t size) {
    size_t memory_before = memory_in_use();
    char *bytes = memory_alloc(strlen(opening) + size, 1);
    require(bytes != NULL);
    memcpy(mempcpy(bytes, opening, strlen(opening)), data, size);
    size += strlen(opening);
    read_under(&(Legend){0}, bytes, size);
    read_under(&(Legend){.values_are_costs = true}, bytes, size);
    Legend named = {0};
    legend_add_open(&named, cell_value_of_text("", 0));
    legend_add_open(&named, cell_value_of_number(0));
    legend_add_cost(&named, cell_value_of_text(".", 1), 2);
    read_under(&named, bytes, size);
    memory_free(bytes);
    require(memory_in_use() == memory_before);
}

#endif
