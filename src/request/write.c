#include "request/write.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/stop.h"
#include "grid/grid.h"

/* Long lists reserve room, and look at the clock, once per this many items. */
enum { ITEMS_PER_STRETCH = 256 };

void write_string(Buffer *out, const char *text) {
    size_t room = 6 * strlen(text) + 8;
    char *at = buffer_reserve(out, room);
    cJSON node = {.type = cJSON_String, .valuestring = (char *)text};
    if (at && cJSON_PrintPreallocated(&node, at, (int)room, false)) {
        out->size += strlen(at);
    }
}

void write_length(Buffer *out, const Coordinates *coordinates, double cells) {
    char *at = buffer_reserve(out, DECIMAL_ROOM);
    if (at) {
        double cost = cells * coordinates->unit;
        write_up_to(out, isinf(cost) ? mempcpy(at, "null", 4) : decimal_write_cost(at, cost));
    }
}

void write_cell(Buffer *out, const Coordinates *coordinates, MazedCell cell) {
    char *at = buffer_reserve(out, CELL_ROOM);
    if (at) {
        write_up_to(out, put_cell_item(at, coordinates, cell) - 1);
    }
}

static size_t stretch_of(size_t items_left) {
    return items_left < ITEMS_PER_STRETCH ? items_left : ITEMS_PER_STRETCH;
}

/* The notation is tested outside the loop, since any store of a byte might have changed it. */
static char *put_cell_items(char *at, const Coordinates *coordinates, const MazedCell *cells,
                            size_t count) {
    static const Coordinates ROW_COL = {.notation = NOTATION_ROW_COL};
    const MazedCell *end = cells + count;
    if (coordinates->notation == NOTATION_ROW_COL && !frame_has_offset(coordinates->frame)) {
        while (cells < end) {
            at = put_cell_item(at, &ROW_COL, *cells++);
        }
    }
    while (cells < end) {
        at = put_cell_item(at, coordinates, *cells++);
    }
    return at;
}

MazedStatus write_cells(Buffer *out, const Coordinates *coordinates, MazedCells cells,
                        const MazedStop *stop) {
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    buffer_append_char(out, '[');
    for (size_t done = 0; done < cells.count && status == MAZED_OK;) {
        size_t count = stretch_of(cells.count - done);
        char *at = buffer_reserve(out, count * CELL_ROOM);
        if (!at) {
            return MAZED_NO_MEMORY;
        }
        write_up_to(out, put_cell_items(at, coordinates, cells.cells + done, count));
        done += count;
        status = stop_meter_add(&meter, count);
    }
    write_list_end(out, ']');
    return status;
}

static MazedStatus write_cost_row(Buffer *out, CostWriter *writer, const double *costs, size_t cols,
                                  StopMeter *meter) {
    MazedStatus status = MAZED_OK;
    buffer_append_char(out, '[');
    for (size_t done = 0; done < cols && status == MAZED_OK;) {
        size_t count = stretch_of(cols - done);
        char *at = buffer_reserve(out, count * DECIMAL_ROOM);
        if (!at) {
            return MAZED_NO_MEMORY;
        }
        write_up_to(out, decimal_write_costs(at, costs + done, count, writer));
        done += count;
        status = stop_meter_add(meter, count);
    }
    write_list_end(out, ']');
    return status;
}

static void write_goal(Buffer *out, const Coordinates *coordinates, Goal goal) {
    if (!goal_is_area(goal)) {
        write_cell(out, coordinates, goal.cell);
    } else if (goal.extent.within > 0) {
        buffer_printf(out, "{\"cell\":%s,\"within\":", cell_text(coordinates, goal.cell).text);
        write_length(out, coordinates, goal.extent.within);
        buffer_append_char(out, '}');
    } else {
        MazedCell last = {goal.cell.row + goal.extent.extra_rows,
                          goal.cell.col + goal.extent.extra_cols};
        char corners[2][CELL_ROOM];
        *put_pair(corners[0], coordinates, goal.cell) = '\0';
        *put_pair(corners[1], coordinates, last) = '\0';
        buffer_printf(out, "{\"rect\":[%s,%s]}", corners[0], corners[1]);
    }
}

MazedStatus write_goals(Buffer *out, const Coordinates *coordinates, Goals goals,
                        const MazedStop *stop) {
    if (!goals.extents) {
        return write_cells(out, coordinates, goals.cells, stop);
    }
    buffer_append_char(out, '[');
    for (size_t i = 0; i < goals.cells.count; i++) {
        write_goal(out, coordinates, goal_at(goals, i));
        buffer_append_char(out, ',');
    }
    write_list_end(out, ']');
    return stop_check(stop);
}

MazedStatus write_cost_matrix(Buffer *out, const Coordinates *coordinates, const double *costs,
                              size_t rows, size_t cols, const MazedStop *stop) {
    CostWriter writer = {.unit = coordinates->unit};
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    buffer_append_char(out, '[');
    for (size_t row = 0; row < rows && status == MAZED_OK; row++) {
        status = write_cost_row(out, &writer, costs + row * cols, cols, &meter);
        buffer_append_char(out, ',');
    }
    write_list_end(out, ']');
    return status;
}

/* The text of the latest cost, since neighbours mostly share one. */
typedef struct {
    double cost;
    char text[DECIMAL_ROOM + 1];
} ExactCost;

/* Text that reads back as the same number, so that a map sent again keeps its id. */
static const char *exact_cost_text(ExactCost *latest, double cost) {
    if (cost != latest->cost) {
        latest->cost = cost;
        *decimal_write_cost(latest->text, cost) = '\0';
        if (strtod(latest->text, NULL) != cost) {
            snprintf(latest->text, sizeof latest->text, "%.17g", cost);
        }
    }
    return latest->text;
}

void write_exact_number(Buffer *out, double number) {
    buffer_append_text(out, exact_cost_text(&(ExactCost){.text = "0"}, number));
}

MazedStatus write_grid(Buffer *out, const MazedGrid *grid, const MazedStop *stop) {
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    ExactCost latest = {0};
    buffer_append_char(out, '[');
    for (MazedCell cell = {0}; cell.row < grid->rows && status == MAZED_OK; cell.row++) {
        buffer_append_char(out, '[');
        for (cell.col = 0; cell.col < grid->cols && status == MAZED_OK; cell.col++) {
            double cost = mazed_grid_cost(grid, cell);
            buffer_append_text(out, cost == 0 ? "0" : exact_cost_text(&latest, cost));
            buffer_append_char(out, ',');
            status = out->failed ? MAZED_NO_MEMORY : stop_meter_add(&meter, 1);
        }
        write_list_end(out, ']');
        buffer_append_char(out, ',');
    }
    write_list_end(out, ']');
    return status;
}

void write_signed_number(Buffer *out, double number) {
    buffer_append_text(out, number < 0 ? "-" : "");
    write_exact_number(out, fabs(number));
}

void write_cell_value(Buffer *out, CellValue value) {
    if (value.text) {
        write_string(out, value.text);
    } else {
        write_signed_number(out, value.number);
    }
}

void write_code(Buffer *out, const Profiles *profiles, double code) {
    ShortText space;
    write_cell_value(out, value_table_decode(&profiles->texts, code, &space));
}
