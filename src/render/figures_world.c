/* The figures of what a grid has besides its cells. */
#include "grid/links.h"
#include "render/fence.h"
#include "render/figures.h"

enum {
    SMALLEST_SCALE_FOR_ARROWS = 6,
    MOST_BOWS = 200, /* more would hide the maze; the ends are still shown */
    BOW_STEPS = 16,
};

/* An arrowhead. `way` is of length 1. */
static void trace_chevron(Pen *pen, Point tip, Point way, double size) {
    Point back = point_along(tip, way, -size / 2);
    Point across = {-way.y, way.x};
    pen_move(pen, point_along(back, across, size / 2));
    pen_draw(pen, tip);
    pen_draw(pen, point_along(back, across, -size / 2));
}

void trace_bow(Pen *pen, Point from, Point to, double arrow_size) {
    Point way = point_way(from, to);
    double length = point_length(way);
    if (length == 0) {
        return;
    }
    /* The same bow from either end, and no higher than a few cells. */
    double side = way.x > 0 || (way.x == 0 && way.y > 0) ? 1 : -1;
    double height = side * fmin(0.15, 0.6 / sqrt(length));
    Point bulge = {way.y * height, -way.x * height};
    pen_move(pen, from);
    for (int step = 1; step <= BOW_STEPS; step++) {
        double part = (double)step / BOW_STEPS;
        pen_draw(pen, point_along(point_along(from, way, part), bulge, 4 * part * (1 - part)));
    }
    if (arrow_size > 0) {
        Point unit = {way.x / length, way.y / length};
        Point top = point_along(point_along(from, way, 0.5), bulge, 1);
        trace_chevron(pen, point_along(top, unit, arrow_size / 4), unit, arrow_size);
    }
}

static void trace_links(const Figure *figure, Pen *pen) {
    const MazedGrid *grid = figure->scene->grid;
    for (size_t i = 0; i < grid->links->count; i++) {
        const MazedLink *link = &grid->links->links[i];
        trace_bow(pen, layout_centre(grid, link->from), layout_centre(grid, link->to),
                  link->one_way ? 8 * figure->size : 0);
    }
}

static void trace_link_ends(const Figure *figure, Pen *pen) {
    const MazedGrid *grid = figure->scene->grid;
    for (size_t i = 0; i < grid->links->count; i++) {
        pen_move(pen, layout_centre(grid, grid->links->links[i].from));
        pen_move(pen, layout_centre(grid, grid->links->links[i].to));
    }
}

static void trace_hexagons(const Figure *figure, Pen *pen) {
    const MazedGrid *grid = figure->scene->grid;
    for (MazedCell cell = {0}; cell.row < grid->rows && pen_go_on(pen, 1); cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            pen_move(pen, layout_hex_corner(grid, cell, 5));
            for (int corner = 0; corner < 6; corner++) {
                pen_draw(pen, layout_hex_corner(grid, cell, corner));
            }
        }
    }
}

static void trace_arrows(const Figure *figure, Pen *pen) {
    const MazedGrid *grid = figure->scene->grid;
    for (MazedCell cell = {0}; cell.row < grid->rows && pen_go_on(pen, grid->cols); cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            Node node = grid_node(grid, cell);
            for (Direction direction = DOWN; direction <= LEFT; direction++) {
                Point way = point_of_direction(direction);
                if (grid_is_one_way(grid, node, direction) && grid_is_open(grid, node)) {
                    trace_chevron(pen, point_along(layout_centre(grid, cell), way, 0.18), way,
                                  0.72);
                }
            }
        }
    }
}

/* A line on the picture's edge is moved in, so that all of its width shows. */
static Point kept_inside(const Figure *figure, double x, double y) {
    Point size = layout_size(figure->scene->grid);
    double half = figure->size / 2;
    return (Point){fmin(fmax(x, half), size.x - half), fmin(fmax(y, half), size.y - half)};
}

/* The sides between each cell of row `line` and the one above, or of column `line` and the one on
 * its left. A ledge has an arrowhead through it, the way that it can be crossed. */
static void trace_fence_line(const Figure *figure, Pen *pen, int32_t line, Direction across) {
    const MazedGrid *grid = figure->scene->grid;
    int32_t count = across == DOWN ? grid->cols : grid->rows;
    for (int32_t i = 0, first = 0; i <= count; i++) {
        MazedCell cell = across == DOWN ? (MazedCell){line, i} : (MazedCell){i, line};
        Fence fence = i < count ? fence_before(grid, cell, across) : FENCE_NONE;
        if (fence == FENCE_NONE && first < i) {
            pen_move(pen, across == DOWN ? kept_inside(figure, first, line)
                                         : kept_inside(figure, line, first));
            pen_draw(pen, kept_inside(figure, cell.col, cell.row));
        }
        first = fence == FENCE_NONE ? i + 1 : first;
        if (fence == FENCE_PASSED_FORWARD || fence == FENCE_PASSED_BACK) {
            Point way = point_of_direction(fence == FENCE_PASSED_BACK ? direction_opposite(across)
                                                                      : across);
            Point side = point_along(layout_centre(grid, cell), point_of_direction(across), -0.5);
            trace_chevron(pen, point_along(side, way, 0.28), way, 0.56);
        }
    }
}

static void trace_fences(const Figure *figure, Pen *pen) {
    const MazedGrid *grid = figure->scene->grid;
    for (int32_t row = 0; row <= grid->rows && pen_go_on(pen, grid->cols); row++) {
        trace_fence_line(figure, pen, row, DOWN);
    }
    for (int32_t col = 0; col <= grid->cols && pen_go_on(pen, grid->rows); col++) {
        trace_fence_line(figure, pen, col, RIGHT);
    }
}

static void trace_wrapped_edges(const Figure *figure, Pen *pen) {
    const MazedGrid *grid = figure->scene->grid;
    for (int far = 0; far <= 1; far++) {
        if (grid->wrap & MAZED_WRAP_HORIZONTAL) {
            pen_move(pen, kept_inside(figure, far * grid->cols, 0));
            pen_draw(pen, kept_inside(figure, far * grid->cols, grid->rows));
        }
        if (grid->wrap & MAZED_WRAP_VERTICAL) {
            pen_move(pen, kept_inside(figure, 0, far * grid->rows));
            pen_draw(pen, kept_inside(figure, grid->cols, far * grid->rows));
        }
    }
}

void figures_add_world(Figures *figures) {
    const MazedGrid *grid = figures->scene->grid;
    size_t cells = (size_t)grid->rows * (size_t)grid->cols;
    size_t links = grid_link_count(grid);
    double pixel = 1.0 / figures->scale;
    bool has_room = figures->scale >= SMALLEST_SCALE_FOR_ARROWS;
    bool has_dark_fences = has_room || figures->scene->field || figures->scene->is_puzzle;
    double thin = fmax(0.06, 1.5 * pixel);
    figures_add(figures,
                (Figure){"hexagons", SHAPE_LINE, trace_hexagons,
                         grid->hex && has_room ? 7 * cells : 0, pixel, .ink = INK_PALE_WALL});
    figures_add(figures,
                (Figure){"one-way", SHAPE_LINE, trace_arrows,
                         grid->one_way && has_room ? 3 * cells : 0, thin, .ink = INK_ARROW});
    figures_add(figures, (Figure){"wrap", SHAPE_DASHES, trace_wrapped_edges, grid->wrap ? 8 : 0,
                                  2 * thin, .ink = INK_LINK});
    figures_add(figures,
                (Figure){"fence", SHAPE_LINE, trace_fences, grid->has_fences ? 2 * cells : 0,
                         fmax(round(0.12 / pixel), 1) * pixel,
                         .ink = has_dark_fences ? INK_WALL : INK_PALE_WALL});
    figures_add(figures,
                (Figure){"link", SHAPE_LINE, trace_links,
                         links <= MOST_BOWS ? BOW_STEPS * links : 0, thin, .ink = INK_LINK});
    double ring = fmax(0.6, (links <= MOST_BOWS ? 10 : 2) * pixel);
    figures_add(figures, (Figure){"link-end", SHAPE_DISC, trace_link_ends, 2 * links, ring,
                                  INK_OPEN, INK_LINK, .rim = ring / 5});
}
