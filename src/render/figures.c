#include "render/figures.h"

#include "grid/route.h"
#include "grid/world.h"
#include "render/centre_line.h"

enum {
    PICTURE_SIDE = 1200, /* in pixels, roughly, where the maze is not larger */
    LARGEST_WORLD_SIDE = 3600,
    LARGEST_SCALE = 48,
    NARROWEST_BAND = 3, /* in cells */
    MOST_MARKS = 20000,
};

static int32_t longer_side(const MazedGrid *grid) {
    return grid->rows > grid->cols ? grid->rows : grid->cols;
}

/* Fences, arrows and hexagons need a few pixels to a cell, however large the picture grows. */
static int32_t scale_of(const MazedGrid *grid) {
    int32_t side = longer_side(grid);
    int32_t least = grid->barred || grid->hex
                        ? clamp_between(LARGEST_WORLD_SIDE / side, 2, grid->one_way ? 10 : 4)
                        : 1;
    return clamp_between((PICTURE_SIDE + side / 2) / side, least, LARGEST_SCALE);
}

/* In a large maze a figure outgrows its cell, to keep a `share` of the picture's side; but only
 * while `count` of them, or a line so long, would leave most of the maze in view. */
static double legible(const Scene *scene, double size, double share, double count, bool is_line) {
    const MazedGrid *grid = scene->grid;
    double room = (double)grid->rows * grid->cols / 20 / fmax(count, 1);
    return fmax(size, fmin(share * longer_side(grid), is_line ? room : sqrt(room)));
}

static void trace_marks(const Figure *figure, Pen *pen) {
    const Scene *scene = figure->scene;
    for (size_t i = 0; i < figure->cells.count; i++) {
        MazedCell cell = figure->cells.cells[i];
        pen_move(pen, scene->backdrop && figure->shape != SHAPE_CELL
                          ? centre_line_anchor(scene, cell)
                          : layout_centre(scene->grid, cell));
    }
}

/* The line is broken at each jump. Across a wrapped edge it runs out, and in again. */
static void trace_cells(const Figure *figure, Pen *pen) {
    const MazedJump *jump = figure->jumps.jumps;
    size_t jumps_left = figure->jumps.count;
    Point last = layout_centre(figure->scene->grid, figure->cells.cells[0]);
    pen_move(pen, last);
    for (size_t i = 1; i < figure->cells.count; i++) {
        Point next = layout_centre(figure->scene->grid, figure->cells.cells[i]);
        if (jumps_left > 0 && jump->landing == i) {
            Point way = jump->link < 0 ? point_of_direction((Direction)way_of_letter(jump->move))
                                       : (Point){0, 0};
            pen_draw(pen, point_along(last, way, 0.5));
            pen_move(pen, point_along(next, way, -0.5));
            jump++;
            jumps_left--;
        }
        pen_draw(pen, next);
        last = next;
    }
}

static void trace_links_taken(const Figure *figure, Pen *pen) {
    const MazedGrid *grid = figure->scene->grid;
    for (size_t i = 0; i < figure->jumps.count; i++) {
        const MazedJump *jump = &figure->jumps.jumps[i];
        const MazedCell *landing = &figure->cells.cells[jump->landing];
        if (jump->link >= 0) {
            trace_bow(pen, layout_centre(grid, landing[-1]), layout_centre(grid, *landing),
                      5 * figure->size);
        }
    }
}

static void trace_line(const Figure *figure, Pen *pen) {
    pen_move(pen, figure->line[0]);
    for (size_t i = 1; i < figure->points; i++) {
        pen_draw(pen, figure->line[i]);
    }
}

static void add_marks(Figures *figures, const char *name, Shape shape, MazedCells cells, Ink ink) {
    const Scene *scene = figures->scene;
    double size = 0.7 * (scene->backdrop ? scene->corridor : 1);
    if (!scene->is_puzzle) { /* there it must hide no wall */
        size = legible(scene, size, 1.0 / 55, (double)cells.count, false);
    }
    figures_add(figures, (Figure){name, cells.count > MOST_MARKS ? SHAPE_CELL : shape, trace_marks,
                                  cells.count, size, ink, ink == INK_STOP ? INK_WALL : INK_OPEN,
                                  size / 12, .cells = cells});
}

static void add_crosses(Figures *figures, const char *name, MazedCells cells) {
    figures_add(figures, (Figure){name, SHAPE_CROSS, trace_marks,
                                  cells.count <= MOST_MARKS ? cells.count : 0, 0.6, INK_WALL,
                                  .cells = cells});
}

/* A line that covers its neighbours keeps a dark thread, which shows the very cells close up. */
static Figure as_band(Figure line) {
    line.rim = (line.size - 1) / 2;
    line.rim_ink = line.ink;
    line.size = 1;
    line.ink = INK_WALL;
    return line;
}

static double route_width(const Figures *figures) {
    const Scene *scene = figures->scene;
    double length = scene->route ? (double)scene->route->length : 0;
    if (scene->backdrop) {
        return fmin(fmax(0.36 * scene->corridor, longer_side(scene->grid) / 160.0),
                    0.8 * scene->corridor);
    }
    bool is_detailed = figures->scale >= SMALLEST_DETAILED_SCALE;
    return legible(scene,
                   is_detailed           ? 0.35
                   : scene->grid->barred ? 0.5
                                         : 0.9,
                   1.0 / 350, length, true);
}

static MazedStatus add_route(Figures *figures, double width, double rim, const MazedStop *stop) {
    const Scene *scene = figures->scene;
    const MazedRoute *route = scene->route;
    Figure line = {"route",
                   SHAPE_LINE,
                   trace_cells,
                   route->corners.count,
                   width,
                   INK_ROUTE,
                   INK_OPEN,
                   rim,
                   .cells = cell_list_view(&route->corners),
                   .jumps = route->jumps};
    Figure links = line;
    MazedStatus status = MAZED_OK;
    if (centre_line_suits(scene)) {
        status = centre_line_of(scene, stop, &figures->centre_line);
        line.trace = trace_line;
        line.line = (const Point *)figures->centre_line.data;
        line.points = figures->centre_line.size / sizeof(Point);
    }
    figures_add(figures, width < NARROWEST_BAND || scene->backdrop ? line : as_band(line));
    links.name = "jump";
    links.trace = trace_links_taken;
    links.points = scene->grid->links ? route->jumps.count : 0;
    links.size = fmax(width * 0.35, 2.0 / figures->scale);
    links.rim = rim / 2;
    figures_add(figures, links);
    return status;
}

MazedStatus figures_of(const Scene *scene, const MazedStop *stop, Figures *figures) {
    *figures = (Figures){.scene = scene, .scale = scale_of(scene->grid)};
    bool is_detailed = figures->scale >= SMALLEST_DETAILED_SCALE;
    figures_add_world(figures);
    if (is_detailed) {
        add_crosses(figures, "blocked", scene->blocked);
        add_crosses(figures, "occupied", scene->occupied);
    }
    double width = route_width(figures);
    double rim = is_detailed && !scene->backdrop ? width / 6 : 0;
    MazedStatus status = MAZED_OK;
    if (scene->route && route_exists(scene->route)) {
        status = add_route(figures, width, rim, stop);
    }
    figures_add(figures,
                (Figure){"smooth", SHAPE_DASHES, trace_cells, scene->smooth.count,
                         is_detailed || scene->backdrop ? width / 2 : width, INK_SMOOTH, INK_OPEN,
                         rim / 2, .cells = scene->smooth, .jumps = scene->smooth_jumps});
    add_marks(figures, "stop", SHAPE_DIAMOND, scene->stops, INK_STOP);
    add_marks(figures, "destination", SHAPE_SQUARE, scene->destinations, INK_DESTINATION);
    add_marks(figures, "source", SHAPE_DISC, scene->sources, INK_SOURCE);
    return status;
}

void figures_free(Figures *figures) {
    buffer_free(&figures->centre_line);
}
