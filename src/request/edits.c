#include "request/edits.h"
#include "format/profiles.h"

#include "base/array.h"
#include "base/memory.h"
#include "request/legend_read.h"
#include "request/points.h"

static bool read_new_value(const Value *field, const Profiles *profiles, double *code,
                           Problem *problem) {
    if (!profiles) {
        return value_fail(field, problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "Only a map with `profiles` keeps its cells' values. Give a `cost`.");
    }
    CellValue value;
    if (!read_cell_value(field, &value, problem)) {
        return false;
    }
    *code = value_table_find(&profiles->texts, value);
    return (*code > 0 && profiles_know(profiles, value)) ||
           value_fail(field, problem, PROBLEM_INVALID_FIELD,
                      "The value \"%s\" has no meaning on this map. Give one that its profiles "
                      "name, or a `cost`.",
                      cell_value_text(value).text);
}

static bool read_edit(const Value *item, const RequestMap *map, MazedEdit *edit, Problem *problem) {
    static const char *const NAMES[] = {"cell", "rect", "cost", "value"};
    Value cost = value_member(item, "cost");
    Value value = value_member(item, "value");
    if (cJSON_IsObject(item->node) && !check_members(item, NAMES, COUNT_OF(NAMES), problem)) {
        return false;
    }
    if (!read_area(item, &map->coordinates, &edit->area, problem)) {
        return false;
    }
    if (value.node && cost.node) {
        return value_fail(&value, problem, PROBLEM_INVALID_FIELD,
                          "An edit gives a `value` in place of a `cost`. Keep one.");
    }
    if (value.node) {
        return read_new_value(&value, profiles_of(map->maze), &edit->cost, problem);
    }
    if (!cost.node) {
        return value_fail(&cost, problem, PROBLEM_MISSING_FIELD,
                          "An edit needs a `cost`: 0 for a wall, 1 for plain floor.%s",
                          map->maze->profiles ? " Or give the cell's new `value`." : "");
    }
    if (!read_number(&cost, 0, MAZED_MAX_COST, &edit->cost, problem) ||
        (edit->cost > 0 && edit->cost < MAZED_MIN_COST)) {
        return value_refuse(&cost, "0 for a wall, or a cost from 1e-100 to 1e100", problem);
    }
    return true;
}

bool read_edits(Call *call, EditList *edits) {
    return read_edit_list(call, &call->fields[FIELD_EDITS], edits);
}

bool read_edit_list(Call *call, const Value *field, EditList *edits) {
    if (!field->node) {
        return true;
    }
    if (!read_list_size(field, "an array such as [{\"cell\": [0,1], \"cost\": 0}]",
                        call_list_limit(call), &edits->count, call->problem)) {
        return false;
    }
    edits->items = memory_zeroed(edits->count, sizeof *edits->items);
    bool ok = edits->items || problem_no_memory(call->problem);
    for (Value item = value_first(field); ok && item.node; value_next(&item)) {
        ok = read_edit(&item, &call->map, &edits->items[item.index], call->problem);
    }
    return ok;
}
