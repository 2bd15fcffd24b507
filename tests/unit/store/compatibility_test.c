/* What a release wrote, every later release must read, under the same ids.
 * The files in fixtures/ never change; a new format adds files beside them. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "format/profiles.h"
#include "grid/cell_list.h"
#include "store/catalog.h"
#include "store/live/live.h"
#include "store/record.h"
#include "support/stores.h"

#define FIXTURES "tests/unit/store/fixtures/"

static Problem problem;

static Maze terrain(void) {
    Maze maze = maze_drawn("..#5/#2../..#.");
    maze.has_source = true;
    cell_list_push(&maze.destinations, (MazedCell){0, 3});
    cell_list_push(&maze.destinations, (MazedCell){2, 3});
    return maze;
}

static Maze plain(void) {
    return maze_drawn("..#/#.#/#..");
}

static Maze ramp(void) {
    Maze maze = {.grid = mazed_grid_new(1, 300)};
    for (int32_t col = 0; col < 300; col++) {
        mazed_grid_open(maze.grid, (MazedCell){0, col}, col + 1);
    }
    return maze;
}

/* One for each way of writing costs. */
static const struct {
    const char *name;
    Maze (*make)(void);
    MazedRules rules;
    MapId id;
} MAPS[] = {
    {"terrain",
     terrain,
     {MAZED_DIAGONAL_NO_CORNER_CUTTING, 1.5, 1},
     {"b94bcc3d2d5d9d6ec61d21618953504556653a255dbcf417a1838e4da8c3bf60"}},
    {"plain",
     plain,
     {MAZED_DIAGONAL_NEVER, 1, 1},
     {"41e4a70502f3aa48f003b0672deddb716bb6e6d4c0006de03acf4a7c38bff0ec"}},
    {"ramp",
     ramp,
     {MAZED_DIAGONAL_NEVER, 1, 1},
     {"df9383b0c7c1570378e099c104a52f63c47567e900ffe348973a885d97f83b06"}},
};

static Buffer read_fixture(const char *path) {
    enum { ROOM = 1 << 16 };
    Buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    bytes.size = fread(buffer_reserve(&bytes, ROOM), 1, ROOM, file);
    fclose(file);
    return bytes;
}

/* It has every section. */
static Maze world(void) {
    Maze maze = terrain();
    MazedLink links[] = {{{0, 0}, {2, 3}, true, true, 2.5}, {.from = {1, 1}, .to = {0, 3}}};
    mazed_grid_fence(maze.grid, (MazedArea){{0, 0}, {1, 1}}, MAZED_UP | MAZED_LEFT,
                     MAZED_BLOCKS_IN);
    mazed_grid_one_way(maze.grid, (MazedArea){{2, 0}, {2, 1}}, MAZED_RIGHT);
    mazed_grid_link(maze.grid, links, COUNT_OF(links));
    mazed_grid_set_wrap(maze.grid, MAZED_WRAP_VERTICAL);
    mazed_grid_set_clearance(maze.grid, (MazedClearance){.distance = 2, .cost = 3});
    maze.frame = (Frame){.resolution = 0.05, .x = -1, .y = 2};
    return maze;
}

static void require_read_and_written(const char *path, Maze maze) {
    Buffer fixture = read_fixture(path);
    StoredMap stored = {0};
    ck_assert(record_read(&fixture, NULL, &stored, &problem));
    Maze mazes[] = {maze, stored.maze};
    for (size_t i = 0; i < COUNT_OF(mazes); i++) {
        Buffer record = {0};
        ck_assert_int_eq(record_write(&mazes[i], MAPS[0].rules, NULL, &record), MAZED_OK);
        ck_assert_uint_eq(record.size, fixture.size);
        ck_assert_mem_eq(record.data, fixture.data, fixture.size);
        buffer_free(&record);
        maze_free(&mazes[i]);
    }
    buffer_free(&fixture);
}

START_TEST(the_record_of_format_2_is_still_read_and_written) {
    require_read_and_written(FIXTURES "format-2.record", world());
}

START_TEST(the_record_of_format_3_is_still_read_and_written) {
    Maze maze = world();
    maze.frame.offset = (MazedCell){-3, 70000};
    maze.frame.y_down = true;
    maze.unsound_diagonals = 1 << MAZED_DIAGONAL_CORNER_CUTTING | 1 << MAZED_DIAGONAL_ALWAYS;
    require_read_and_written(FIXTURES "format-3.record", maze);
    maze = world();
    maze.lacks_default_ends = true;
    require_read_and_written(FIXTURES "format-3-no-ends.record", maze);
}

/* Its one row holds S . ~ deep-water 7 -2.5 0 and then a cell that an edit gave the cost 4. */
START_TEST(the_record_with_profiles_is_still_read_and_written) {
    static const double COSTS[][8] = {{1, 0, 1, 1, 0, 0, 1, 4}, {1, 1, 5, 0, 2, 3, 0, 4}};
    Buffer fixture = read_fixture(FIXTURES "format-3-profiles.record");
    StoredMap stored = {0};
    ck_assert(record_read(&fixture, NULL, &stored, &problem));
    ck_assert_int_eq(maze_make_map(&stored.maze, stored.rules, NULL, NULL, &stored.map, NULL),
                     MAZED_OK);
    ck_assert_str_eq(profiles_of(&stored.maze)->each[1].name, "walker");
    for (int32_t i = 0; i < 16; i++) {
        const MazedMap *map = mazed_map_profile(stored.map, (size_t)i / 8);
        ck_assert(mazed_grid_cost(map->grid, (MazedCell){0, i % 8}) == COSTS[i / 8][i % 8]);
        ck_assert_int_eq(map->board->rules.diagonal, i < 8 ? MAZED_DIAGONAL_ALWAYS : 0);
    }
    Buffer record = {0};
    ck_assert_int_eq(record_write(&stored.maze, stored.rules, NULL, &record), MAZED_OK);
    ck_assert_uint_eq(record.size, fixture.size);
    ck_assert_mem_eq(record.data, fixture.data, fixture.size);
    mazed_map_free(stored.map);
    maze_free(&stored.maze);
    buffer_free(&record);
    buffer_free(&fixture);
}

START_TEST(the_record_of_format_1_is_still_written) {
    Buffer fixture = read_fixture(FIXTURES "format-1.record");
    Buffer record = {0};
    Maze maze = MAPS[0].make();
    ck_assert_int_eq(record_write(&maze, MAPS[0].rules, NULL, &record), MAZED_OK);
    ck_assert_uint_eq(record.size, fixture.size);
    ck_assert_mem_eq(record.data, fixture.data, fixture.size);
    ck_assert(record_verify(&fixture, &MAPS[0].id, NULL, &problem));
    buffer_free(&fixture);
    buffer_free(&record);
    maze_free(&maze);
}

static Catalog *open_copy(const char *fixture_path, char *path) {
    Buffer fixture = read_fixture(fixture_path);
    int copy = mkstemp(path);
    ck_assert_int_eq(write(copy, fixture.data, fixture.size), fixture.size);
    close(copy);
    buffer_free(&fixture);
    return catalog_open(&(CatalogOptions){.location = path}, &problem);
}

static void remove_copy(Catalog *catalog, const char *path) {
    catalog_close(catalog);
    char journal[64];
    snprintf(journal, sizeof journal, "%s-journal", path);
    unlink(journal);
    unlink(path);
}

START_TEST(the_file_of_schema_1_is_still_read_and_written) {
    char path[] = "/tmp/mazed-schema-1-XXXXXX";
    Catalog *catalog = open_copy(FIXTURES "schema-1.db", path);
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        const StoredMap *map = catalog_acquire(catalog, &MAPS[i].id, NULL, &problem);
        ck_assert_msg(map, "%s", problem.detail);
        ck_assert_str_eq(map->name, MAPS[i].name);
        Maze maze = MAPS[i].make();
        require_same_maze(&maze, &map->maze);
        ck_assert_int_eq(map->rules.diagonal, MAPS[i].rules.diagonal);
        catalog_release(catalog, map);
        MapFacts facts;
        bool created;
        ck_assert(catalog_put(catalog, &maze, MAPS[i].rules, "", NULL, &facts, &created, &problem));
        ck_assert(!created && catalog_delete(catalog, &facts.id, NULL, &problem));
    }
    LiveWrite write = {{.name = {"new"}}, .problem = &problem};
    Maze maze = plain();
    bool created;
    ck_assert(live_put(catalog_live_maps(catalog), &write, &maze, MAPS[1].rules, &created));
    remove_copy(catalog, path);
}

/* Its live map has an open record of 1 by 50, older edits that set every cell to 2, and a recent
 * one that walls the first two. */
START_TEST(the_live_map_of_schema_2_is_still_read) {
    char path[] = "/tmp/mazed-schema-2-XXXXXX";
    Catalog *catalog = open_copy(FIXTURES "schema-2.db", path);
    LiveRead read = {{.name = {"hall"}}, .problem = &problem};
    const StoredMap *map = live_acquire(catalog_live_maps(catalog), &read);
    ck_assert_msg(map, "%s", problem.detail);
    ck_assert(read.facts.version == 3 && read.facts.rows == 1 && read.facts.cols == 50);
    for (int32_t col = 0; col < 50; col++) {
        ck_assert(mazed_grid_cost(map->maze.grid, (MazedCell){0, col}) == (col < 2 ? 0 : 2));
    }
    catalog_release(catalog, map);
    remove_copy(catalog, path);
}

START_TEST(the_overlays_of_schema_3_are_still_read) {
    char path[] = "/tmp/mazed-schema-3-XXXXXX";
    Catalog *catalog = open_copy(FIXTURES "schema-3.db", path);
    MazedOverlays overlays = {0};
    LiveRead read = {{.name = {"hall"}}, .overlays = &overlays, .problem = &problem};
    const StoredMap *map = live_acquire(catalog_live_maps(catalog), &read);
    ck_assert_msg(map, "%s", problem.detail);
    ck_assert(read.facts.version == 3 && overlays.count == 2);
    ck_assert_str_eq(overlays.items[1]->name, "hut");
    Maze cells = maze_drawn("..#../....2");
    mazed_grid_open(cells.grid, (MazedCell){0, 1}, 0.5);
    require_same_maze(&cells, &map->maze);
    const MazedOverlay *all = &overlays.items[0]->changes;
    ck_assert(all->fence_count == 1 && all->one_way_count == 1 && all->link_count == 1);
    ck_assert(all->fences->area.low.col == 3 && all->fences->sides == MAZED_DOWN &&
              all->fences->blocks == MAZED_BLOCKS_IN);
    ck_assert(all->one_ways->area.high.col == 1 && all->one_ways->direction == MAZED_LEFT);
    ck_assert(all->links->to.col == 4 && all->links->one_way && all->links->has_cost &&
              all->links->cost == 7);
    maze_free(&cells);
    overlays_clear(&overlays);
    catalog_release(catalog, map);
    remove_copy(catalog, path);
}

SUITE("compatibility", the_overlays_of_schema_3_are_still_read,
      the_record_of_format_3_is_still_read_and_written,
      the_record_with_profiles_is_still_read_and_written,
      the_record_of_format_2_is_still_read_and_written, the_record_of_format_1_is_still_written,
      the_file_of_schema_1_is_still_read_and_written, the_live_map_of_schema_2_is_still_read)
