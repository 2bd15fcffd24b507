#include "format/level/layers.h"

#include <stdio.h>

/* What a problem's detail has room for beside its words, and how much of it a short list may take.
 */
enum { LISTS_ROOM = 540, SHORT_LIST_ROOM = 170 };

/* Distinct names in quotes, as many as there is room for. */
typedef struct {
    size_t room;
    char text[LISTS_ROOM];
    size_t size;
    bool is_cut;
} Listing;

static void list_name(Listing *listing, const char *name) {
    char quoted[sizeof(Excerpt) + 2];
    if (listing->is_cut) {
        return;
    }
    snprintf(quoted, sizeof quoted, "\"%s\"", excerpt_of(name, strlen(name)).text);
    if (!strstr(listing->text, quoted)) {
        size_t room = listing->room - listing->size;
        listing->is_cut = strlen(quoted) + sizeof ", , ..." > room;
        listing->size +=
            (size_t)snprintf(listing->text + listing->size, room, "%s%s", listing->size ? ", " : "",
                             listing->is_cut ? "..." : quoted);
    }
}

static const char *listed(const Listing *listing) {
    return listing->size ? listing->text : "none";
}

static Listing list_layers(const Level *level, size_t room) {
    Listing listing = {.room = room};
    for (size_t i = 0; i < LEVEL_COUNT(level, layers, Layer); i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (layer->kind != LAYER_OTHER) {
            list_name(&listing, level_text(level, layer->name));
        }
    }
    return listing;
}

static bool assign_by_name(Level *level, const LevelNames *list, const char *name, LayerRole role,
                           uint8_t *roles) {
    bool is_found = false;
    bool has_no_tiles = false;
    for (size_t i = 0; i < LEVEL_COUNT(level, layers, Layer); i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (strcmp(level_text(level, layer->name), name) == 0) {
            *(layer->kind == LAYER_OTHER ? &has_no_tiles : &is_found) = true;
            roles[i] = (uint8_t)role;
        }
    }
    if (!is_found) {
        Listing layers = list_layers(level, LISTS_ROOM);
        problem_set(level->problem, PROBLEM_INVALID_FIELD,
                    "`%s` names \"%s\", which %s. The tile layers and groups are: %s.", list->field,
                    excerpt_of(name, strlen(name)).text,
                    has_no_tiles ? "holds objects or an image, not tiles" : "the map does not have",
                    listed(&layers));
        problem_point_at(level->problem, "/%s", list->field);
    }
    return is_found && level_go_on(level, LEVEL_COUNT(level, layers, Layer));
}

static bool assign_list(Level *level, LevelList kind, LayerRole role, uint8_t *roles) {
    const LevelNames *list = &level->options->level.lists[kind];
    for (size_t i = 0; i < list->count; i++) {
        if (!assign_by_name(level, list, list->names[i], role, roles)) {
            return false;
        }
    }
    return true;
}

bool layers_assign_roles(Level *level, uint8_t roles[LEVEL_MOST_LAYERS]) {
    size_t count = LEVEL_COUNT(level, layers, Layer);
    memset(roles, level->options->level.lists[LAYERS].is_given ? ROLE_IGNORED : ROLE_FLOOR, count);
    if (!assign_list(level, LAYERS, ROLE_FLOOR, roles) ||
        !assign_list(level, WALL_LAYERS, ROLE_WALLS, roles)) {
        return false;
    }
    bool has_tiles = false;
    for (size_t i = 0; i < count; i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (layer->group != NO_GROUP && roles[layer->group] > roles[i]) {
            roles[i] = roles[layer->group];
        }
        has_tiles |= layer->kind == LAYER_TILES && roles[i] != ROLE_IGNORED;
    }
    return has_tiles || problem_fail(level->problem, PROBLEM_EMPTY_MAZE,
                                     "No tile layer of this Tiled map counts. Objects and images "
                                     "are not read.");
}

bool layers_refuse_unexplained(Level *level) {
    Listing properties = {.room = SHORT_LIST_ROOM};
    Listing missing = {.room = SHORT_LIST_ROOM};
    for (size_t i = 0; i < LEVEL_COUNT(level, properties, TileProperty); i++) {
        list_name(&properties,
                  level_text(level, LEVEL_ITEMS(level, properties, TileProperty)[i].name));
    }
    for (size_t i = 0; i < LEVEL_COUNT(level, tilesets, Tileset); i++) {
        const Tileset *tileset = &LEVEL_ITEMS(level, tilesets, Tileset)[i];
        if (!tileset->file && *level_text(level, tileset->source)) {
            list_name(&missing, path_file_name(level_text(level, tileset->source)));
        }
    }
    Listing layers = list_layers(level, LISTS_ROOM - properties.size - missing.size);
    problem_set(level->problem, PROBLEM_MISSING_FIELD,
                "Nothing says which tiles are walls: give `wall_layers`, `wall_property`, `walls` "
                "or `open`. Layers: %s. Tile properties: %s.%s%s%s%s",
                listed(&layers), listed(&properties), missing.size ? " Missing tileset: " : "",
                missing.text, missing.size ? ". " : "",
                missing.size ? file_finder_advice(&level->options->level.finder) : "");
    problem_point_at(level->problem, "/wall_layers");
    return false;
}
