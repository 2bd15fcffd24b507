#include "api/maze/legend_read.h"

#include <float.h>
#include <math.h>

#define OPEN_FORMS "an array of cell values, such as [0] or [\".\"], or {\"min\": 0, \"max\": 49}"

static CellValue value_of_text(const char *text) {
    return cell_value_of_text(text, strlen(text));
}

static bool read_range(const Value *open, Legend *legend, Problem *problem) {
    static const char *const NAMES[] = {"min", "max"};
    Value min = value_member(open, "min");
    Value max = value_member(open, "max");
    legend->has_range = true;
    legend->min = -DBL_MAX;
    legend->max = DBL_MAX;
    if (!check_members(open, NAMES, 2, problem) ||
        !read_number(&min, -DBL_MAX, DBL_MAX, &legend->min, problem) ||
        !read_number(&max, -DBL_MAX, DBL_MAX, &legend->max, problem)) {
        return false;
    }
    if (legend->min > legend->max) {
        return value_fail(open, problem, PROBLEM_INVALID_FIELD,
                          "`open` is an empty range: its min, %.15g, is above its max, %.15g.",
                          legend->min, legend->max);
    }
    return min.node || max.node || value_refuse(open, OPEN_FORMS, problem);
}

static bool read_open(const Value *open, ListLimit limit, Legend *legend, Problem *problem) {
    legend->has_open = true;
    if (cJSON_IsObject(open->node)) {
        return read_range(open, legend, problem);
    }
    size_t count = 0;
    if (!read_list_size(open, OPEN_FORMS, limit, &count, problem)) {
        return false;
    }
    for (Value item = value_first(open); item.node; value_next(&item)) {
        const cJSON *node = item.node;
        if (cJSON_IsString(node)) {
            legend_add_open(legend, value_of_text(node->valuestring));
        } else if (cJSON_IsBool(node)) {
            legend_add_open(legend, cell_value_of_number(cJSON_IsTrue(node)));
        } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
            legend_add_open(legend, cell_value_of_number(node->valuedouble));
        } else {
            return value_refuse(&item, "a number, a string or a boolean", problem);
        }
    }
    return true;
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
            return value_refuse(&entry, "a positive cost, from 1e-100 to 1e100", problem);
        }
        legend_add_cost(legend, value_of_text(member->string), cost);
    }
    return true;
}

bool read_legend(const Value *open, const Value *costs, ListLimit limit, Legend *legend,
                 Problem *problem) {
    if ((open->node && !read_open(open, limit, legend, problem)) ||
        (costs->node && !read_costs(costs, legend, problem))) {
        return false;
    }
    CellValue clash;
    LegendStatus status = legend_finish(legend, &clash);
    if (status == LEGEND_TWO_COSTS && clash.text) {
        return value_fail(costs, problem, PROBLEM_INVALID_FIELD,
                          "`costs` gives \"%s\" two different costs. Keep one.",
                          excerpt_of(clash.text, clash.size).text);
    }
    if (status == LEGEND_TWO_COSTS) {
        return value_fail(costs, problem, PROBLEM_INVALID_FIELD,
                          "`costs` gives the value %.15g two different costs. Keep one.",
                          clash.number);
    }
    return status == LEGEND_READY || problem_no_memory(problem);
}
