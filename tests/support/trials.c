#include "support/trials.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "grid/grid.h"
#include "support/grids.h"
#include "support/suite.h"

static MazedRules rules_for_any_unit(Random *random) {
    MazedRules rules = random_rules(random);
    rules.diagonal = random_chance(random, 25) ? MAZED_DIAGONAL_NEVER : rules.diagonal;
    rules.agent_size = random_chance(random, 15) ? random_between(random, 2, 3) : 1;
    return rules;
}

MazedMap *variant_of(const MazedMap *base, MazedRules rules, MazedCells blocked) {
    MazedMap *map;
    mazed_map_create(&(MazedMapDef){.base = base, .rules = rules, .blocked = blocked}, &map, NULL);
    return map;
}

void trial_open_on(Trial *trial, MazedGrid *grid, MazedRules rules) {
    *trial = (Trial){.grid = grid,
                     .map = mazed_map_new(grid, rules, (MazedCells){0}),
                     .reference = {.grid = grid, .rules = rules},
                     .context = {.workspace = mazed_workspace_new()}};
    REQUIRE(trial->map && trial->context.workspace, "no memory for a trial");
}

void trial_open(Trial *trial, uint64_t seed, int32_t max_side) {
    Random random = {seed};
    MazedGrid *grid = grid_random(&random, max_side, random_chance(&random, 45));
    trial_open_on(trial, grid, rules_for_any_unit(&random));
    if (random_chance(&random, 55)) {
        REQUIRE(mazed_map_prepare(trial->map, SIZE_MAX, &trial->context) == MAZED_OK, "prepare");
    }
    if (random_chance(&random, 55)) {
        Reference *reference = &trial->reference;
        for (size_t i = 0; i < COUNT_OF(trial->blocked); i++) {
            trial->blocked[i] = random_open_cell(&random, grid);
        }
        reference->blocked = (MazedCells){trial->blocked, (size_t)random_between(&random, 0, 3)};
        reference->rules =
            random_chance(&random, 35) ? rules_for_any_unit(&random) : reference->rules;
        trial->base = trial->map;
        trial->map = variant_of(trial->base, reference->rules, reference->blocked);
    }
    trial->random = random;
}

static void change_world(Trial *trial, Random *random) {
    Reference *reference = &trial->reference;
    trial->base = trial->map;
    trial->base_grid = trial->grid;
    reference->grid = trial->grid = mazed_grid_overlay(trial->base_grid);
    MazedEdit edits[3];
    bool only_closes = random_chance(random, 40);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        edits[i].area = random_area(random, trial->grid);
        edits[i].area.high = random_chance(random, 70) ? edits[i].area.low : edits[i].area.high;
        edits[i].cost = only_closes ? 0 : random_between(random, 0, 4) / 2.0;
        trial->blocked[i] = random_open_cell(random, trial->grid);
    }
    REQUIRE(mazed_grid_edit(trial->grid, edits, (size_t)random_between(random, 0, 3)) == MAZED_OK,
            "edit");
    if (random_chance(random, 25)) {
        world_extend(random, trial->grid, &reference->rules, &trial->world);
    }
    if (!trial->world.hex && random_chance(random, 20)) {
        reference->rules.diagonal = random_rules(random).diagonal;
    }
    reference->blocked = (MazedCells){trial->blocked, (size_t)random_between(random, 0, 2)};
    MazedMapDef def = {trial->grid, trial->base, reference->rules, .blocked = reference->blocked};
    REQUIRE(mazed_map_create(&def, &trial->map, NULL) == MAZED_OK, "no variant");
}

void trial_open_world(Trial *trial, uint64_t seed, int32_t max_side) {
    Random random = {seed};
    MazedGrid *grid = grid_random(&random, max_side, random_chance(&random, 40));
    MazedRules rules = rules_for_any_unit(&random);
    ReferenceWorld world;
    world_random(&random, grid, &rules, &world);
    trial_open_on(trial, grid, rules);
    trial->world = world;
    trial->reference.world = &trial->world;
    if (random_chance(&random, 60)) {
        REQUIRE(mazed_map_prepare(trial->map, SIZE_MAX, &trial->context) == MAZED_OK, "prepare");
    }
    if (random_chance(&random, 50)) {
        change_world(trial, &random);
    }
    trial->random = random;
}

void trial_close(Trial *trial) {
    mazed_map_free(trial->map);
    mazed_map_free(trial->base);
    mazed_grid_free(trial->grid);
    mazed_grid_free(trial->base_grid);
    mazed_workspace_free(trial->context.workspace);
}

static MazedCell likely_cell(Trial *trial) {
    MazedCell cell = random_cell(&trial->random, trial->grid);
    int tries = random_chance(&trial->random, 93) ? 30 : 0;
    while (tries-- > 0 && !reference_can_stand(&trial->reference, cell)) {
        cell = random_cell(&trial->random, trial->grid);
    }
    return cell;
}

MazedCells trial_cells(Trial *trial, MazedCell *cells, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        bool repeats = i > 0 && random_chance(&trial->random, 8);
        cells[i] = repeats ? cells[random_between(&trial->random, 0, i - 1)] : likely_cell(trial);
    }
    return (MazedCells){cells, (size_t)count};
}

MazedQuery trial_query(Trial *trial, int32_t most_stops) {
    Random *random = &trial->random;
    int32_t stops = random_chance(random, 50) ? random_between(random, 0, most_stops) : 0;
    int32_t ends = random_chance(random, 50) ? random_between(random, 0, 6) : 1;
    MazedQuery query = {.source = likely_cell(trial)};
    query.via = trial_cells(trial, trial->stops, stops);
    query.destinations = trial_cells(trial, trial->ends, ends);
    query.optimize_order = random_chance(random, 40);
    query.closest = random_chance(random, 40);
    query.fewest_turns = random_chance(random, 25);
    query.want_path = random_chance(random, 80);
    query.want_smooth = random_chance(random, 20);
    return query;
}

MazedQuery trial_world_query(Trial *trial, int32_t most_stops) {
    Random *random = &trial->random;
    MazedQuery query = trial_query(trial, most_stops);
    query.want_smooth &= !trial->world.hex;
    query.has_max_cost = random_chance(random, 25);
    query.max_cost = random_between(random, 0, 24) / 2.0;
    if (random_chance(random, 40)) {
        query.heading = "UDLRQEZC"[random_between(random, 0, 7)];
    }
    if (!trial->world.hex && random_chance(random, 30)) {
        query.turn_cost = random_between(random, 1, 12) / 4.0;
        query.fewest_turns = query.optimize_order = false;
    }
    trial->reference.turn_cost = query.turn_cost;
    trial->reference.heading = query.heading;
    return query;
}

void trial_solve(Trial *trial, const MazedQuery *query, MazedResult *result) {
    MazedStatus status = mazed_solve(trial->map, query, &trial->context, result);
    REQUIRE(status == MAZED_OK, "mazed_solve gave status %d", status);
}

static void swap(uint32_t *a, uint32_t *b) {
    uint32_t first = *a;
    *a = *b;
    *b = first;
}

bool next_order(uint32_t *order, size_t count) {
    size_t tail = count ? count - 1 : 0;
    while (tail > 0 && order[tail - 1] > order[tail]) {
        tail--;
    }
    if (tail == 0) {
        return false;
    }
    size_t larger = count - 1;
    while (order[larger] < order[tail - 1]) {
        larger--;
    }
    swap(&order[tail - 1], &order[larger]);
    for (size_t last = count - 1; tail < last; tail++, last--) {
        swap(&order[tail], &order[last]);
    }
    return true;
}

double trial_squared_distance(const Trial *trial, MazedCell from, MazedCell to) {
    MazedHex hex = trial->world.hex;
    double down = abs(reference_half_cells(hex, to).row - reference_half_cells(hex, from).row);
    double right = abs(reference_half_cells(hex, to).col - reference_half_cells(hex, from).col);
    down =
        trial->world.wrap & MAZED_WRAP_VERTICAL ? fmin(down, 2 * trial->grid->rows - down) : down;
    right = trial->world.wrap & MAZED_WRAP_HORIZONTAL ? fmin(right, 2 * trial->grid->cols - right)
                                                      : right;
    return down * down * (hex == MAZED_HEX_ODD_R || hex == MAZED_HEX_EVEN_R ? 0.75 : 1) +
           right * right * (hex == MAZED_HEX_ODD_Q || hex == MAZED_HEX_EVEN_Q ? 0.75 : 1);
}
