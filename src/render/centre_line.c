/* An elastic band (Quinlan and Khatib, 1993): each point is pulled between its neighbours, and
 * pushed away from the nearest wall. No move may take the band through a wall. */
#include "render/centre_line.h"

#include "base/stop.h"
#include "grid/box.h"
#include "grid/route.h"
#include "grid/world.h"

enum { MOST_STOPS = 64, POINTS_TO_A_CORRIDOR = 4, ROUNDS = 12, ROUNDS_IF_NARROW = 4 };

typedef struct {
    Point point;
    bool is_pinned;
} Knot;

typedef struct {
    const MazedGrid *grid;
    double clearance; /* from the middle of a corridor to the centre of a wall's cell */
    double spacing;
    StopMeter meter;
    MazedStatus status;
    Buffer knots;
} Band;

static Band band_for(const Scene *scene) {
    return (Band){.grid = scene->grid,
                  .clearance = (scene->corridor + 1) / 2.0,
                  .spacing = fmax((double)scene->corridor / POINTS_TO_A_CORRIDOR, 2)};
}

static bool go_on(Band *band, double work) {
    if (band->status == MAZED_OK) {
        band->status =
            band->knots.failed ? MAZED_NO_MEMORY : stop_meter_add(&band->meter, (uint64_t)work);
    }
    return band->status == MAZED_OK;
}

/* The first wall in the row from `col` on, by steps of 1 or -1; or one that is `reach` away. */
static int32_t wall_in_row(const MazedGrid *grid, MazedCell cell, int step, int32_t reach) {
    for (int32_t gone = 0; gone < reach; gone += 64) {
        Node node = grid_node(grid, cell) + step * gone;
        uint64_t walls = ~grid_bits(grid, step > 0 ? node : node - 63);
        if (walls) {
            return cell.col +
                   step * (gone + (step > 0 ? __builtin_ctzll(walls) : __builtin_clzll(walls)));
        }
    }
    return cell.col + step * reach;
}

/* The way to a point on the grid from the nearest wall, if that is within the clearance. */
static Point way_from_wall(const Band *band, Point point) {
    int32_t reach = (int32_t)band->clearance + 2;
    Point nearest = {band->clearance, 0};
    double least = band->clearance * band->clearance;
    int32_t last = clamp_between((int32_t)point.y + reach, -1, band->grid->rows);
    for (int32_t row = clamp_between((int32_t)point.y - reach, -1, last); row <= last; row++) {
        double down = point.y - (row + 0.5);
        for (int step = -1; step <= 1 && down * down < least; step += 2) {
            int32_t col = wall_in_row(band->grid, (MazedCell){row, (int32_t)point.x}, step, reach);
            double right = point.x - (col + 0.5);
            if (down * down + right * right < least) {
                least = down * down + right * right;
                nearest = (Point){right, down};
            }
        }
    }
    return nearest;
}

static bool is_open(const MazedGrid *grid, Point point) {
    return point.x >= 0 && point.y >= 0 && point.x < grid->cols && point.y < grid->rows &&
           grid_cell_is_open(grid, (MazedCell){(int32_t)point.y, (int32_t)point.x});
}

static bool is_in_sight(const MazedGrid *grid, Point from, Point to) {
    Point way = point_way(from, to);
    int32_t steps = (int32_t)(fabs(way.x) + fabs(way.y)) + 1;
    way = (Point){way.x / steps, way.y / steps};
    for (int32_t step = 1; step <= steps; step++) {
        if (!is_open(grid, point_along(from, way, step))) {
            return false;
        }
    }
    return true;
}

/* As far as the clearance, or else to halfway between this wall and the opposite one. */
static Point pushed(const Band *band, Point point) {
    Point away = way_from_wall(band, point);
    double distance = point_length(away);
    double wanted = band->clearance - distance;
    Point far = point_along(point, away, wanted / distance);
    if (wanted < 0.05 || !is_open(band->grid, far)) {
        return point;
    }
    double gained = point_length(way_from_wall(band, far)) - distance;
    return point_along(point, away, fmax(wanted + gained, 0) / 2 / distance);
}

Point centre_line_anchor(const Scene *scene, MazedCell cell) {
    const MazedGrid *grid = scene->grid;
    Band band = band_for(scene);
    Point point = layout_centre(grid, cell);
    double edge = fmin(fmin(point.x, grid->cols - point.x), fmin(point.y, grid->rows - point.y));
    for (int round = 0; round < 4 && edge < band.clearance && is_open(grid, point); round++) {
        Point next = pushed(&band, point);
        point = is_in_sight(grid, point, next) ? next : point;
    }
    return point;
}

bool centre_line_suits(const Scene *scene) {
    return scene->backdrop && grid_is_plain(scene->grid) &&
           scene->blocked.count + scene->occupied.count == 0 && scene->stops.count <= MOST_STOPS;
}

static void add_knot(Band *band, Point point, bool is_pinned) {
    buffer_append(&band->knots, &(Knot){point, is_pinned}, sizeof(Knot));
}

static bool is_stop(const Scene *scene, MazedCell cell) {
    for (size_t i = 0; i < scene->stops.count; i++) {
        if (cell_equal(scene->stops.cells[i], cell)) {
            return true;
        }
    }
    return false;
}

/* Each knot is in sight of the one before. */
static void lay_band(Band *band, const Scene *scene) {
    MazedCell first = scene->route->corners.cells[0];
    Point last = layout_centre(scene->grid, first);
    Point before = last;
    add_knot(band, centre_line_anchor(scene, first), true);
    add_knot(band, last, false);
    for (RouteWalk walk = route_walk(scene->route);
         route_walk_next(&walk) && go_on(band, band->spacing);) {
        Point point = layout_centre(scene->grid, walk.cell);
        if (point_length(point_way(last, point)) > band->spacing ||
            !is_in_sight(scene->grid, last, point)) {
            add_knot(band, last = before, false);
        }
        if (is_stop(scene, walk.cell)) {
            add_knot(band, point, false);
            add_knot(band, centre_line_anchor(scene, walk.cell), true);
            add_knot(band, last = point, false);
        }
        before = point;
    }
    add_knot(band, before, false);
    add_knot(band, centre_line_anchor(scene, route_end(scene->route)), true);
}

static bool may_join(const Band *band, Point before, Point point, Point after) {
    return is_in_sight(band->grid, before, point) && is_in_sight(band->grid, point, after);
}

/* Moves each knot once, and adds and drops knots to keep them evenly spaced. */
static void relax(Band *band, bool pushes) {
    Buffer old = band->knots;
    const Knot *knots = (const Knot *)old.data;
    size_t count = old.size / sizeof(Knot);
    band->knots = (Buffer){0};
    Point last = knots[0].point;
    add_knot(band, last, true);
    for (size_t i = 1; i < count && go_on(band, 8 * band->clearance); i++) {
        Point point = knots[i].point;
        if (!knots[i].is_pinned) {
            Point next = knots[i + 1].point;
            if (point_length(point_way(last, next)) < band->spacing &&
                is_in_sight(band->grid, last, next)) {
                continue;
            }
            Point pulled = {(last.x + 2 * point.x + next.x) / 4,
                            (last.y + 2 * point.y + next.y) / 4};
            Point moved = is_open(band->grid, pulled) ? pulled : point;
            moved = pushes ? pushed(band, moved) : moved;
            point = may_join(band, last, moved, next) ? moved : point;
        }
        Point way = point_way(last, point);
        if (point_length(way) > 1.5 * band->spacing &&
            is_open(band->grid, point_along(last, way, 0.5))) {
            add_knot(band, point_along(last, way, 0.5), false);
        }
        add_knot(band, last = point, knots[i].is_pinned);
    }
    buffer_free(&old);
}

MazedStatus centre_line_of(const Scene *scene, const MazedStop *stop, Buffer *line) {
    Band band = band_for(scene);
    band.meter.stop = stop;
    lay_band(&band, scene);
    int rounds = scene->corridor > 2 * POINTS_TO_A_CORRIDOR ? ROUNDS : ROUNDS_IF_NARROW;
    for (int round = 0; round <= rounds && go_on(&band, 0); round++) {
        relax(&band, round < rounds);
    }
    const Knot *knots = (const Knot *)band.knots.data;
    for (size_t i = 0; i < band.knots.size / sizeof(Knot); i++) {
        buffer_append(line, &knots[i].point, sizeof(Point));
    }
    go_on(&band, 0);
    buffer_free(&band.knots);
    return line->failed ? MAZED_NO_MEMORY : band.status;
}
