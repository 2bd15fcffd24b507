#include "render/figures.h"

#include <math.h>

#include "grid/route.h"

enum {
    PICTURE_SIDE = 1200, /* in pixels, roughly, where the maze is not larger */
    LARGEST_SCALE = 48,
    SMALLEST_DETAILED_SCALE = 10,
    NARROWEST_BAND = 3, /* in cells */
    MOST_MARKS = 20000,
};

static int32_t longer_side(const MazedGrid *grid) {
    return grid->rows > grid->cols ? grid->rows : grid->cols;
}

int32_t figures_scale(const Scene *scene) {
    int32_t side = longer_side(scene->grid);
    int32_t scale = (PICTURE_SIDE + side / 2) / side;
    return scale < 1 ? 1 : scale > LARGEST_SCALE ? LARGEST_SCALE : scale;
}

/* In a large maze a figure outgrows its cell, to keep a `share` of the picture's side; but only
 * while `count` of them, or a line so long, would leave most of the maze in view. */
static double legible(const Scene *scene, double size, double share, double count, bool is_line) {
    const MazedGrid *grid = scene->grid;
    double room = (double)grid->rows * grid->cols / 20 / fmax(count, 1);
    return fmax(size, fmin(share * longer_side(grid), is_line ? room : sqrt(room)));
}

static void add(Figures *figures, Figure figure) {
    if (figure.cells.count > 0) {
        figures->each[figures->count++] = figure;
    }
}

static Figure marks(const Scene *scene, const char *name, Shape shape, MazedCells cells, Ink ink) {
    double size = legible(scene, 0.7, 1.0 / 55, (double)cells.count, false);
    return (Figure){.name = name,
                    .shape = cells.count > MOST_MARKS ? SHAPE_CELL : shape,
                    .cells = cells,
                    .size = size,
                    .ink = ink,
                    .rim_ink = ink == INK_STOP ? INK_WALL : INK_OPEN,
                    .rim = size / 12};
}

/* A line that covers its neighbours keeps a dark thread, which shows the very cells close up. */
static Figure as_band(Figure line) {
    line.rim = (line.size - 1) / 2;
    line.rim_ink = line.ink;
    line.size = 1;
    line.ink = INK_WALL;
    return line;
}

Figures figures_of(const Scene *scene) {
    Figures figures = {0};
    bool is_detailed = figures_scale(scene) >= SMALLEST_DETAILED_SCALE;
    if (is_detailed && scene->blocked.count <= MOST_MARKS) {
        add(&figures, (Figure){"blocked", SHAPE_CROSS, scene->blocked, 0.6, .ink = INK_WALL});
    }
    double length = scene->route ? (double)scene->route->length : 0;
    double width = legible(scene, is_detailed ? 0.35 : 0.9, 1.0 / 350, length, true);
    double rim = is_detailed ? width / 6 : 0;
    if (scene->route && route_exists(scene->route)) {
        MazedCells corners = cell_list_view(&scene->route->corners);
        Figure route = {"route", SHAPE_LINE, corners, width, INK_ROUTE, INK_OPEN, rim};
        add(&figures, width < NARROWEST_BAND ? route : as_band(route));
    }
    add(&figures, (Figure){"smooth", SHAPE_DASHES, scene->smooth, is_detailed ? width / 2 : width,
                           INK_SMOOTH, INK_OPEN, rim / 2});
    add(&figures, marks(scene, "stop", SHAPE_DIAMOND, scene->stops, INK_STOP));
    add(&figures, marks(scene, "destination", SHAPE_SQUARE, scene->destinations, INK_DESTINATION));
    add(&figures, marks(scene, "source", SHAPE_DISC, scene->sources, INK_SOURCE));
    return figures;
}
