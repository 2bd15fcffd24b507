#include "mazed/generate.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "generate/kinds.h"
#include "grid/world.h"
#include "mazed/map.h"
#include "support/faults.h"
#include "support/random.h"
#include "support/suite.h"

static MazedPuzzle generated(MazedPuzzleDef def) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedPuzzle puzzle;
    REQUIRE(mazed_generate(&def, &context, &puzzle) == MAZED_OK, "%s of %d by %d",
            KIND_NAMES[def.kind], def.rows, def.cols);
    mazed_workspace_free(context.workspace);
    return puzzle;
}

/* A bit for each side by which an open cell can be left. */
static unsigned ways_out(const MazedGrid *grid, MazedCell cell) {
    unsigned ways = 0;
    for (Direction side = DOWN; side <= LEFT && grid_cell_is_open(grid, cell); side++) {
        bool is_way = grid_cell_is_open(grid, cell_step(cell, side)) &&
                      !grid_bars(grid, grid_node(grid, cell), side);
        ways |= (unsigned)is_way << side;
    }
    return ways;
}

typedef struct {
    int64_t open;
    int64_t passages;
    int64_t dead_ends;
    uint64_t hash;
} Tally;

static Tally tally_of(const MazedPuzzle *puzzle) {
    const MazedGrid *grid = puzzle->grid;
    Tally tally = {0};
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        unsigned ways = ways_out(grid, cell);
        tally.open += grid_cell_is_open(grid, cell);
        tally.passages += (ways >> DOWN & 1) + (ways >> RIGHT & 1);
        tally.dead_ends += __builtin_popcount(ways) == 1 && !cell_equal(cell, puzzle->source) &&
                           !cell_equal(cell, puzzle->destination);
        tally.hash =
            random_next(&(Random){tally.hash + ways + 16 * (uint64_t)mazed_grid_cost(grid, cell)});
    }
    return tally;
}

static int64_t cells_reached(const MazedPuzzle *puzzle) {
    MazedMap *map = mazed_map_new(puzzle->grid, mazed_default_rules(), (MazedCells){0});
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedFieldQuery query = {.origins = {&puzzle->source, 1}, .as_list = true};
    MazedField field = {0};
    REQUIRE(mazed_field(map, &query, &context, &field) == MAZED_OK, "field");
    int64_t count = (int64_t)field.reached_count;
    mazed_field_free(&field);
    mazed_workspace_free(context.workspace);
    mazed_map_free(map);
    return count;
}

static int64_t decisions_of(const MazedPuzzle *puzzle) {
    int64_t length = puzzle->solution.route.length;
    MazedCell *cells = calloc((size_t)length + 1, sizeof *cells);
    mazed_route_steps(&puzzle->solution.route, cells, NULL);
    int64_t decisions = 0;
    for (int64_t i = 0; i < length; i++) {
        decisions += __builtin_popcount(ways_out(puzzle->grid, cells[i])) - (i > 0) > 1;
    }
    free(cells);
    return decisions;
}

START_TEST(every_kind_is_connected_and_the_first_three_are_perfect) {
    for (uint64_t seed = 0; seed < 2400; seed++) {
        Random random = {seed};
        MazedKind kind = (MazedKind)(seed % KIND_COUNT);
        int32_t least = kind_is_perfect(kind) ? 1 : MAZED_MIN_MAP_SIDE;
        int32_t most = random_chance(&random, 85) ? 14 : 80;
        MazedPuzzleDef def = {kind, random_between(&random, least, most),
                              random_between(&random, least, most), .seed = seed};
        def.style = (MazedStyle)(kind_is_perfect(kind) && random_chance(&random, 50));
        MazedPuzzle puzzle = generated(def);
        Tally tally = tally_of(&puzzle);
        REQUIRE(puzzle.solution.outcome == MAZED_REACHED && cells_reached(&puzzle) == tally.open,
                "seed %d is not connected", (int)seed);
        int64_t rooms = (int64_t)def.rows * def.cols;
        REQUIRE(!kind_is_perfect(kind) || (tally.passages == tally.open - 1 &&
                                           tally.open == (def.style ? rooms : 2 * rooms - 1)),
                "seed %d is not perfect", (int)seed);
        REQUIRE(
            puzzle.grid->links || puzzle.grid->one_way ||
                (puzzle.dead_ends == tally.dead_ends && puzzle.decisions == decisions_of(&puzzle)),
            "seed %d has wrong measures", (int)seed);
        mazed_puzzle_free(&puzzle);
    }
}
END_TEST

/* People keep seeds, so these must hold on every machine and in every release. */
START_TEST(a_seed_always_gives_the_same_maze) {
    static const uint32_t HASHES[KIND_COUNT] = {0x2a260349, 0x1e08d1a8, 0x133b9462, 0x833eea60,
                                                0x652d1e88, 0x91ee9193, 0xdeef107d, 0x71e96493,
                                                0x0b974693, 0xfd1cad13, 0xe866a13c, 0x86ccae8b};
    for (MazedKind kind = MAZED_KIND_BACKTRACKER; kind <= MAZED_KIND_EMPTY; kind++) {
        MazedPuzzle puzzle = generated((MazedPuzzleDef){
            kind, 33, 70, .loops = kind_is_perfect(kind) ? 0.25 : 0, .seed = 20270102});
        ck_assert_uint_eq((uint32_t)tally_of(&puzzle).hash, HASHES[kind]);
        mazed_puzzle_free(&puzzle);
    }
}
END_TEST

START_TEST(loops_is_the_share_of_dead_ends_that_are_opened) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        MazedPuzzleDef def = {
            (MazedKind)(seed % 3), 2 + (int32_t)seed % 19, 17, (MazedStyle)(seed % 2), 0, seed};
        MazedPuzzle perfect = generated(def);
        def.loops = (double)(seed % 5) / 4;
        MazedPuzzle looped = generated(def);
        double wanted = (1 - def.loops) * (double)perfect.dead_ends;
        REQUIRE(fabs((double)looped.dead_ends - wanted) <= (def.loops == 1 ? 0 : 1.5),
                "seed %d: %d dead ends, not %g", (int)seed, (int)looped.dead_ends, wanted);
        mazed_puzzle_free(&perfect);
        mazed_puzzle_free(&looped);
    }
}
END_TEST

/* Chi-squared has 191 degrees of freedom, so a uniform choice passes 272 once in 10,000 tries. */
START_TEST(wilson_is_uniform_over_the_mazes_of_three_by_three_rooms) {
    enum { MAZES = 192, EACH = 200 };
    struct {
        uint64_t hash;
        int count;
    } seen[MAZES] = {{0}};
    for (uint64_t seed = 0; seed < (uint64_t)MAZES * EACH; seed++) {
        MazedPuzzle puzzle =
            generated((MazedPuzzleDef){MAZED_KIND_WILSON, 3, 3, MAZED_STYLE_FENCES, 0, seed});
        uint64_t hash = tally_of(&puzzle).hash;
        size_t i = 0;
        while (i < MAZES && seen[i].count > 0 && seen[i].hash != hash) {
            i++;
        }
        REQUIRE(i < MAZES, "there are too many mazes");
        seen[i].hash = hash;
        seen[i].count++;
        mazed_puzzle_free(&puzzle);
    }
    double chi_squared = 0;
    for (size_t i = 0; i < MAZES; i++) {
        chi_squared += pow(seen[i].count - EACH, 2) / EACH;
    }
    ck_assert_double_lt(chi_squared, 272);
}
END_TEST

START_TEST(each_allocation_may_fail_and_each_kind_stops) {
    MazedStop stop = {.abandoned = true};
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedPuzzle puzzle;
    for (MazedKind kind = MAZED_KIND_BACKTRACKER; kind <= MAZED_KIND_EMPTY; kind++) {
        MazedPuzzleDef def = {kind, 20, 20, .seed = 1};
        context.stop = NULL;
        for (long successes = 0, failed = true; failed; successes++) {
            mazed_workspace_trim(context.workspace);
            faults_fail_allocation(successes);
            MazedStatus status = mazed_generate(&def, &context, &puzzle);
            failed = faults_disarm();
            REQUIRE(status == MAZED_OK ? puzzle.solution.outcome == MAZED_REACHED
                                       : failed && status == MAZED_NO_MEMORY && !puzzle.grid,
                    "%s, allocation %ld", KIND_NAMES[kind], successes);
            mazed_puzzle_free(&puzzle);
        }
        context.stop = &stop;
        def.rows = def.cols = 3000;
        ck_assert_int_eq(mazed_generate(&def, &context, &puzzle), MAZED_ABANDONED);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

START_TEST(a_bad_definition_is_refused) {
    static const MazedPuzzleDef BAD[] = {
        {.rows = 0, .cols = 3},
        {.rows = INT32_MAX, .cols = INT32_MAX},
        {.rows = 3, .cols = 3, .loops = NAN},
        {.kind = MAZED_KIND_CAVES, .rows = 4, .cols = 9},
        {.kind = MAZED_KIND_CAVES, .rows = 9, .cols = 9, .loops = 0.5},
        {.kind = (MazedKind)KIND_COUNT, .rows = 9, .cols = 9},
    };
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedPuzzle puzzle;
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        ck_assert_int_eq(mazed_generate(&BAD[i], &context, &puzzle), MAZED_INVALID_ARGUMENT);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

SUITE("generate", every_kind_is_connected_and_the_first_three_are_perfect,
      a_seed_always_gives_the_same_maze, loops_is_the_share_of_dead_ends_that_are_opened,
      wilson_is_uniform_over_the_mazes_of_three_by_three_rooms,
      each_allocation_may_fail_and_each_kind_stops, a_bad_definition_is_refused)
