#include "support/worlds.h"

#include "base/array.h"
#include "support/grids.h"
#include "support/suite.h"

static const char SIDE_LETTERS[] = "DRUL"; /* in the order of MazedSide's bits */

MazedArea random_area(Random *random, const MazedGrid *grid) {
    MazedCell low = random_cell(random, grid);
    MazedCell high = low;
    if (random_chance(random, 45)) {
        high.row = random_between(random, low.row, mazed_grid_rows(grid) - 1);
    }
    if (random_chance(random, 45)) {
        high.col = random_between(random, low.col, mazed_grid_cols(grid) - 1);
    }
    return (MazedArea){low, high};
}

static int32_t how_many(Random *random, bool are_allowed) {
    return are_allowed && random_chance(random, 45) ? random_between(random, 1, 6) : 0;
}

static void add_links(Random *random, MazedGrid *grid, ReferenceWorld *world) {
    static const double COSTS[] = {0, 0.25, 1, 1, 2.5, 7, 5000};
    size_t first = world->link_count;
    bool may_be_one_way = random_chance(random, 60);
    for (int32_t left = how_many(random, true); left > 0; left--) {
        MazedLink *link = &world->links[world->link_count++];
        link->from = random_open_cell(random, grid);
        link->to = random_open_cell(random, grid);
        link->one_way = may_be_one_way && random_chance(random, 50);
        link->has_cost = random_chance(random, 60);
        link->cost = COSTS[random_next(random) % COUNT_OF(COSTS)];
    }
    REQUIRE(mazed_grid_link(grid, world->links + first, world->link_count - first) == MAZED_OK,
            "link");
}

void world_extend(Random *random, MazedGrid *grid, const MazedRules *rules, ReferenceWorld *world) {
    bool has_ledges = random_chance(random, 50);
    for (int32_t left = how_many(random, !world->hex && rules->agent_size == 1); left > 0; left--) {
        MazedArea area = random_area(random, grid);
        int32_t side = random_between(random, 0, 3);
        MazedBlocks blocks = (MazedBlocks)random_between(random, 0, has_ledges ? 2 : 0);
        world->fences[world->fence_count].area = area;
        world->fences[world->fence_count].side = SIDE_LETTERS[side];
        world->fences[world->fence_count++].blocks = blocks;
        REQUIRE(mazed_grid_fence(grid, area, 1U << side, blocks) == MAZED_OK, "fence");
    }
    for (int32_t left = how_many(random, !world->hex) / 2; left > 0; left--) {
        MazedArea area = random_area(random, grid);
        int32_t side = random_between(random, 0, 3);
        world->one_way[world->one_way_count].area = area;
        world->one_way[world->one_way_count++].direction = SIDE_LETTERS[side];
        REQUIRE(mazed_grid_one_way(grid, area, (MazedSide)(1 << side)) == MAZED_OK, "one way");
    }
    add_links(random, grid, world);
}

void world_random(Random *random, MazedGrid *grid, MazedRules *rules, ReferenceWorld *world) {
    *world = (ReferenceWorld){0};
    if (random_chance(random, 15)) {
        world->hex = (MazedHex)random_between(random, MAZED_HEX_ODD_R, MAZED_HEX_EVEN_Q);
        *rules = mazed_default_rules();
    } else if (rules->agent_size == 1 && random_chance(random, 35)) {
        world->wrap = (MazedWrap)random_between(random, MAZED_WRAP_HORIZONTAL, MAZED_WRAP_BOTH);
    }
    REQUIRE(mazed_grid_set_hex(grid, world->hex) == MAZED_OK, "hex");
    world_extend(random, grid, rules, world);
    REQUIRE(mazed_grid_set_wrap(grid, world->wrap) == MAZED_OK, "wrap");
}
