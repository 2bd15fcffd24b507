/* Empty databases for tests, so that one test runs on both kinds:
 *
 *     STORE_TEST(keeps_maps) { ... `location` names the database ... }
 *     STORE_SUITE("name", ON_BOTH(keeps_maps), other_test) */
#ifndef MAZED_TESTS_STORES_H
#define MAZED_TESTS_STORES_H

#include "grid/maze.h"
#include "support/suite.h"

/* Makes a folder, and starts a PostgreSQL server in it. Both last until the program ends. */
void stores_start(void);

/* Each returns a new location, which lasts until the next call. */
const char *new_sqlite_location(void);
const char *new_postgres_location(void);

/* Runs one statement behind the store's back. */
void run_sql(const char *location, const char *sql);

/* As grid_drawn(), without marks. */
Maze maze_drawn(const char *drawing);

/* Small mazes that differ for each number, and whose records have one size. */
Maze maze_numbered(int number);

/* Fails the test unless the cells, costs and marks are the same. */
void require_same_maze(const Maze *maze, const Maze *copy);

#define STORE_TEST(name)                                                                           \
    static void name(const char *location);                                                        \
    START_TEST(name##_in_sqlite) {                                                                 \
        name(new_sqlite_location());                                                               \
    }                                                                                              \
    START_TEST(name##_in_postgres) {                                                               \
        name(new_postgres_location());                                                             \
    }                                                                                              \
    static void name(const char *location)

#define ON_BOTH(name) name##_in_sqlite, name##_in_postgres

#define STORE_SUITE(name, ...)                                                                     \
    Suite *test_suite(void) {                                                                      \
        stores_start();                                                                            \
        return suite_of(name, (const TTest *const[]){__VA_ARGS__, NULL});                          \
    }

#endif
