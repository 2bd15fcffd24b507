#include "request/legend_read.h"

#include <float.h>
#include <math.h>

#include "base/array.h"
#include "format/json/cell_objects.h"

#define LIST_FORMS "an array of cell values, such as [0] or [\".\"], or {\"min\": 0, \"max\": 49}"

static const Field MASK_FIELDS[] = {FIELD_WALL_BITS, FIELD_PASSAGE_BITS, FIELD_WALL_KEYS,
                                    FIELD_PASSAGE_KEYS};

static CellValue value_of_text(const char *text) {
    return cell_value_of_text(text, strlen(text));
}

static bool read_range(const Value *list, Legend *legend, Problem *problem) {
    static const char *const NAMES[] = {"min", "max"};
    Value min = value_member(list, "min");
    Value max = value_member(list, "max");
    legend->has_range = true;
    legend->min = -DBL_MAX;
    legend->max = DBL_MAX;
    if (!check_members(list, NAMES, 2, problem) ||
        !read_number(&min, -DBL_MAX, DBL_MAX, &legend->min, problem) ||
        !read_number(&max, -DBL_MAX, DBL_MAX, &legend->max, problem)) {
        return false;
    }
    if (legend->min > legend->max) {
        return value_fail(list, problem, PROBLEM_INVALID_FIELD,
                          "`%s` is an empty range: its min, %.15g, is above its max, %.15g.",
                          list->name, legend->min, legend->max);
    }
    return min.node || max.node || value_refuse(list, LIST_FORMS, problem);
}

bool read_cell_value(const Value *item, CellValue *value, Problem *problem) {
    const cJSON *node = item->node;
    if (cJSON_IsString(node)) {
        *value = value_of_text(node->valuestring);
    } else if (cJSON_IsBool(node)) {
        *value = cell_value_of_number(cJSON_IsTrue(node));
    } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
        *value = cell_value_of_number(node->valuedouble);
    } else if (cJSON_IsNull(node)) {
        *value = value_of_text("null");
    } else {
        return value_refuse(item,
                            cJSON_IsArray(node) ? "a cell's value (coordinates go in `blocked`)"
                                                : "a number, a string or a boolean",
                            problem);
    }
    return true;
}

/* `open` or `walls`. */
static bool read_list(const Value *list, void (*add)(Legend *, CellValue), ListLimit limit,
                      Legend *legend, Problem *problem) {
    if (!list->node || cJSON_IsObject(list->node)) {
        return !list->node || read_range(list, legend, problem);
    }
    size_t count = 0;
    if (!read_list_size(list, LIST_FORMS, limit, &count, problem)) {
        return false;
    }
    for (Value item = value_first(list); item.node; value_next(&item)) {
        CellValue value;
        if (!read_cell_value(&item, &value, problem)) {
            return false;
        }
        add(legend, value);
    }
    return true;
}

static bool read_named_end(Value *field, NamedEnd *end, Problem *problem) {
    static const char *const NAMES[] = {"value"};
    Value value = value_member(field, NAMES[0]);
    end->is_named = value.node != NULL;
    bool ok = !end->is_named || (check_members(field, NAMES, 1, problem) &&
                                 read_cell_value(&value, &end->value, problem));
    field->node = end->is_named ? NULL : field->node;
    return ok;
}

static bool read_costs(const Value *costs, Legend *legend, Problem *problem) {
    if (cJSON_IsString(costs->node) && strcmp(costs->node->valuestring, "values") == 0) {
        legend->values_are_costs = true;
        return true;
    }
    if (!cJSON_IsObject(costs->node)) {
        return value_refuse(costs, "an object such as {\"1\": 1, \"2\": 5.5}, or \"values\"",
                            problem);
    }
    for (const cJSON *member = costs->node->child; member; member = member->next) {
        Value entry = {.node = member, .parent = costs, .name = member->string};
        double cost = 0;
        if (cJSON_IsNull(member)) {
            continue;
        }
        if (!read_number(&entry, MAZED_MIN_COST, MAZED_MAX_COST, &cost, problem)) {
            return value_refuse(&entry,
                                "a positive cost, from 1e-100 to 1e100 (a value that cannot be "
                                "entered goes in `walls`, with all the other walls)",
                                problem);
        }
        legend_add_cost(legend, value_of_text(member->string), cost);
    }
    return true;
}

const Value *masks_field(const Value fields[FIELD_COUNT]) {
    for (size_t i = 0; i < COUNT_OF(MASK_FIELDS); i++) {
        if (fields[MASK_FIELDS[i]].node) {
            return &fields[MASK_FIELDS[i]];
        }
    }
    return NULL;
}

static bool check_no_rivals(const Value fields[FIELD_COUNT], const Field *rivals, size_t count,
                            Problem *problem) {
    const Value *field = masks_field(fields);
    for (size_t i = 0; i < count; i++) {
        const Value *rival = &fields[rivals[i]];
        if (rival->node && rival != field) {
            return value_fail(rival, problem, PROBLEM_INVALID_FIELD,
                              "`%s` and `%s` both say what the values mean. Keep one.", field->name,
                              rival->name);
        }
    }
    return true;
}

bool read_mask_sides(const Value fields[FIELD_COUNT], MaskSides *sides, Problem *problem) {
    static const Field LEGEND_FIELDS[] = {FIELD_OPEN, FIELD_WALLS, FIELD_COSTS};
    const Value *field = masks_field(fields);
    if (!check_no_rivals(fields, LEGEND_FIELDS, COUNT_OF(LEGEND_FIELDS), problem) ||
        !check_no_rivals(fields, MASK_FIELDS, COUNT_OF(MASK_FIELDS), problem)) {
        return false;
    }
    *sides = (MaskSides){.are_passages =
                             fields[FIELD_PASSAGE_BITS].node || fields[FIELD_PASSAGE_KEYS].node};
    if (fields[FIELD_WALL_KEYS].node || fields[FIELD_PASSAGE_KEYS].node) {
        return read_side_keys(field, sides, problem);
    }
    const char *letters = cJSON_GetStringValue(field->node);
    bool ok = letters && strlen(letters) == MASK_BITS;
    for (Direction side = 0; ok && side <= LEFT; side++) {
        const char *letter = strchr(letters, direction_letter(side));
        ok = letter != NULL;
        sides->of_bit[ok ? letter - letters : 0] = side;
    }
    return ok ||
           value_refuse(
               field,
               "the sides of bits 1, 2, 4 and 8, such as \"URDL\" for north, east, south and west",
               problem);
}

bool read_legend_fields(LegendFields fields, ListLimit limit, Legend *legend, Problem *problem) {
    const Value *costs = &fields.costs;
    if (fields.open.node && fields.walls.node) {
        return value_fail(&fields.walls, problem, PROBLEM_INVALID_FIELD,
                          "`walls` is the opposite of `open`. Keep one.");
    }
    legend->has_open |= fields.open.node != NULL;
    legend->has_walls |= fields.walls.node != NULL;
    if (!read_list(&fields.open, legend_add_open, limit, legend, problem) ||
        !read_list(&fields.walls, legend_add_wall, limit, legend, problem) ||
        (costs->node && !read_costs(costs, legend, problem))) {
        return false;
    }
    CellValue clash;
    LegendStatus status = legend_finish(legend, &clash);
    if (status == LEGEND_TWO_COSTS) {
        return value_fail(costs, problem, PROBLEM_INVALID_FIELD,
                          "`costs` gives the value \"%s\" two different costs%s. Keep one.",
                          cell_value_text(clash).text,
                          legend->has_walls ? ", or a cost though it is in `walls`" : "");
    }
    return status == LEGEND_READY || problem_no_memory(problem);
}

bool read_legend(Value fields[FIELD_COUNT], ListLimit limit, Legend *legend, Problem *problem) {
    bool has_lone_destination = !fields[FIELD_DESTINATIONS].node; /* else the route refuses both */
    if (!read_named_end(&fields[FIELD_SOURCE], &legend->source, problem) ||
        (has_lone_destination &&
         !read_named_end(&fields[FIELD_DESTINATION], &legend->destination, problem))) {
        return false;
    }
    if (masks_field(fields)) {
        masks_name_digits(legend);
    }
    return read_legend_fields(legend_fields_of(fields), limit, legend, problem);
}
