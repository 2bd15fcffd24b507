#include "solver/bitboard/profile.h"

enum { WAYPOINTS_AT_ONCE = 256, MOST_CORNERS_EACH = 4 };

/* The end of a route that is being drawn. */
typedef struct {
    MazedCell *corner;
    MazedCell cell;
    int32_t heading; /* three times the step in rows, plus that in columns */
} Pen;

/* Turns cannot be predicted, so every end is written, and those are kept. */
static inline void draw(Pen *pen, int32_t rows, int32_t cols, int32_t moves) {
    int32_t heading = moves ? 3 * rows + cols : pen->heading;
    pen->corner += heading != pen->heading;
    pen->heading = heading;
    pen->cell = (MazedCell){pen->cell.row + rows * moves, pen->cell.col + cols * moves};
    *pen->corner = pen->cell;
}

/* To the next waypoint. It goes sideways only where it must, and diagonally whenever that leads
 * toward M. */
static inline void draw_back(Pen *pen, int32_t cut, bool has_diagonals, Run run, Waypoint to) {
    int32_t down = sign_of(to.row - pen->cell.row);
    int32_t aside = run_nearest(run_widened(to.run, cut), pen->cell.col) - pen->cell.col;
    draw(pen, 0, sign_of(aside), abs(aside));
    if (has_diagonals) {
        draw(pen, down, sign_of(run_nearest(run_widened(run, cut), to.middle) - pen->cell.col), 1);
        if (pen->cell.row == to.row) {
            return;
        }
        aside = to.middle - pen->cell.col;
        draw(pen, down, sign_of(aside), int_min(abs(aside), abs(to.row - pen->cell.row)));
    }
    draw(pen, down, 0, abs(to.row - pen->cell.row));
}

/* The same without diagonals, for a pen that heads up or down. */
static inline void draw_back_straight(Pen *pen, Waypoint to) {
    int32_t col = run_nearest(to.run, pen->cell.col);
    pen->corner[0] = pen->cell;
    pen->corner[1] = (MazedCell){pen->cell.row, col};
    pen->corner += col != pen->cell.col ? 2 : 0;
    pen->cell = (MazedCell){to.row, col};
}

MazedStatus profile_trace(const Metric *metric, const Waypoint *first, const Waypoint *last,
                          StopMeter *meter, MazedRoute *route) {
    MazedCellList *corners = &route->corners;
    int32_t cut = metric->cut;
    bool has_diagonals = metric_has_diagonals(metric);
    MazedStatus status = MAZED_OK;
    while (last > first && status == MAZED_OK) {
        int32_t count = int_min((int32_t)(last - first), WAYPOINTS_AT_ONCE);
        if (cell_list_reserve(corners, (size_t)count * MOST_CORNERS_EACH) != MAZED_OK) {
            return MAZED_NO_MEMORY;
        }
        Pen pen = {&corners->cells[corners->count - 1], route_end(route), 0};
        if (corners->count > 1) {
            pen.heading = 3 * sign_of(pen.cell.row - pen.corner[-1].row) +
                          sign_of(pen.cell.col - pen.corner[-1].col);
        }
        const Waypoint *end = last - count;
        do {
            draw_back(&pen, cut, has_diagonals, last->run, last[-1]);
        } while (--last > end && has_diagonals);
        for (; last > end; last--) {
            draw_back_straight(&pen, last[-1]);
        }
        *pen.corner = pen.cell;
        corners->count = (size_t)(pen.corner - corners->cells) + 1;
        status = stop_meter_add(meter, (uint64_t)count);
    }
    return status;
}
