/* The names that begin with ge_ are those of Grid Engine, a library for Phaser games. As there, a
 * fence stays on its side when the tile is flipped. */
#include "format/level/tile_meanings.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "mazed/world.h"

/* One property that matters. */
typedef struct {
    uint32_t id;
    uint8_t flags;
    bool is_blank_wall;
    const TileProperty *cost;
} TileFact;

static bool is_among(const char *name, const char *const *names, size_t count) {
    while (count > 0 && strcmp(name, names[count - 1]) != 0) {
        count--;
    }
    return count > 0;
}

static bool is_listed(const char *name, const LevelNames *list, const char *usual, const char *ge) {
    return list->is_given ? is_among(name, list->names, list->count)
                          : is_among(name, (const char *[]){usual, ge}, 2);
}

static uint8_t fence_named(const char *name) {
    static const char *const NAMES[] = {[MAZED_DOWN] = "ge_collide_down",
                                        [MAZED_RIGHT] = "ge_collide_right",
                                        [MAZED_UP] = "ge_collide_up",
                                        [MAZED_LEFT] = "ge_collide_left"};
    for (size_t side = 1; side < COUNT_OF(NAMES); side *= 2) {
        if (strcmp(name, NAMES[side]) == 0) {
            return (uint8_t)side;
        }
    }
    return 0;
}

static CellValue value_of(const Level *level, const TileProperty *property) {
    const char *text = level_text(level, property->value);
    return cell_value_of_text(text, strlen(text));
}

static bool refuse_property(Level *level, uint32_t id, const TileProperty *property,
                            const char *expected, LevelList list) {
    return problem_fail(level->problem, PROBLEM_BAD_CELL,
                        "The property \"%s\" of tile %u is \"%s\", and must be %s. If it means "
                        "something else, name another in `%s`.",
                        level_excerpt(level, property->name).text, id,
                        level_excerpt(level, property->value).text, expected,
                        list == WALL_PROPERTIES ? "wall_property" : "cost_property");
}

/* The tileset with the highest first id up to this one, or NULL. */
static const Tileset *tileset_of(const Level *level, uint32_t id) {
    const Tileset *best = NULL;
    for (size_t i = 0; i < LEVEL_COUNT(level, tilesets, Tileset); i++) {
        const Tileset *tileset = &LEVEL_ITEMS(level, tilesets, Tileset)[i];
        if (tileset->first_id <= id && (!best || tileset->first_id > best->first_id)) {
            best = tileset;
        }
    }
    return best;
}

static bool add_fact(TileMeanings *meanings, const TileProperty *property) {
    Level *level = meanings->level;
    const LevelNames *lists = level->options->level.lists;
    const Tileset *tileset = &LEVEL_ITEMS(level, tilesets, Tileset)[property->tileset];
    const char *name = level_text(level, property->name);
    TileFact fact = {.id = tileset->first_id + property->local_id, .flags = fence_named(name)};
    if (is_listed(name, &lists[WALL_PROPERTIES], "collides", "ge_collide")) {
        fact.flags = TILE_WALL;
    }
    if (is_listed(name, &lists[COST_PROPERTIES], "cost", "ge_cost")) {
        fact.cost = property;
    }
    meanings->has_cost_by_direction |=
        !lists[COST_PROPERTIES].is_given && strncmp(name, "ge_cost_", strlen("ge_cost_")) == 0;
    /* A tileset that has grown since the map was saved has tiles whose ids are the next one's. */
    if ((!fact.flags && !fact.cost) || tileset_of(level, fact.id) != tileset) {
        return true;
    }
    CellValue value = value_of(level, property);
    if (fact.flags && value.text && value.size > 0) {
        return refuse_property(level, fact.id, property, "true or false", WALL_PROPERTIES);
    }
    meanings->has_wall_property |=
        fact.flags == TILE_WALL || (fact.flags && !lists[WALL_PROPERTIES].is_given);
    meanings->has_wall_value |= fact.flags == TILE_WALL && !value.text;
    meanings->has_cost_property |= fact.cost != NULL;
    fact.is_blank_wall = fact.flags == TILE_WALL && value.text;
    fact.flags = !value.text && value.number != 0 ? fact.flags : 0;
    buffer_append(&meanings->facts, &fact, sizeof fact);
    return !meanings->facts.failed || problem_no_memory(level->problem);
}

static int compare_facts(const void *left, const void *right) {
    const TileFact *a = left;
    const TileFact *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

bool tile_meanings_start(TileMeanings *meanings, Level *level) {
    *meanings = (TileMeanings){.level = level};
    const LevelNames *lists = level->options->level.lists;
    size_t work = 16 + LEVEL_COUNT(level, tilesets, Tileset) + lists[WALL_PROPERTIES].count +
                  lists[COST_PROPERTIES].count;
    for (size_t i = 0; i < LEVEL_COUNT(level, properties, TileProperty); i++) {
        if (!add_fact(meanings, &LEVEL_ITEMS(level, properties, TileProperty)[i]) ||
            !level_go_on(level, work)) {
            return false;
        }
    }
    if (meanings->facts.size > 0) {
        qsort(meanings->facts.data, meanings->facts.size / sizeof(TileFact), sizeof(TileFact),
              compare_facts);
    }
    return true;
}

void tile_meanings_free(TileMeanings *meanings) {
    buffer_free(&meanings->facts);
}

/* Leaves the cost 0 if no property gives one. */
static bool apply_facts(TileMeanings *meanings, bool wants_cost, TileMeaning *meaning) {
    const TileFact *facts = (const TileFact *)meanings->facts.data;
    size_t count = meanings->facts.size / sizeof *facts;
    const TileFact *fact =
        count ? bsearch(&(TileFact){.id = meaning->id}, facts, count, sizeof *facts, compare_facts)
              : NULL;
    const TileProperty *odd_cost = NULL;
    while (fact && fact > facts && fact[-1].id == meaning->id) {
        fact--;
    }
    for (; fact && fact < facts + count && fact->id == meaning->id; fact++) {
        meaning->flags |=
            fact->is_blank_wall && !meanings->has_wall_value ? TILE_WALL : fact->flags;
        if (fact->cost && wants_cost) {
            CellValue cost = value_of(meanings->level, fact->cost);
            bool is_cost =
                !cost.text && cost.number >= MAZED_MIN_COST && cost.number <= MAZED_MAX_COST;
            odd_cost = is_cost ? odd_cost : fact->cost;
            meaning->cost = is_cost ? fmax(meaning->cost, cost.number) : meaning->cost;
        }
        if (!level_go_on(meanings->level, 16)) {
            return false;
        }
    }
    return !odd_cost || meaning->flags & TILE_WALL ||
           refuse_property(meanings->level, meaning->id, odd_cost, "a positive cost",
                           COST_PROPERTIES);
}

bool tile_meanings_learn(TileMeanings *meanings, uint32_t id, TileMeaning *meaning) {
    Level *level = meanings->level;
    const Legend *legend = level->options->legend;
    CellValue value = cell_value_of_number(id);
    bool is_named = legend_names(legend, value) || legend->values_are_costs;
    CellMeaning told = {CELL_OPEN, 1};
    if (is_named || legend_sorts_all(legend)) {
        told = legend_meaning(legend, value);
    }
    bool is_priced = legend->values_are_costs || legend_prices(legend, value);
    *meaning = (TileMeaning){.id = id, .flags = TILE_PRESENT};
    meaning->flags |= told.kind == CELL_WALL          ? TILE_WALL
                      : told.kind == CELL_SOURCE      ? TILE_SOURCE
                      : told.kind == CELL_DESTINATION ? TILE_DESTINATION
                                                      : 0;
    meanings->met_unnamed |= !is_named;
    const Tileset *tileset = tileset_of(level, id);
    if (tileset && !tileset->file && *level_text(level, tileset->source)) {
        meanings->met_missing = tileset;
    }
    bool ok = apply_facts(meanings, !is_priced, meaning);
    meaning->cost = meaning->cost > 0 ? meaning->cost : told.cost;
    return ok && level_go_on(level, 16 + LEVEL_COUNT(level, tilesets, Tileset));
}
