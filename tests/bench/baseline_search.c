/* Usage: baseline_search METHOD < PROBLEM
 *
 * The problem is "ROWS COLS QUERIES", the rows ('@' a wall, '.' or a digit its cost), and
 * "ROW COL ROW COL" for each query. It prints "COST NANOSECONDS" for each, with -1 for no path.
 * The method `floods` prints such a line for every source with every destination. */
#include <libtcod/fov.h>
#include <libtcod/path.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "byte_grid.h"

typedef struct {
    int source;
    int destination;
} Query;

typedef struct {
    ByteGrid grid;
    Query *queries;
    int count;
    TCOD_path_t tcod;
} Problem;

static int read_number(void) {
    char word[16];
    return (int)strtol(must_have(scanf("%15s", word) == 1 ? word : NULL), NULL, 10);
}

static int read_cell(const ByteGrid *grid) {
    int row = read_number();
    return byte_grid_index(grid, row, read_number());
}

static Problem read_problem(void) {
    int rows = read_number();
    int cols = read_number();
    Problem problem = {.grid = byte_grid_new(rows, cols), .count = read_number()};
    for (int row = 0; row < rows; row++) {
        getchar(); /* the line break */
        for (int col = 0; col < cols; col++) {
            int letter = getchar();
            problem.grid.costs[byte_grid_index(&problem.grid, row, col)] =
                (uint8_t)(letter == '@'   ? 0
                          : letter == '.' ? 1
                                          : letter - '0');
        }
    }
    problem.queries = must_have(calloc((size_t)problem.count, sizeof *problem.queries));
    for (int i = 0; i < problem.count; i++) {
        problem.queries[i].source = read_cell(&problem.grid);
        problem.queries[i].destination = read_cell(&problem.grid);
    }
    return problem;
}

static double by_bfs(Problem *problem, Query query) {
    return queue_bfs(&problem->grid, query.source, query.destination);
}

static double by_dijkstra4(Problem *problem, Query query) {
    return heap_dijkstra(&problem->grid, query.source, query.destination, false);
}

static double by_dijkstra8(Problem *problem, Query query) {
    return heap_dijkstra(&problem->grid, query.source, query.destination, true);
}

static TCOD_path_t four_way_tcod(const ByteGrid *grid) {
    TCOD_map_t map = must_have(TCOD_map_new(grid->cols, grid->rows));
    for (int row = 0; row < grid->rows; row++) {
        for (int col = 0; col < grid->cols; col++) {
            TCOD_map_set_properties(map, col, row, true,
                                    grid->costs[byte_grid_index(grid, row, col)]);
        }
    }
    return must_have(TCOD_path_new_using_map(map, 0));
}

static double by_libtcod(Problem *problem, Query query) {
    if (!problem->tcod) {
        problem->tcod = four_way_tcod(&problem->grid);
    }
    int pitch = problem->grid.pitch;
    bool found =
        TCOD_path_compute(problem->tcod, query.source % pitch - 1, query.source / pitch - 1,
                          query.destination % pitch - 1, query.destination / pitch - 1);
    return found ? TCOD_path_size(problem->tcod) : -1;
}

typedef double Method(Problem *problem, Query query);

static void run_queries(Problem *problem, Method *method) {
    method(problem, problem->queries[problem->count - 1]); /* sets up, and touches the memory */
    for (int i = 0; i < problem->count; i++) {
        uint64_t began = clock_now_ns();
        double cost = method(problem, problem->queries[i]);
        printf("%.9f %.0f\n", cost, (double)(clock_now_ns() - began));
    }
}

static void run_floods(Problem *problem) {
    int *lengths = must_have(malloc(problem->grid.size * sizeof *lengths));
    queue_flood(&problem->grid, problem->queries[0].source, lengths);
    for (int i = 0; i < problem->count; i++) {
        uint64_t began = clock_now_ns();
        queue_flood(&problem->grid, problem->queries[i].source, lengths);
        double share = (double)(clock_now_ns() - began) / problem->count;
        for (int j = 0; j < problem->count; j++) {
            printf("%d %.3f\n", lengths[problem->queries[j].destination], share);
        }
    }
    free(lengths);
}

static Method *method_named(const char *name) {
    static const struct {
        const char *name;
        Method *method;
    } METHODS[] = {{"bfs", by_bfs},
                   {"dijkstra4", by_dijkstra4},
                   {"dijkstra8", by_dijkstra8},
                   {"libtcod", by_libtcod}};
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (strcmp(name, METHODS[i].name) == 0) {
            return METHODS[i].method;
        }
    }
    return NULL;
}

int main(int argc, char **argv) {
    Method *method = argc == 2 ? method_named(argv[1]) : NULL;
    if (!method && (argc != 2 || strcmp(argv[1], "floods") != 0)) {
        fputs("usage: baseline_search bfs|dijkstra4|dijkstra8|libtcod|floods < PROBLEM\n", stderr);
        return EXIT_FAILURE;
    }
    Problem problem = read_problem();
    if (method) {
        run_queries(&problem, method);
    } else {
        run_floods(&problem);
    }
    free(problem.queries);
    byte_grid_free(&problem.grid);
    return EXIT_SUCCESS;
}
