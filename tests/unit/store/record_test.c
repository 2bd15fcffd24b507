#include "store/record.h"

#include "base/array.h"
#include "base/memory.h"
#include "grid/links.h"
#include "grid/moves.h"
#include "support/grids.h"
#include "support/stores.h"
#include "support/worlds.h"

static Problem problem;

static MapId id_of(Maze maze, MazedRules rules) {
    Buffer record = {0};
    MapId id;
    ck_assert_int_eq(record_write(&maze, rules, NULL, &record), MAZED_OK);
    ck_assert_int_eq(record_id(&record, NULL, &id), MAZED_OK);
    buffer_free(&record);
    maze_free(&maze);
    return id;
}

static bool same_block(const void *block, const void *other) {
    return memory_size(block) == memory_size(other) &&
           (!block || memcmp(block, other, memory_size(block)) == 0);
}

static void require_same_world(const Maze *maze, const Maze *copy) {
    const MazedGrid *grid = maze->grid;
    REQUIRE(same_block(grid->barred, copy->grid->barred) &&
                same_block(grid->one_way, copy->grid->one_way) &&
                grid->has_fences == copy->grid->has_fences && grid->wrap == copy->grid->wrap &&
                grid->hex == copy->grid->hex &&
                grid_link_count(grid) == grid_link_count(copy->grid),
            "the world differs");
    for (size_t i = 0; i < grid_link_count(grid); i++) {
        MazedLink link = grid->links->links[i];
        MazedLink other = copy->grid->links->links[i];
        REQUIRE(cell_equal(link.from, other.from) && cell_equal(link.to, other.to) &&
                    link.one_way == other.one_way && link.has_cost == other.has_cost &&
                    (!link.has_cost || link.cost == other.cost),
                "link %zu differs", i);
    }
    MazedClearance clearance = copy->grid->clearance;
    REQUIRE(maze->frame.resolution == copy->frame.resolution && maze->frame.x == copy->frame.x &&
                maze->frame.y == copy->frame.y && grid->clearance.radius == clearance.radius &&
                grid->clearance.distance == clearance.distance &&
                grid->clearance.cost == clearance.cost,
            "the frame or the clearance differs");
}

/* Returns the size of the record. */
static size_t round_trip(Maze maze, MazedRules rules) {
    Buffer record = {0};
    StoredMap copy = {0};
    REQUIRE(record_write(&maze, rules, NULL, &record) == MAZED_OK &&
                record_read(&record, NULL, &copy, &problem),
            "%s", problem.detail);
    require_same_maze(&maze, &copy.maze);
    require_same_world(&maze, &copy.maze);
    REQUIRE(rules_equal(&copy.rules, &rules), "the rules differ");
    size_t size = record.size;
    buffer_free(&record);
    maze_free(&maze);
    maze_free(&copy.maze);
    return size;
}

static Maze random_maze(Random *random, int32_t max_side) {
    Maze maze = {.grid = grid_random(random, max_side, random_chance(random, 50)),
                 .has_source = random_chance(random, 50)};
    if (maze.has_source) {
        maze.source = random_cell(random, maze.grid);
    }
    for (int left = random_between(random, 0, 3); left > 0; left--) {
        cell_list_push(&maze.destinations, random_cell(random, maze.grid));
    }
    if (random_chance(random, 50)) {
        MazedRules rules = mazed_default_rules();
        world_random(random, maze.grid, &rules, &(ReferenceWorld){0});
        maze.frame = random_chance(random, 50)
                         ? (Frame){0.05, -3, 4.5, random_chance(random, 50), {0, 0}}
                         : maze.frame;
        maze.frame.offset.col = random_chance(random, 30) ? -7 : 0;
        mazed_grid_set_clearance(maze.grid, (MazedClearance){random_between(random, 0, 1),
                                                             random_between(random, 0, 2), 3});
    }
    return maze;
}

START_TEST(random_maps_come_back_the_same) {
    Random random = {5};
    for (int i = 0; i < 400; i++) {
        MazedRules rules = random_rules(&random);
        rules.agent_size = random_between(&random, 1, 3);
        round_trip(random_maze(&random, 140), rules);
    }
    round_trip(maze_drawn("#"), mazed_default_rules());
}

START_TEST(costs_take_no_more_room_than_they_need) {
    enum { CELLS = 800, FIXED = 44 + CELLS / 8 };
    static const int DISTINCT_AND_SIZE[][2] = {
        {1, FIXED + 8}, {2, FIXED + 16 + CELLS}, {256, FIXED + 2048 + CELLS}, {257, FIXED + 6400}};
    for (size_t i = 0; i < COUNT_OF(DISTINCT_AND_SIZE); i++) {
        Maze maze = {.grid = mazed_grid_new(CELLS, 1)};
        for (int32_t row = 0; row < CELLS; row++) {
            mazed_grid_open(maze.grid, (MazedCell){row, 0}, 0.5 + row % DISTINCT_AND_SIZE[i][0]);
        }
        ck_assert_uint_eq(round_trip(maze, mazed_default_rules()), DISTINCT_AND_SIZE[i][1]);
    }
}

START_TEST(the_id_ignores_what_cannot_matter) {
    MazedRules rules = mazed_default_rules();
    MapId plain = id_of(maze_drawn("2#/22"), rules);
    Maze edited = maze_drawn("27/22"); /* it keeps an array of costs, with one on a wall */
    edited.grid->open[0] &= ~(UINT64_C(1) << grid_node(edited.grid, (MazedCell){0, 1}));
    edited.source = (MazedCell){1, 1};
    rules.diagonal_cost = 1.25;
    MapId other = id_of(edited, rules);
    ck_assert_str_eq(other.text, plain.text);
}

START_TEST(the_id_covers_all_that_matters) {
    MazedRules plain = mazed_default_rules();
    Maze with_source = maze_drawn("../..");
    with_source.has_source = true;
    Maze with_destination = maze_drawn("../..");
    cell_list_push(&with_destination.destinations, (MazedCell){0, 0});
    MapId ids[] = {
        id_of(maze_drawn("../.."), plain),
        id_of(maze_drawn("...."), plain),
        id_of(maze_drawn("../.#"), plain),
        id_of(maze_drawn("22/22"), plain),
        id_of(maze_drawn("12/22"), plain),
        id_of(maze_drawn("21/11"), plain),
        id_of(with_source, plain),
        id_of(with_destination, plain),
        id_of(maze_drawn("../.."), (MazedRules){MAZED_DIAGONAL_NEVER, 1, 2}),
        id_of(maze_drawn("../.."), (MazedRules){MAZED_DIAGONAL_ALWAYS, 1, 1}),
        id_of(maze_drawn("../.."), (MazedRules){MAZED_DIAGONAL_ALWAYS, 2, 1}),
        id_of(maze_drawn("../.."), (MazedRules){MAZED_DIAGONAL_CORNER_CUTTING, 2, 1}),
    };
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        for (size_t j = 0; j < i; j++) {
            ck_assert_msg(strcmp(ids[i].text, ids[j].text) != 0, "maps %zu and %zu", i, j);
        }
    }
}

static bool reads(const Buffer *record) {
    StoredMap map = {0};
    bool read = record_read(record, NULL, &map, &problem);
    REQUIRE(read || problem.code == PROBLEM_MAP_UNREADABLE, "%s", problem.detail);
    maze_free(&map.maze);
    return read;
}

/* The hash catches all damage. The reader must be safe without it too. */
START_TEST(damage_is_never_misread) {
    Random random = {9};
    for (int i = 0; i < 12; i++) {
        Maze maze = random_maze(&random, 9);
        Buffer record = {0};
        MapId id;
        record_write(&maze, random_rules(&random), NULL, &record);
        record_id(&record, NULL, &id);
        ck_assert(record_verify(&record, &id, NULL, &problem));
        uint8_t *bytes = (uint8_t *)record.data;
        for (size_t bit = 0; bit < 8 * record.size; bit++) {
            bytes[bit / 8] ^= 1 << bit % 8;
            REQUIRE(!record_verify(&record, &id, NULL, &problem), "bit %zu went unnoticed", bit);
            reads(&record);
            bytes[bit / 8] ^= 1 << bit % 8;
        }
        while (record.size-- > 0) {
            REQUIRE(!reads(&record), "%zu bytes were taken for a whole record", record.size);
        }
        buffer_free(&record);
        maze_free(&maze);
    }
}

START_TEST(only_lower_case_hexadecimal_of_the_right_length_is_an_id) {
    char text[MAP_ID_LENGTH + 2] = {0};
    MapId id;
    memset(text, 'a', MAP_ID_LENGTH + 1);
    ck_assert(!map_id_parse(text, &id) && !map_id_parse(text + 2, &id) && !map_id_parse("", &id));
    ck_assert(map_id_parse(text + 1, &id) && strcmp(id.text, text + 1) == 0);
    text[9] = 'A';
    ck_assert(!map_id_parse(text + 1, &id));
}

SUITE("record", random_maps_come_back_the_same, costs_take_no_more_room_than_they_need,
      the_id_ignores_what_cannot_matter, the_id_covers_all_that_matters, damage_is_never_misread,
      only_lower_case_hexadecimal_of_the_right_length_is_an_id)
