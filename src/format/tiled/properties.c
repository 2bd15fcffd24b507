#include "format/tiled/properties.h"

#include <math.h>
#include <stdio.h>

/* Tiled has called it `type`, then `class` in 1.9, and `type` again since. */
static const char *class_of(Level *level, const cJSON *node) {
    const char *name = level_text(level, node, "class");
    return *name ? name : level_text(level, node, "type");
}

/* A list of types that Tiled has exported serves as a project too. */
static const cJSON *class_defaults(Level *level, const char *name) {
    const cJSON *project = *name ? level_project(level) : NULL;
    const cJSON *type = project && cJSON_IsArray(project)
                            ? project->child
                            : level_first_in(level, project, "propertyTypes");
    for (; type && level_go_on(level, 1); type = type->next) {
        if (level_text_is(level, type, "name", name)) {
            const cJSON *members = level_member(level, type, "members");
            return members ? members : level_member(level, type, "properties");
        }
    }
    return NULL;
}

static Properties with_class(Level *level, Properties properties, const char *class_name) {
    properties.class_name = class_name;
    properties.lists[MOST_PROPERTY_LISTS - 1] = class_defaults(level, class_name);
    return properties;
}

/* A layer's `type` is its kind, so only `class` is read there. */
Properties properties_of_node(Level *level, const cJSON *node) {
    const char *name = class_of(level, node);
    bool is_kind = !strcmp(name, "tilelayer") || !strcmp(name, "objectgroup") ||
                   !strcmp(name, "group") || !strcmp(name, "imagelayer");
    return with_class(level, (Properties){.lists = {level_member(level, node, "properties")}},
                      is_kind ? "" : name);
}

Properties properties_of_tile(Level *level, Tile tile) {
    return with_class(level, (Properties){.lists = {tile.properties}}, class_of(level, tile.node));
}

Properties properties_of_object(Level *level, const LevelObject *object) {
    const char *name = class_of(level, object->node);
    name = *name ? name : class_of(level, object->base);
    name = *name ? name : class_of(level, object->tile.node);
    Properties own = {.lists = {level_member(level, object->node, "properties"),
                                level_member(level, object->base, "properties"),
                                object->tile.properties}};
    return with_class(level, own, name);
}

/* Before Tiled 1.2, JSON had an object by name in place of a list. */
static bool is_named_member(const cJSON *item) {
    return item->string && *item->string;
}

static const char *name_of(Level *level, const cJSON *item) {
    return is_named_member(item) ? item->string : level_text(level, item, "name");
}

Property property_of(Level *level, const cJSON *item) {
    const cJSON *value = is_named_member(item) ? item : level_member(level, item, "value");
    const char *text = cJSON_IsString(value) ? value->valuestring : "";
    if (cJSON_IsObject(value) || cJSON_IsArray(value) ||
        level_text_is(level, item, "type", "class") || level_text_is(level, item, "type", "list")) {
        text = "{...}";
    } else if (cJSON_IsBool(value) || cJSON_IsNumber(value)) {
        double number = cJSON_IsBool(value) ? cJSON_IsTrue(value) : value->valuedouble;
        return (Property){name_of(level, item), cell_value_of_number(number)};
    }
    size_t size = strlen(text);
    level->meter.work += size / 16;
    return (Property){name_of(level, item), cell_value_of_text(text, size)};
}

Property properties_find(Level *level, const Properties *properties, const char *name) {
    for (size_t i = 0; i < MOST_PROPERTY_LISTS; i++) {
        const cJSON *item = properties->lists[i] ? properties->lists[i]->child : NULL;
        for (; item && level_go_on(level, 1); item = item->next) {
            if (strcmp(name_of(level, item), name) == 0) {
                return property_of(level, item);
            }
        }
    }
    return (Property){0};
}

/* The names that begin with ge_ are those of Grid Engine, a library for Phaser games. */
PropertyNames property_names(const Level *level, LevelList list) {
    static const char *const WALL_NAMES[] = {"collides", "ge_collide"};
    static const char *const COST_NAMES[] = {"cost", "ge_cost"};
    const LevelNames *given = &level->options->level.lists[list];
    if (given->is_given) {
        return (PropertyNames){given->names, given->count};
    }
    return (PropertyNames){list == WALL_PROPERTIES ? WALL_NAMES : COST_NAMES, 2};
}

OwnerText owner_text(Owner owner) {
    OwnerText shown;
    if (*owner.name) {
        snprintf(shown.text, sizeof shown.text, "the %s \"%s\"", owner.kind, SHOWN(owner.name));
    } else {
        snprintf(shown.text, sizeof shown.text, "%s %u", owner.kind, owner.id);
    }
    return shown;
}

Owner owner_of_object(Level *level, const LevelObject *object) {
    double id = fmin(fabs(level_number(level, object->node, "id", 0)), UINT32_MAX);
    return (Owner){"object", level_text(level, object->node, "name"), (uint32_t)id};
}

bool property_refuse(Level *level, Property property, Owner owner, const char *expected,
                     const char *field) {
    return level_refuse(level, PROBLEM_BAD_CELL,
                        "The property \"%s\" of %s is \"%s\", and must be %s. If it means "
                        "something else, name another in `%s`.",
                        SHOWN(property.name), owner_text(owner).text,
                        cell_value_text(property.value).text, expected, field);
}

Flag properties_flag(Level *level, const Properties *properties, PropertyNames names, Owner owner) {
    Flag greatest = FLAG_ABSENT;
    for (size_t i = 0; i < names.count && level_go_on(level, 1); i++) {
        Property property = properties_find(level, properties, names.names[i]);
        CellValue value = property.value;
        if (!property.name) {
            continue;
        }
        if (value.text && value.size > 0) {
            property_refuse(level, property, owner, "true or false", "wall_property");
        }
        Flag flag = value.number != 0 ? FLAG_TRUE : FLAG_FALSE;
        flag = value.text ? FLAG_BLANK : flag;
        greatest = flag > greatest ? flag : greatest;
    }
    return greatest;
}
