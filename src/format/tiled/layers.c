#include "format/tiled/layers.h"

#include "format/tiled/inventory.h"
#include "format/tiled/properties.h"

static bool assign_by_name(Level *level, const LevelNames *list, const char *name, LayerRole role,
                           uint8_t *roles) {
    bool is_found = false;
    bool is_image = false;
    for (size_t i = 0; i < LEVEL_COUNT(level, layers, Layer); i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (strcmp(layer->name, name) == 0) {
            *(layer->kind == LAYER_IMAGE ? &is_image : &is_found) = true;
            roles[i] = (uint8_t)role;
        }
    }
    if (!is_found) {
        level_refuse(level, PROBLEM_INVALID_FIELD, "`%s` names \"%s\", which %s.", list->field,
                     SHOWN(name), is_image ? "is an image" : "the map does not have");
        inventory_advise_on_layers(level);
        problem_point_at(level->problem, "/%s", list->field);
    }
    return level_go_on(level, LEVEL_COUNT(level, layers, Layer));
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

/* In Grid Engine a character meets the tile layers up to the one that names its character layer,
 * and starts on the lowest. Groups get no role, so that they pass none on. */
static void assign_by_default(Level *level, uint8_t *roles) {
    bool is_overhead = false;
    for (size_t i = 0; i < LEVEL_COUNT(level, layers, Layer); i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (layer->kind == LAYER_OBJECTS || (layer->kind == LAYER_TILES && !is_overhead)) {
            roles[i] = ROLE_FLOOR;
        }
        Properties properties = properties_of_node(level, layer->node);
        Property name = properties_find(level, &properties, "ge_charLayer");
        bool is_blank = name.value.text && name.value.size == 0;
        is_overhead |= layer->kind == LAYER_TILES && name.name && !is_blank;
    }
}

/* The wall property of a layer that counts, or of a group round it, makes it a wall layer. */
static void assign_by_property(Level *level, uint8_t *roles) {
    bool has_property[LEVEL_MOST_LAYERS];
    for (size_t i = 0; i < LEVEL_COUNT(level, layers, Layer); i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        Properties properties = properties_of_node(level, layer->node);
        has_property[i] =
            (layer->group != NO_INDEX && has_property[layer->group]) ||
            ((roles[i] == ROLE_FLOOR || layer->kind == LAYER_GROUP) &&
             properties_flag(level, &properties, property_names(level, WALL_PROPERTIES),
                             (Owner){"layer", layer->name, (uint32_t)i}) >= FLAG_BLANK);
        if (has_property[i] && roles[i] == ROLE_FLOOR) {
            roles[i] = ROLE_WALLS;
        }
    }
}

bool layers_assign_roles(Level *level, uint8_t roles[LEVEL_MOST_LAYERS]) {
    size_t count = LEVEL_COUNT(level, layers, Layer);
    memset(roles, ROLE_IGNORED, count);
    if (!level->options->level.lists[LAYERS].is_given) {
        assign_by_default(level, roles);
    }
    if (!assign_list(level, LAYERS, ROLE_FLOOR, roles) ||
        !assign_list(level, WALL_LAYERS, ROLE_WALLS, roles)) {
        return false;
    }
    bool has_content = false;
    for (size_t i = 0; i < count; i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (layer->group != NO_INDEX && roles[layer->group] > roles[i]) {
            roles[i] = roles[layer->group];
        }
        has_content |= (layer->kind == LAYER_TILES || layer->kind == LAYER_OBJECTS) &&
                       roles[i] != ROLE_IGNORED;
    }
    assign_by_property(level, roles);
    return level_go_on(level, count) &&
           (has_content || level_refuse(level, PROBLEM_EMPTY_MAZE,
                                        "No layer of tiles or objects in this Tiled map counts. "
                                        "Images are not read."));
}
