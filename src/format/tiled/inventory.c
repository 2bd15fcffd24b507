#include "format/tiled/inventory.h"

#include <stdio.h>

#include "base/memory.h"
#include "format/tiled/properties.h"
#include "format/tiled/tile_data.h"

/* In bytes. The lists share a problem's detail, and the layers get what the others leave. */
enum { SHORT_LIST_ROOM = 110, TILE_LIST_ROOM = 190 };

enum { COMMONEST_TILES = 6, COUNTED_IDS = 1 << 16 };

/* Items with commas between, as many as there is room for. */
typedef struct {
    size_t room;
    Hint words;
    size_t count;
    bool is_cut;
} Listing;

/* Writes what goes before an item of this size, and returns whether the item fits. */
static bool begin_item(Listing *listing, size_t size) {
    if (listing->is_cut) {
        return false;
    }
    listing->is_cut = strlen(listing->words.text) + size + sizeof ", , ...." > listing->room;
    hint_continue(&listing->words, "%s%s", listing->count++ ? ", " : "",
                  listing->is_cut ? "..." : "");
    return !listing->is_cut;
}

static void list_item(Listing *listing, const char *item) {
    if (begin_item(listing, strlen(item))) {
        hint_continue(&listing->words, "%s", item);
    }
}

/* The same for a name that goes in quotes, unless it is there already. */
static bool begin_name(Listing *listing, const char *name) {
    char quoted[sizeof(Excerpt) + 2];
    if (!*name || listing->is_cut) {
        return false;
    }
    snprintf(quoted, sizeof quoted, "\"%s\"", SHOWN(name));
    return !strstr(listing->words.text, quoted) && begin_item(listing, strlen(quoted));
}

static void advise(const Level *level, Listing *listing) {
    hint_continue(&listing->words, "%s.", listing->count ? "" : "none");
    problem_advise(level->problem, &listing->words);
}

void inventory_advise_on_layers(const Level *level) {
    Listing listing = {
        MESSAGE_TEXT_ROOM - 2 - strlen(level->problem->detail), {.text = "Layers: "}, 0, false};
    for (size_t i = 0; i < LEVEL_COUNT(level, layers, Layer); i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (layer->kind != LAYER_IMAGE && begin_name(&listing, layer->name)) {
            hint_continue(&listing.words, "\"{layer=%s}\"", SHOWN(layer->name));
        }
    }
    advise(level, &listing);
}

static void list_property_names(Level *level, Listing *listing, const Properties *properties) {
    for (size_t i = 0; i < MOST_PROPERTY_LISTS; i++) {
        const cJSON *item = properties->lists[i] ? properties->lists[i]->child : NULL;
        for (; item && !listing->is_cut && level_go_on(level, 16); item = item->next) {
            const char *name = property_of(level, item).name;
            if (begin_name(listing, name)) {
                hint_continue(&listing->words, "\"%s\"", SHOWN(name));
            }
        }
    }
}

static Listing list_properties(Level *level) {
    Listing listing = {.room = SHORT_LIST_ROOM, .words.text = "Properties: "};
    for (size_t i = 0; i < LEVEL_COUNT(level, tiles, Tile) && level_go_on(level, 4); i++) {
        Properties properties = properties_of_tile(level, LEVEL_ITEMS(level, tiles, Tile)[i]);
        list_property_names(level, &listing, &properties);
    }
    for (size_t i = 0; i < LEVEL_COUNT(level, objects, LevelObject) && level_go_on(level, 4); i++) {
        Properties properties =
            properties_of_object(level, &LEVEL_ITEMS(level, objects, LevelObject)[i]);
        list_property_names(level, &listing, &properties);
    }
    return listing;
}

/* Such as: 7 (120 times, class "Tree", solid=1). */
static void list_tile(Level *level, Listing *listing, uint32_t id, size_t count) {
    Listing facts = {.room = SHORT_LIST_ROOM};
    char text[MESSAGE_TEXT_ROOM + 16];
    snprintf(text, sizeof text, count == 1 ? "once" : "%zu times", count);
    list_item(&facts, text);
    Properties properties = properties_of_tile(level, level_tile(level, id));
    if (*properties.class_name) {
        snprintf(text, sizeof text, "class \"%s\"", SHOWN(properties.class_name));
        list_item(&facts, text);
    }
    const cJSON *item = properties.lists[0] ? properties.lists[0]->child : NULL;
    for (; item && !facts.is_cut; item = item->next) {
        Property property = property_of(level, item);
        snprintf(text, sizeof text, "%s=%s", SHOWN(property.name),
                 cell_value_text(property.value).text);
        list_item(&facts, text);
    }
    snprintf(text, sizeof text, "%u (%s)", id, facts.words.text);
    list_item(listing, text);
}

static bool count_tiles(Level *level, size_t counts[COUNTED_IDS]) {
    TileData data = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < LEVEL_COUNT(level, chunks, Chunk); i++) {
        ok = tile_data_decode(level, &LEVEL_ITEMS(level, chunks, Chunk)[i], &data);
        for (size_t index = 0; ok && index < tile_data_count(&data); index++) {
            uint32_t id = tile_data_at(&data, index) & TILE_ID_MASK;
            counts[id < COUNTED_IDS ? id : 0]++;
            ok = level_go_on(level, 1);
        }
    }
    tile_data_free(&data);
    counts[0] = 0;
    return ok;
}

static bool list_commonest_tiles(Level *level, Listing *listing) {
    size_t *counts = memory_zeroed(COUNTED_IDS, sizeof *counts);
    bool ok = counts ? count_tiles(level, counts) : problem_no_memory(level->problem);
    for (size_t listed = 0; ok && listed < COMMONEST_TILES; listed++) {
        uint32_t commonest = 0;
        for (uint32_t id = 1; id < COUNTED_IDS; id++) {
            commonest = counts[id] > counts[commonest] ? id : commonest;
        }
        if (commonest) {
            list_tile(level, listing, commonest, counts[commonest]);
            counts[commonest] = 0;
        }
    }
    memory_free(counts);
    return ok;
}

static void list_file(Listing *listing, const char *path) {
    if (path && begin_name(listing, path_file_name(path))) {
        hint_continue(&listing->words, "\"{file=%s}\"", SHOWN(path_file_name(path)));
    }
}

static Listing list_missing_files(const Level *level) {
    Listing listing = {.room = SHORT_LIST_ROOM, .words.text = "Missing: "};
    for (size_t i = 0; i < LEVEL_COUNT(level, tilesets, Tileset); i++) {
        const Tileset *tileset = &LEVEL_ITEMS(level, tilesets, Tileset)[i];
        list_file(&listing, tileset->node ? NULL : tileset->source);
    }
    for (size_t i = 0; i < LEVEL_COUNT(level, objects, LevelObject); i++) {
        list_file(&listing, LEVEL_ITEMS(level, objects, LevelObject)[i].missing_template);
    }
    if (level->has_sought_project && !level->project) {
        list_item(&listing, "the " PROJECT_ENDING " file with the defaults of its classes");
    }
    return listing;
}

bool inventory_ask_for_walls(Level *level) {
    Listing properties = list_properties(level);
    Listing missing = list_missing_files(level);
    Listing tiles = {.room = TILE_LIST_ROOM, .words.text = "Commonest tiles: "};
    if (!list_commonest_tiles(level, &tiles) || level->failed) {
        return false;
    }
    problem_set(level->problem, PROBLEM_MISSING_FIELD,
                "Nothing says which tiles are walls: give `wall_layers`, `wall_property`, `walls` "
                "or `open`.");
    problem_point_at(level->problem, "/wall_layers");
    if (missing.count > 0) {
        Hint advice = {0};
        hint_add(&advice, "level_contents", "%s",
                 file_finder_advice(&level->options->level.finder));
        advise(level, &missing);
        problem_advise(level->problem, &advice);
    }
    advise(level, &tiles);
    advise(level, &properties);
    inventory_advise_on_layers(level);
    return false;
}
