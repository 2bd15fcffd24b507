#include "api/json/cells.h"

#include <math.h>

#include "grid/grid.h"

#define CELL_FORMS "[row, col], {\"row\": r, \"col\": c} or {\"x\": c, \"y\": r}"

static bool is_whole(const cJSON *node) {
    return node && node->type == cJSON_Number && isfinite(node->valuedouble) &&
           node->valuedouble == floor(node->valuedouble);
}

static bool is_inside(const MazedGrid *grid, double row, double col) {
    return row >= 0 && row < grid->rows && col >= 0 && col < grid->cols;
}

static bool refuse_outside(const Value *value, const MazedGrid *grid, double down, double across,
                           Problem *problem) {
    const char *advice = "";
    if (is_inside(grid, across, down)) {
        advice = " Row and column look swapped: a cell is [row, col], or {\"x\": col, \"y\": row}.";
    }
    return value_fail(value, problem, PROBLEM_OUT_OF_BOUNDS,
                      "Row %.15g, column %.15g is outside the maze, whose rows are 0 to %d and "
                      "columns 0 to %d.%s",
                      down, across, grid->rows - 1, grid->cols - 1, advice);
}

bool read_coordinates(const Value *value, const cJSON *row, const cJSON *col, const MazedGrid *grid,
                      MazedCell *cell, Problem *problem) {
    if (!is_whole(row) || !is_whole(col)) {
        return value_fail(value, problem, PROBLEM_INVALID_FIELD,
                          "A row and a column are whole numbers; found %s.",
                          describe_node(is_whole(row) ? col : row).text);
    }
    if (!is_inside(grid, row->valuedouble, col->valuedouble)) {
        return refuse_outside(value, grid, row->valuedouble, col->valuedouble, problem);
    }
    *cell = (MazedCell){(int32_t)row->valuedouble, (int32_t)col->valuedouble};
    return true;
}

static bool read_named_cell(const Value *value, const MazedGrid *grid, MazedCell *cell,
                            Problem *problem) {
    static const char *const NAMES[] = {"row", "col", "y", "x"};
    if (!check_members(value, NAMES, 4, problem)) {
        return false;
    }
    const cJSON *row = value_member(value, "row").node;
    const cJSON *col = value_member(value, "col").node;
    const cJSON *y = value_member(value, "y").node;
    const cJSON *x = value_member(value, "x").node;
    if (row && col && !y && !x) {
        return read_coordinates(value, row, col, grid, cell, problem);
    }
    if (y && x && !row && !col) {
        return read_coordinates(value, y, x, grid, cell, problem);
    }
    return value_refuse(value, "a cell: " CELL_FORMS, problem);
}

bool read_cell(const Value *value, const MazedGrid *grid, MazedCell *cell, Problem *problem) {
    if (!value->node) {
        return true;
    }
    if (value->node->type == cJSON_Object) {
        return read_named_cell(value, grid, cell, problem);
    }
    const cJSON *first = value->node->child;
    if (cJSON_IsArray(first) || cJSON_IsObject(first)) {
        return value_fail(value, problem, PROBLEM_INVALID_FIELD,
                          "Found a list of cells where one cell belongs: " CELL_FORMS
                          ". Several go in `destinations` or `via`.");
    }
    if (!first || !first->next || first->next->next) {
        return value_refuse(value, "a cell: " CELL_FORMS, problem);
    }
    return read_coordinates(value, first, first->next, grid, cell, problem);
}

bool read_cells(const Value *value, const MazedGrid *grid, ListLimit limit, MazedCellList *list,
                Problem *problem) {
    size_t count = 0;
    if (!value->node) {
        return true;
    }
    if (!read_list_size(value, "an array of cells, such as [[0, 1], [2, 3]]", limit, &count,
                        problem) ||
        !problem_check(problem, cell_list_reserve(list, count))) {
        return false;
    }
    if (cJSON_IsNumber(value->node->child)) {
        return value_fail(value, problem, PROBLEM_INVALID_FIELD,
                          "`%s` is a list of cells, each in its own brackets, even if there is "
                          "only one: [[0, 1]].",
                          value->name);
    }
    for (Value item = value_first(value); item.node; value_next(&item)) {
        if (!read_cell(&item, grid, &list->cells[list->count], problem)) {
            return false;
        }
        list->count++;
    }
    return true;
}

bool read_some_cells(const Value *value, const MazedGrid *grid, ListLimit limit,
                     MazedCellList *list, Problem *problem) {
    if (cJSON_IsArray(value->node) && !value->node->child) {
        return value_refuse(value, "an array of at least one cell", problem);
    }
    return read_cells(value, grid, limit, list, problem);
}
