#include "support/maze_files.h"

#include "grid/grid.h"
#include "support/faults.h"
#include "support/suite.h"

static bool make_legend(FileRequest request, Legend *legend) {
    for (const char *value = request.open; value;) {
        const char *end = strchrnul(value, '|');
        legend_add_open(legend, cell_value_of_text(value, (size_t)(end - value)));
        value = *end ? end + 1 : NULL;
    }
    legend->values_are_costs = request.costs && strcmp(request.costs, "values") == 0;
    for (const char *pair = request.costs; pair && *pair && !legend->values_are_costs; pair += 2) {
        legend_add_cost(legend, cell_value_of_text(pair, 1), pair[1] - '0');
    }
    CellValue clash;
    return legend_finish(legend, &clash) == LEGEND_READY;
}

bool read_maze_file(const void *bytes, size_t size, FileRequest request, Maze *maze,
                    Problem *problem) {
    Legend legend = {0};
    ReadOptions options = {.legend = &legend,
                           .max_cells = request.max_cells ? request.max_cells : 1 << 24,
                           .source_given = request.source_given,
                           .destination_given = request.destination_given,
                           .threshold = request.threshold ? request.threshold : -1,
                           .mode = request.mode,
                           .stop = request.stop};
    *maze = (Maze){0};
    *problem = (Problem){0};
    bool ok = make_legend(request, &legend) ? file_read_maze(bytes, size, &options, maze, problem)
                                            : problem_no_memory(problem);
    legend_free(&legend);
    return ok;
}

static void spell(const Maze *maze, Buffer *out) {
    const MazedGrid *grid = maze->grid;
    for (MazedCell cell = {0}; cell.row < grid->rows; cell.row++) {
        buffer_append_text(out, cell.row ? "/" : "");
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            int cost = (int)mazed_grid_cost(grid, cell);
            buffer_append(out, &"#.23456789"[cost < 9 ? cost : 9], 1);
        }
    }
    REQUIRE(out->data && !out->failed, "out of memory");
    size_t pitch = (size_t)grid->cols + 1;
    for (size_t i = 0; i < maze->destinations.count; i++) {
        MazedCell cell = maze->destinations.cells[i];
        out->data[(size_t)cell.row * pitch + (size_t)cell.col] = 'E';
    }
    if (maze->has_source) {
        out->data[(size_t)maze->source.row * pitch + (size_t)maze->source.col] = 'S';
    }
}

static bool read_despite_faults(const void *bytes, size_t size, FileRequest request, Maze *maze,
                                Problem *problem) {
    for (long successes = 0;; successes++) {
        faults_fail_allocation(successes);
        bool ok = read_maze_file(bytes, size, request, maze, problem);
        if (!faults_disarm()) {
            return ok;
        }
        REQUIRE(!ok && problem->code == PROBLEM_OVERLOADED, "allocation %ld failed unnoticed: %s",
                successes, problem->detail);
        maze_free(maze);
    }
}

void assert_reads_as(const void *bytes, size_t size, FileRequest request, const char *expected) {
    Maze maze;
    Problem problem;
    int shown = size < 300 ? (int)size : 300;
    REQUIRE(read_despite_faults(bytes, size, request, &maze, &problem), "<%.*s> was refused: %s",
            shown, (const char *)bytes, problem.detail);
    Buffer found = {0};
    spell(&maze, &found);
    REQUIRE(strcmp(buffer_text(&found), expected) == 0, "<%.*s> read as %.300s, not %.300s", shown,
            (const char *)bytes, found.data, expected);
    buffer_free(&found);
    maze_free(&maze);
}

void assert_refused(const void *bytes, size_t size, FileRequest request, ProblemCode code,
                    const char *words) {
    Maze maze;
    Problem problem;
    bool ok = read_despite_faults(bytes, size, request, &maze, &problem);
    REQUIRE(!ok && problem.code == code && strstr(problem.detail, words),
            "<%.*s> gave code %d \"%s\", not code %d with \"%s\"", size < 300 ? (int)size : 300,
            (const char *)bytes, problem.code, problem.detail, code, words);
    maze_free(&maze);
}
