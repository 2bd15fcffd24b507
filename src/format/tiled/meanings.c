/* The names that begin with ge_ are those of Grid Engine, a library for Phaser games. As there, a
 * fence stays on its side when the tile is flipped. */
#include "format/tiled/meanings.h"

#include <math.h>

#include "base/array.h"
#include "format/profiles.h"
#include "format/tiled/properties.h"
#include "format/tiled/shapes.h"
#include "mazed/rules.h"
#include "mazed/world.h"

/* Each bars the way in from one side, or across the corner between two. */
static const struct {
    const char *name;
    uint8_t sides;
} ENTRY_FLAGS[] = {
    {"ge_collide_down", MAZED_DOWN},
    {"ge_collide_right", MAZED_RIGHT},
    {"ge_collide_up", MAZED_UP},
    {"ge_collide_left", MAZED_LEFT},
    {"ge_collide_up-left", MAZED_UP | MAZED_LEFT},
    {"ge_collide_up-right", MAZED_UP | MAZED_RIGHT},
    {"ge_collide_down-left", MAZED_DOWN | MAZED_LEFT},
    {"ge_collide_down-right", MAZED_DOWN | MAZED_RIGHT},
};

static Flag entry_flag(Level *level, const Properties *properties, size_t index, Owner owner) {
    return properties_flag(level, properties, (PropertyNames){&ENTRY_FLAGS[index].name, 1}, owner);
}

static Flag wall_flag(Level *level, const Properties *properties, Owner owner) {
    return properties_flag(level, properties, property_names(level, WALL_PROPERTIES), owner);
}

static bool means_wall(const Meanings *meanings, Flag flag) {
    return flag == FLAG_TRUE || (flag == FLAG_BLANK && !meanings->has_wall_value);
}

typedef struct {
    bool is_given;
    double cost;  /* the highest; 0 if none is valid */
    Property odd; /* one that is no cost, if any */
} TileCost;

static TileCost cost_of(Level *level, const Properties *properties) {
    PropertyNames names = property_names(level, COST_PROPERTIES);
    TileCost found = {0};
    for (size_t i = 0; i < names.count && level_go_on(level, 1); i++) {
        Property property = properties_find(level, properties, names.names[i]);
        if (!property.name) {
            continue;
        }
        double cost = property.value.number;
        cost = cost == 0 && strcmp(property.name, "ge_cost") == 0 ? 1 : cost;
        found.is_given = true;
        if (!property.value.text && cost >= MAZED_MIN_COST && cost <= MAZED_MAX_COST) {
            found.cost = fmax(found.cost, cost);
        } else {
            found.odd = property;
        }
    }
    return found;
}

static bool lists_class(Level *level, const Buffer *classes, const char *name) {
    const char *const *names = (const char *const *)classes->data;
    for (size_t i = 0; i < classes->size / sizeof *names && level_go_on(level, 1); i++) {
        if (strcmp(names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void note_override(Level *level, Buffer *classes, const Properties *properties) {
    const char *name = properties->class_name;
    if (*name && !level_project(level) && !lists_class(level, classes, name)) {
        level_append(level, classes, (const void *)&name, sizeof name);
    }
}

static bool check_class(Level *level, const Buffer *classes, const Properties *properties,
                        Owner owner, const char *property) {
    return !lists_class(level, classes, properties->class_name) ||
           level_refuse(
               level, PROBLEM_MISSING_FIELD,
               "The class \"%s\" seems to set the %s property, since one of its kind "
               "overrides it. So %s needs the class's defaults, which are in the project's "
               "file, NAME" PROJECT_ENDING ". %s",
               SHOWN(properties->class_name), property, owner_text(owner).text,
               file_finder_advice(&level->options->level.finder));
}

static Owner owner_of_tile(const Level *level, Tile tile) {
    return (Owner){"tile", "",
                   LEVEL_ITEMS(level, tilesets, Tileset)[tile.tileset].first_id + tile.local_id};
}

static void survey_tile(Meanings *meanings, Tile tile) {
    static const char *const COSTS_BY_DIRECTION[] = {"ge_cost_up", "ge_cost_down", "ge_cost_left",
                                                     "ge_cost_right"};
    Level *level = meanings->level;
    const LevelNames *lists = level->options->level.lists;
    Owner owner = owner_of_tile(level, tile);
    Properties properties = properties_of_tile(level, tile);
    Flag wall = wall_flag(level, &properties, owner);
    meanings->has_wall_property |= wall != FLAG_ABSENT;
    meanings->has_wall_value |= wall == FLAG_FALSE || wall == FLAG_TRUE;
    for (size_t i = 0; i < COUNT_OF(ENTRY_FLAGS) && !lists[WALL_PROPERTIES].is_given; i++) {
        meanings->has_wall_property |= entry_flag(level, &properties, i, owner) != FLAG_ABSENT;
    }
    TileCost cost = cost_of(level, &properties);
    meanings->has_cost_property |= cost.is_given;
    for (size_t i = 0; i < COUNT_OF(COSTS_BY_DIRECTION) && !lists[COST_PROPERTIES].is_given; i++) {
        meanings->has_cost_by_direction |=
            properties_find(level, &properties, COSTS_BY_DIRECTION[i]).name != NULL;
    }
    if (wall == FLAG_FALSE) {
        note_override(level, &meanings->walled_classes, &properties);
    }
    if (cost.cost == 1) {
        note_override(level, &meanings->costly_classes, &properties);
    }
}

/* An odd value is left for the object's own turn, which comes only if its layer counts. */
static void survey_object(Meanings *meanings, const LevelObject *object) {
    Level *level = meanings->level;
    Properties properties = properties_of_object(level, object);
    PropertyNames names = property_names(level, WALL_PROPERTIES);
    for (size_t i = 0; i < names.count && level_go_on(level, 1); i++) {
        Property wall = properties_find(level, &properties, names.names[i]);
        if (wall.name && !wall.value.text && wall.value.number == 0) {
            note_override(level, &meanings->walled_classes, &properties);
        }
    }
}

/* Of every tile, placed or not, since an edit may place it later. */
static void declare_tiles(Meanings *meanings, Legend *declared) {
    Level *level = meanings->level;
    for (size_t i = 0; i < LEVEL_COUNT(level, tiles, Tile) && level_go_on(level, 16); i++) {
        Tile tile = LEVEL_ITEMS(level, tiles, Tile)[i];
        Owner owner = owner_of_tile(level, tile);
        Properties properties = properties_of_tile(level, tile);
        double cost = cost_of(level, &properties).cost;
        CellValue value = cell_value_of_number((double)owner.id);
        if (means_wall(meanings, wall_flag(level, &properties, owner))) {
            legend_add_wall(declared, value);
        } else if (cost > 0) {
            legend_add_cost(declared, value, cost);
        }
    }
}

bool meanings_start(Meanings *meanings, Level *level) {
    *meanings = (Meanings){.level = level};
    for (size_t i = 0; i < LEVEL_COUNT(level, tiles, Tile) && level_go_on(level, 16); i++) {
        survey_tile(meanings, LEVEL_ITEMS(level, tiles, Tile)[i]);
    }
    for (size_t i = 0; i < LEVEL_COUNT(level, objects, LevelObject) && level_go_on(level, 16);
         i++) {
        survey_object(meanings, &LEVEL_ITEMS(level, objects, LevelObject)[i]);
    }
    if (level->options->profiles) {
        declare_tiles(meanings, &level->options->profiles->declared);
    }
    return !level->failed;
}

void meanings_free(Meanings *meanings) {
    buffer_free(&meanings->walled_classes);
    buffer_free(&meanings->costly_classes);
}

static void note_missing_tileset(Meanings *meanings, Tile tile) {
    const Tileset *tilesets = LEVEL_ITEMS(meanings->level, tilesets, Tileset);
    if (tile.tileset != NO_INDEX && !tilesets[tile.tileset].node) {
        meanings->missing_file = tilesets[tile.tileset].source;
        meanings->missing_kind = "tileset";
    }
}

/* A grid has no fence across a corner. But a diagonal move needs both ways round to be clear under
 * no_corner_cutting, and one under the other rules, so the fences beside the corner may do. */
static uint8_t fences_of(Meanings *meanings, const Properties *properties, Owner owner) {
    enum { CUTTING_RULES = 1 << MAZED_DIAGONAL_CORNER_CUTTING | 1 << MAZED_DIAGONAL_ALWAYS };
    uint8_t fences = 0;
    for (size_t i = 0; i < COUNT_OF(ENTRY_FLAGS); i++) {
        uint8_t sides = ENTRY_FLAGS[i].sides;
        if (entry_flag(meanings->level, properties, i, owner) != FLAG_TRUE) {
            continue;
        }
        if (__builtin_popcount(sides) == 1) {
            fences |= sides;
        } else if ((fences & sides) != sides) {
            meanings->unsound_diagonals |=
                CUTTING_RULES | (fences & sides ? 0 : 1 << MAZED_DIAGONAL_NO_CORNER_CUTTING);
        }
    }
    return fences;
}

static uint8_t flags_of_kind(CellKind kind) {
    switch (kind) {
    case CELL_WALL:
        return TILE_PRESENT | TILE_WALL;
    case CELL_SOURCE:
        return TILE_PRESENT | TILE_SOURCE;
    case CELL_DESTINATION:
        return TILE_PRESENT | TILE_DESTINATION;
    default:
        return TILE_PRESENT;
    }
}

bool meanings_learn_tile(Meanings *meanings, uint32_t id, TileMeaning *meaning) {
    Level *level = meanings->level;
    const Legend *legend = level->options->legend;
    CellValue value = cell_value_of_number(id);
    const Profiles *profiles = level->options->profiles;
    bool is_named = legend_names(legend, value) || legend->values_are_costs ||
                    (profiles && profiles_name(profiles, value));
    CellMeaning told = {CELL_OPEN, 1};
    if (profiles) { /* each decides for itself later, and only the ends are for all */
        CellKind end = legend_end_of(legend, value);
        told.kind = end == CELL_UNKNOWN ? CELL_OPEN : end;
    } else if (is_named || legend_sorts_all(legend)) {
        told = legend_meaning(legend, value);
    }
    meanings->met_unnamed |= !is_named;

    Tile tile = level_tile(level, id);
    Owner owner = {"tile", "", id};
    Properties properties = properties_of_tile(level, tile);
    Flag wall = wall_flag(level, &properties, owner);
    note_missing_tileset(meanings, tile);
    *meaning =
        (TileMeaning){id, flags_of_kind(told.kind), tile_has_shapes(level, tile), false, told.cost};
    meaning->flags |= means_wall(meanings, wall) ? TILE_WALL : 0;
    meaning->is_settled = is_named || meaning->flags & TILE_WALL;
    if (meaning->flags & TILE_WALL && !(meaning->flags & (TILE_SOURCE | TILE_DESTINATION))) {
        return level_go_on(level, 16);
    }
    meaning->flags |= fences_of(meanings, &properties, owner);
    if (wall == FLAG_ABSENT && !is_named) {
        check_class(level, &meanings->walled_classes, &properties, owner, "wall");
    }
    if (!legend->values_are_costs && !legend_prices(legend, value)) {
        TileCost cost = cost_of(level, &properties);
        meaning->cost = cost.cost > 0 ? cost.cost : told.cost;
        if (cost.odd.name) {
            property_refuse(level, cost.odd, owner, "a positive cost", "cost_property");
        } else if (!cost.is_given) {
            check_class(level, &meanings->costly_classes, &properties, owner, "cost");
        }
    }
    return level_go_on(level, 16);
}

bool object_is_wall(Meanings *meanings, const LevelObject *object) {
    Level *level = meanings->level;
    Owner owner = owner_of_object(level, object);
    Properties properties = properties_of_object(level, object);
    Flag wall = wall_flag(level, &properties, owner);
    note_missing_tileset(meanings, object->tile);
    if (object->missing_template) {
        meanings->missing_file = object->missing_template;
        meanings->missing_kind = "template";
    }
    if (wall == FLAG_ABSENT) {
        check_class(level, &meanings->walled_classes, &properties, owner, "wall");
    }
    meanings->has_wall_property |= means_wall(meanings, wall);
    return means_wall(meanings, wall);
}
