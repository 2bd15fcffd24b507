#include "support/stores.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "grid/grid.h"
#include "store/database.h"
#include "support/grids.h"

static char folder[] = "/tmp/mazed-stores-XXXXXX";
static char location_text[256];
static FILE *server;
static pid_t starter;

static void stop_server(void) {
    if (getpid() == starter) { /* each test exits from a fork of its own */
        pclose(server);
    }
}

void stores_start(void) {
    char command[256];
    char ready[64];
    if (!mkdtemp(folder)) {
        perror(folder);
        exit(EXIT_FAILURE);
    }
    snprintf(ready, sizeof ready, "%s/ready", folder);
    snprintf(command, sizeof command,
             "tests/support/postgres-server %s | { read -r line; touch %s; cat; }; rm -r %s",
             folder, ready, folder);
    server = popen(command, "w"); // NOLINT(cert-env33-c): the command holds no outside text
    starter = getpid();
    atexit(stop_server);
    while (access(ready, F_OK) != 0 && access(folder, F_OK) == 0) {
        usleep(5000);
    }
}

const char *new_sqlite_location(void) {
    snprintf(location_text, sizeof location_text, "%s/%" PRIu64 "/maps.db", folder, clock_now_ns());
    return location_text;
}

/* A schema of its own is as good as a database, and much quicker to make. */
const char *new_postgres_location(void) {
    uint64_t number = clock_now_ns();
    char sql[64];
    snprintf(location_text, sizeof location_text,
             "postgresql://mazed@/postgres?host=%s&options=-csearch_path%%3Dtest_%" PRIu64, folder,
             number);
    snprintf(sql, sizeof sql, "CREATE SCHEMA test_%" PRIu64, number);
    run_sql(location_text, sql);
    return location_text;
}

void run_sql(const char *location, const char *sql) {
    Problem problem = {0};
    Database *database = strstr(location, "://") ? postgres_open(location, &problem)
                                                 : sqlite_open(location, &problem);
    Session session = {.database = database, .problem = &problem};
    ck_assert_msg(database->driver->enter(&session) && session_do(&session, sql), "%s: %s", sql,
                  session.cause);
    database->driver->leave(&session);
    database->driver->close(database);
}

Maze maze_drawn(const char *drawing) {
    return (Maze){.grid = grid_drawn(drawing)};
}

Maze maze_numbered(int number) {
    MazedGrid *grid = mazed_grid_new(1, 32);
    grid_open_bits(grid, grid_node(grid, (MazedCell){0, 0}), (uint64_t)number << 1 | 1, 1, NULL);
    return (Maze){.grid = grid};
}

void require_same_maze(const Maze *maze, const Maze *copy) {
    const MazedGrid *grid = maze->grid;
    REQUIRE(copy->grid->rows == grid->rows && copy->grid->cols == grid->cols, "another size");
    for (Node node = 0; node < grid->node_count; node++) {
        MazedCell cell = grid_cell(grid, node);
        REQUIRE(grid_is_open(copy->grid, node) == grid_is_open(grid, node) &&
                    mazed_grid_cost(copy->grid, cell) == mazed_grid_cost(grid, cell),
                "cell %d,%d differs", cell.row, cell.col);
    }
    REQUIRE(copy->has_source == maze->has_source && cell_equal(copy->source, maze->source) &&
                copy->destinations.count == maze->destinations.count,
            "the marks differ");
    for (size_t i = 0; i < maze->destinations.count; i++) {
        REQUIRE(cell_equal(copy->destinations.cells[i], maze->destinations.cells[i]), "mark %zu",
                i);
    }
}
