#include "request/points.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "grid/grid.h"

static const struct {
    const char *cell;
    const char *rect;
} FORMS[NOTATION_COUNT] = {
    [NOTATION_ROW_COL] = {"a cell: [row, col], {\"row\": r, \"col\": c} or {\"x\": c, \"y\": r}",
                          "[first row, first column, last row, last column]"},
    [NOTATION_XY] = {"a cell: [x, y] or {\"x\": x, \"y\": y}",
                     "[first x, first y, last x, last y]"},
    [NOTATION_WORLD] = {"a point: [x, y] or {\"x\": x, \"y\": y}",
                        "[x, y, x, y], of two opposite corners"},
};

static bool is_inside(const Coordinates *coordinates, const double pair[2], MazedCell *cell) {
    double row;
    double col;
    coordinates_locate(coordinates, pair, &row, &col);
    if (row < 0 || row >= coordinates->grid->rows || col < 0 || col >= coordinates->grid->cols) {
        return false;
    }
    *cell = (MazedCell){(int32_t)row, (int32_t)col};
    return true;
}

static const char *frame_advice(const Coordinates *coordinates) {
    return coordinates->frame.resolution > 0 && coordinates->notation != NOTATION_WORLD
               ? " For a point in the units of the map's frame, set `coordinates` to \"world\"."
               : "";
}

static bool refuse_outside(const Value *value, const Coordinates *coordinates, const double pair[2],
                           Problem *problem) {
    const MazedGrid *grid = coordinates->grid;
    const Frame *frame = &coordinates->frame;
    if (coordinates->notation == NOTATION_WORLD) {
        return value_fail(value, problem, PROBLEM_OUT_OF_BOUNDS,
                          "The point [%.15g, %.15g] is outside the map, whose x is from %.12g to "
                          "below %.12g, and y from %.12g to below %.12g.",
                          pair[0], pair[1], frame->x, frame->x + grid->cols * frame->resolution,
                          frame->y, frame->y + grid->rows * frame->resolution);
    }
    MazedCell first = frame->offset;
    MazedCell last = {first.row + grid->rows - 1, first.col + grid->cols - 1};
    if (coordinates->notation == NOTATION_XY) {
        return value_fail(
            value, problem, PROBLEM_OUT_OF_BOUNDS,
            "x %.15g, y %.15g is outside the maze, whose x is %d to %d and y %d to %d.%s", pair[0],
            pair[1], first.col, last.col, first.row, last.row, frame_advice(coordinates));
    }
    bool looks_swapped = is_inside(coordinates, (double[]){pair[1], pair[0]}, &(MazedCell){0});
    return value_fail(value, problem, PROBLEM_OUT_OF_BOUNDS,
                      "Row %.15g, column %.15g is outside the maze, whose rows are %d to %d and "
                      "columns %d to %d.%s",
                      pair[0], pair[1], first.row, last.row, first.col, last.col,
                      looks_swapped ? " Row and column look swapped: a cell is [row, col], or "
                                      "{\"x\": col, \"y\": row}."
                                    : frame_advice(coordinates));
}

static bool is_coordinate(const Coordinates *coordinates, const cJSON *node) {
    return node->type == cJSON_Number && isfinite(node->valuedouble) &&
           (node->valuedouble == floor(node->valuedouble) ||
            coordinates->notation == NOTATION_WORLD);
}

static void note_clue(const Coordinates *coordinates, const double pair[2], bool is_y_first) {
    Coordinates world = coordinates_of(coordinates->grid, NOTATION_WORLD, coordinates->frame);
    bool fits = is_inside(&world, (double[]){pair[is_y_first], pair[!is_y_first]}, &(MazedCell){0});
    coordinates->clues->has_point_inside |= fits;
    coordinates->clues->has_point_outside |= !fits;
}

/* A refusal names `value`. */
static bool read_pair(const Value *value, const cJSON *first, const cJSON *second,
                      const Coordinates *coordinates, MazedCell *cell, Problem *problem) {
    const cJSON *odd = is_coordinate(coordinates, first) ? second : first;
    if (!is_coordinate(coordinates, odd)) {
        return value_fail(value, problem, PROBLEM_INVALID_FIELD, "%s; found %s.%s",
                          coordinates->notation == NOTATION_WORLD
                              ? "x and y are numbers"
                              : "A row and a column are whole numbers",
                          describe_node(odd).text, frame_advice(coordinates));
    }
    double pair[2] = {first->valuedouble, second->valuedouble};
    if (coordinates->clues) {
        note_clue(coordinates, pair, cJSON_IsObject(value->node));
    }
    return is_inside(coordinates, pair, cell) || refuse_outside(value, coordinates, pair, problem);
}

static bool is_area_form(const cJSON *node) {
    return node->type == cJSON_Object &&
           (has_member(node, "rect") || has_member(node, "cell") || has_member(node, "within"));
}

static bool read_named_cell(const Value *value, const Coordinates *coordinates, MazedCell *cell,
                            Problem *problem) {
    static const char *const NAMES[] = {"row", "col", "y", "x"};
    if (value_member(value, "value").node) {
        return value_fail(value, problem, PROBLEM_INVALID_FIELD,
                          "Give coordinates here, as in [7,5]. A cell can be named by its value "
                          "only in the request's own `source` and `destination`, and not on a "
                          "stored map.");
    }
    if (is_area_form(value->node)) {
        return value_fail(value, problem, PROBLEM_INVALID_FIELD,
                          "Give one cell here, as in [7,5]. Only `destination`, and each of "
                          "`destinations` and `via`, can be an area.");
    }
    if (!check_members(value, NAMES, 4, problem)) {
        return false;
    }
    const cJSON *row = value_member(value, "row").node;
    const cJSON *col = value_member(value, "col").node;
    const cJSON *y = value_member(value, "y").node;
    const cJSON *x = value_member(value, "x").node;
    Coordinates by_rows = coordinates_of(coordinates->grid, NOTATION_ROW_COL, coordinates->frame);
    if (row && col && !y && !x) {
        return read_pair(value, row, col, &by_rows, cell, problem);
    }
    if (y && x && !row && !col) {
        return coordinates->notation == NOTATION_ROW_COL
                   ? read_pair(value, y, x, coordinates, cell, problem)
                   : read_pair(value, x, y, coordinates, cell, problem);
    }
    return value_refuse(value, FORMS[coordinates->notation].cell, problem);
}

bool read_cell(const Value *value, const Coordinates *coordinates, MazedCell *cell,
               Problem *problem) {
    if (!value->node) {
        return true;
    }
    if (value->node->type == cJSON_Object) {
        return read_named_cell(value, coordinates, cell, problem);
    }
    const char *forms = FORMS[coordinates->notation].cell;
    const cJSON *first = value->node->child;
    if (cJSON_IsArray(first) || cJSON_IsObject(first)) {
        return value_fail(value, problem, PROBLEM_INVALID_FIELD,
                          "Found a list of cells where one cell belongs%s. Several go in "
                          "`destinations` or `via`.",
                          strchr(forms, ':'));
    }
    if (!first || !first->next || first->next->next) {
        return value_refuse(value, forms, problem);
    }
    return read_pair(value, first, first->next, coordinates, cell, problem);
}

static bool make_room_for_list(const Value *value, ListLimit limit, MazedCellList *list,
                               Problem *problem) {
    size_t count = 0;
    if (!read_list_size(value, "an array of cells, such as [[0, 1], [2, 3]]", limit, &count,
                        problem) ||
        !problem_check(problem, cell_list_reserve(list, count))) {
        return false;
    }
    return !cJSON_IsNumber(value->node->child) ||
           value_fail(value, problem, PROBLEM_INVALID_FIELD,
                      "`%s` is a list of cells, each in its own brackets, even if there is "
                      "only one: [[0, 1]].",
                      value->name);
}

static bool check_not_empty(const Value *value, Problem *problem) {
    return !cJSON_IsArray(value->node) || value->node->child ||
           value_refuse(value, "an array of at least one cell", problem);
}

bool read_cells(const Value *value, const Coordinates *coordinates, ListLimit limit,
                MazedCellList *list, Problem *problem) {
    if (!value->node) {
        return true;
    }
    if (!make_room_for_list(value, limit, list, problem)) {
        return false;
    }
    for (Value item = value_first(value); item.node; value_next(&item)) {
        if (!read_cell(&item, coordinates, &list->cells[list->count], problem)) {
            return false;
        }
        list->count++;
    }
    return true;
}

bool read_some_cells(const Value *value, const Coordinates *coordinates, ListLimit limit,
                     MazedCellList *list, Problem *problem) {
    return check_not_empty(value, problem) && read_cells(value, coordinates, limit, list, problem);
}

static bool read_rect(const Value *rect, const Coordinates *coordinates, Box *area,
                      Problem *problem) {
    if (!cJSON_IsArray(rect->node) || cJSON_GetArraySize(rect->node) != 4) {
        return value_refuse(rect, FORMS[coordinates->notation].rect, problem);
    }
    const cJSON *first = rect->node->child;
    const cJSON *last = first->next->next;
    MazedCell corners[2] = {{0}};
    if (!read_pair(rect, first, first->next, coordinates, &corners[0], problem) ||
        !read_pair(rect, last, last->next, coordinates, &corners[1], problem)) {
        return false;
    }
    *area = box_around((MazedCells){corners, 2});
    return coordinates->notation == NOTATION_WORLD || cell_equal(area->low, corners[0]) ||
           value_fail(rect, problem, PROBLEM_INVALID_FIELD,
                      "A `rect` gives its top left cell first, then its bottom right.");
}

bool read_area(const Value *object, const Coordinates *coordinates, Box *area, Problem *problem) {
    Value cell = value_member(object, "cell");
    Value rect = value_member(object, "rect");
    if (!cell.node == !rect.node) {
        return value_refuse(object, "an object with either `cell` or `rect`", problem);
    }
    if (rect.node) {
        return read_rect(&rect, coordinates, area, problem);
    }
    bool ok = read_cell(&cell, coordinates, &area->low, problem);
    area->high = area->low;
    return ok;
}

static bool read_goal_area(const Value *value, const Coordinates *coordinates, MazedCell *cell,
                           MazedExtent *extent, Problem *problem) {
    static const char *const NAMES[] = {"rect", "cell", "within"};
    Value within = value_member(value, "within");
    Box box = {0};
    double distance = 0;
    if (!check_members(value, NAMES, COUNT_OF(NAMES), problem) ||
        !read_area(value, coordinates, &box, problem) ||
        !read_number(&within, 0, MAZED_MAX_COST, &distance, problem)) {
        return false;
    }
    *cell = box.low;
    *extent = (MazedExtent){box.high.row - box.low.row, box.high.col - box.low.col,
                            length_in_cells(coordinates, distance, MAZED_MAX_COST)};
    return !within.node || !value_member(value, "rect").node ||
           value_fail(&within, problem, PROBLEM_INVALID_FIELD,
                      "`within` is a distance from a `cell`. Make the `rect` larger instead.");
}

/* The list has room for the cell. */
static bool add_goal(const Value *value, const Coordinates *coordinates, GoalList *list,
                     GoalSpan *span, Problem *problem) {
    MazedCell *cell = &list->cells.cells[list->cells.count++];
    MazedExtent extent = {0};
    bool is_area = is_area_form(value->node);
    if (is_area ? !read_goal_area(value, coordinates, cell, &extent, problem)
                : !read_cell(value, coordinates, cell, problem)) {
        return false;
    }
    span->count++;
    span->has_areas |= is_area;
    if (!span->has_areas) {
        return true;
    }
    for (size_t i = list->extents.size / sizeof extent + 1; i < list->cells.count; i++) {
        buffer_append(&list->extents, &(MazedExtent){0}, sizeof extent);
    }
    buffer_append(&list->extents, &extent, sizeof extent);
    return !list->extents.failed || problem_no_memory(problem);
}

bool read_one_goal(const Value *value, const Coordinates *coordinates, GoalList *list,
                   GoalSpan *span, Problem *problem) {
    if (!value->node) {
        return true;
    }
    *span = (GoalSpan){.first = list->cells.count};
    return problem_check(problem, cell_list_reserve(&list->cells, 1)) &&
           add_goal(value, coordinates, list, span, problem);
}

bool read_goal_list(const Value *value, const Coordinates *coordinates, ListLimit limit,
                    GoalList *list, GoalSpan *span, Problem *problem) {
    if (!value->node) {
        return true;
    }
    *span = (GoalSpan){.first = list->cells.count};
    if (!make_room_for_list(value, limit, &list->cells, problem)) {
        return false;
    }
    for (Value item = value_first(value); item.node; value_next(&item)) {
        if (!add_goal(&item, coordinates, list, span, problem)) {
            return false;
        }
    }
    return true;
}

bool read_some_goals(const Value *value, const Coordinates *coordinates, ListLimit limit,
                     GoalList *list, GoalSpan *span, Problem *problem) {
    return check_not_empty(value, problem) &&
           read_goal_list(value, coordinates, limit, list, span, problem);
}

void goal_list_free(GoalList *list) {
    cell_list_free(&list->cells);
    buffer_free(&list->extents);
}

/* The quotient keeps 14 digits, so that a limit of 0.15 in cells of 0.05 takes in the third. */
double length_in_cells(const Coordinates *coordinates, double length, double most) {
    if (coordinates->unit == 1 || length == 0) {
        return length;
    }
    char digits[DECIMAL_ROOM];
    snprintf(digits, sizeof digits, "%.14g", length / coordinates->unit);
    return fmin(strtod(digits, NULL), most);
}

bool convert_added_cost(const Value *value, const Coordinates *coordinates, double *cost,
                        Problem *problem) {
    *cost = length_in_cells(coordinates, *cost, MAZED_MAX_COST);
    return *cost == 0 || cost_is_valid(*cost) ||
           value_refuse(value, "0, or a cost from 1e-100 to 1e100", problem);
}
