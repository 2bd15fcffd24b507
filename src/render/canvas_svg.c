/* SVG, with a cell as the unit. The ground of a small maze is drawn as strokes; that of a large
 * one is an embedded PNG, which is many times smaller and quicker to show. format/own_svg.c reads
 * the strokes back. */
#include <math.h>
#include <sodium.h>

#include "grid/world.h"
#include "render/canvas.h"

enum {
    MOST_STROKED_CELLS = 128 * 128,
    MOST_STROKED_PUZZLE_CELLS = 512 * 512, /* strokes print sharply at any size */
    MOST_POINTS = 120000,                  /* of one figure; a larger one goes into the ground */
    SMALLEST_LABELLED_SCALE = 36,
    LEGEND_PIXELS = 44,
    LEGEND_MIN_WIDTH = 160,
};

/* To a hundredth of a cell, with no digit that it does not need. */
static void write_number(double number, Buffer *out) {
    int64_t hundredths = llround(fabs(number) * 100);
    buffer_append_text(out, number < 0 && hundredths ? "-" : "");
    buffer_append_int(out, hundredths / 100);
    char fraction[] = {'.', (char)('0' + hundredths / 10 % 10), (char)('0' + hundredths % 10)};
    buffer_append(out, fraction, hundredths % 10 ? 3 : hundredths % 100 ? 2 : 0);
}

static void write_point(char command, Point point, Buffer *out) {
    buffer_append_char(out, command);
    write_number(point.x, out);
    buffer_append_char(out, ' ');
    write_number(point.y, out);
}

/* Each run of one ink is a stroke along its row. */
static void write_runs(const Canvas *canvas, Ink ink, Buffer *out) {
    buffer_printf(out, "<path stroke=\"#%06x\" d=\"", ink_colour(ink));
    for (int32_t y = 0; y < canvas->height; y++) {
        const uint8_t *inks = canvas->inks + (size_t)y * (size_t)canvas->width;
        int32_t pen = -1;
        for (int32_t x = 0, end = 1; x < canvas->width; x = end++) {
            if (inks[x] != ink) {
                continue;
            }
            while (end < canvas->width && inks[end] == ink) {
                end++;
            }
            if (pen < 0) {
                buffer_printf(out, "M%d %d.5h%d", x, y, end - x);
            } else {
                buffer_printf(out, "m%d 0h%d", x - pen, end - x);
            }
            pen = end;
        }
    }
    buffer_append_text(out, "\"/>\n");
}

static void write_hexagons(const Canvas *canvas, const MazedGrid *grid, Ink ink, Buffer *out) {
    buffer_printf(out, "<path fill=\"#%06x\" d=\"", ink_colour(ink));
    for (int32_t i = 0; i < canvas->width * canvas->height; i++) {
        for (int corner = 0; canvas->inks[i] == ink && corner < 6; corner++) {
            write_point(
                corner ? 'L' : 'M',
                layout_hex_corner(grid, (MazedCell){i / grid->cols, i % grid->cols}, corner), out);
        }
    }
    buffer_append_text(out, "\"/>\n");
}

static void write_stroked_ground(const Canvas *canvas, const MazedGrid *grid, Buffer *out) {
    buffer_append_text(out, "<g class=\"ground\" shape-rendering=\"crispEdges\">\n");
    for (Ink ink = INK_OPEN + 1; ink < INK_COUNT; ink++) {
        bool is_used = memchr(canvas->inks, ink, (size_t)canvas->width * (size_t)canvas->height);
        if (is_used && grid->hex) {
            write_hexagons(canvas, grid, ink, out);
        } else if (is_used) {
            write_runs(canvas, ink, out);
        }
    }
    buffer_append_text(out, "</g>\n");
}

static MazedStatus write_embedded_ground(Canvas *canvas, Buffer *out) {
    Buffer png = {0};
    MazedStatus status = canvas_write_png(canvas, &png);
    buffer_printf(out,
                  "<image class=\"ground\" width=\"%.10g\" height=\"%.10g\" "
                  "image-rendering=\"optimizeSpeed\" xlink:href=\"data:image/png;base64,",
                  (double)canvas->width / canvas->scale, (double)canvas->height / canvas->scale);
    size_t room = sodium_base64_encoded_len(png.size, sodium_base64_VARIANT_ORIGINAL);
    char *text = status == MAZED_OK ? buffer_reserve(out, room) : NULL;
    if (text) {
        sodium_bin2base64(text, room, (uint8_t *)png.data, png.size,
                          sodium_base64_VARIANT_ORIGINAL);
        out->size += room - 1;
    }
    buffer_append_text(out, "\"/>\n");
    buffer_free(&png);
    return status;
}

static void write_mark(Shape shape, double size, Buffer *out) {
    double half = size * (shape == SHAPE_DIAMOND ? DIAMOND_REACH : 0.5);
    double whole = 2 * half;
    buffer_printf(out, "m%.4g ", -half);
    if (shape == SHAPE_DISC) {
        buffer_printf(out, "0a%.4g %.4g 0 0 0 %.4g 0a%.4g %.4g 0 0 0 %.4g 0z", half, half, whole,
                      half, half, -whole);
    } else if (shape == SHAPE_SQUARE) {
        buffer_printf(out, "%.4gh%.4gv%.4gh%.4gz", -half, whole, whole, -whole);
    } else if (shape == SHAPE_DIAMOND) {
        buffer_printf(out, "0l%.4g %.4g %.4g %.4g %.4g %.4gz", half, -half, half, half, -half,
                      half);
    } else {
        buffer_printf(out, "%.4gl%.4g %.4gm0 %.4gl%.4g %.4g", -half, whole, whole, -whole, -whole,
                      whole);
    }
}

typedef struct {
    Pen pen;
    const Figure *figure;
    Buffer *out;
    Point last;
} PathPen;

/* Figures are written from the middle of the first square, where cells have whole numbers. Each
 * point is rounded before its step is taken, so that errors do not add up. */
static void put_point(Pen *base, Point point, bool joins_last) {
    PathPen *pen = (PathPen *)base;
    point = (Point){round((point.x - 0.5) * 100) / 100, round((point.y - 0.5) * 100) / 100};
    Point way = point_way(pen->last, point);
    pen->last = point;
    if (!joins_last) {
        write_point('M', point, pen->out);
    } else if (way.x != 0 && way.y != 0) {
        write_point('l', way, pen->out);
    } else {
        buffer_append_char(pen->out, way.y == 0 ? 'h' : 'v');
        write_number(way.x + way.y, pen->out);
    }
    if (!shape_is_line(pen->figure->shape)) {
        write_mark(pen->figure->shape, pen->figure->size + pen->figure->rim, pen->out);
    }
}

/* Ends the element that the caller has opened. */
static MazedStatus write_path_data(Canvas *canvas, const Figure *figure, Buffer *out) {
    PathPen pen = {.pen = {put_point, .meter = &canvas->meter}, .figure = figure, .out = out};
    buffer_append_text(out, " d=\"");
    figure->trace(figure, &pen.pen);
    buffer_append_text(out, "\"/>");
    return pen.pen.status;
}

static MazedStatus write_stroke(Canvas *canvas, const Figure *figure, double width, Ink ink,
                                Buffer *out) {
    buffer_printf(out, "<path stroke=\"#%06x\" stroke-width=\"%.3g\"", ink_colour(ink), width);
    if (figure->shape == SHAPE_DASHES) {
        buffer_printf(out, " stroke-dasharray=\"%.3g %.3g\"", DASH_LENGTH * figure->size,
                      (DASH_PERIOD - DASH_LENGTH) * figure->size);
    }
    return write_path_data(canvas, figure, out);
}

static MazedStatus write_layers(Canvas *canvas, const Figure *figure, Buffer *out) {
    if (figure->shape == SHAPE_CROSS) {
        return write_stroke(canvas, figure, CROSS_STROKE * figure->size, figure->ink, out);
    }
    if (!shape_is_line(figure->shape)) {
        buffer_printf(out, "<path fill=\"#%06x\" stroke=\"#%06x\" stroke-width=\"%.3g\"",
                      ink_colour(figure->ink), ink_colour(figure->rim_ink), figure->rim);
        return write_path_data(canvas, figure, out);
    }
    MazedStatus status =
        figure->rim > 0
            ? write_stroke(canvas, figure, figure->size + 2 * figure->rim, figure->rim_ink, out)
            : MAZED_OK;
    if (status != MAZED_OK) {
        return status;
    }
    return write_stroke(canvas, figure, figure->size, figure->ink, out);
}

static bool goes_into_ground(const Figure *figure) {
    size_t most = figure->scene->is_puzzle ? 2 * MOST_STROKED_PUZZLE_CELLS : MOST_POINTS;
    return figure->shape == SHAPE_CELL || figure->points > most;
}

/* Text is laid out in pixels, since viewers round tiny font sizes. */
static void write_costs(const Canvas *canvas, const Figures *figures, Buffer *out) {
    const MazedGrid *grid = figures->scene->grid;
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        double cost = figures->scene->field[i];
        Point centre = layout_centre(grid, (MazedCell){i / grid->cols, i % grid->cols});
        if (cost > 0 && cost < INFINITY) {
            bool is_dark = canvas->inks[i] >= INK_HEAT + HEAT_SHADES * 2 / 3;
            buffer_printf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\"%s>%.*g</text>\n",
                          (int)(centre.x * figures->scale), (int)(centre.y * figures->scale) + 5,
                          is_dark ? " fill=\"#fff\"" : "", cost < 1000 ? 3 : 5, cost);
        }
    }
}

static void write_legend(const Canvas *canvas, int32_t top, int32_t width, Buffer *out) {
    int32_t step = (width < 420 ? width - 16 : 400) / HEAT_SHADES;
    for (int shade = 0; shade < HEAT_SHADES; shade++) {
        buffer_printf(out, "<path fill=\"#%06x\" d=\"M%d %dh%dv12h-%dz\"/>",
                      ink_colour(INK_HEAT + shade), 8 + shade * step, top + 8, step, step);
    }
    buffer_printf(out,
                  "\n<text x=\"8\" y=\"%d\">cost 0</text>"
                  "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%.6g</text>\n",
                  top + 36, 8 + HEAT_SHADES * step, top + 36, canvas->farthest);
}

static MazedStatus write_ground(Canvas *canvas, const Figures *figures, Buffer *out) {
    const MazedGrid *grid = figures->scene->grid;
    int32_t most = figures->scene->is_puzzle ? MOST_STROKED_PUZZLE_CELLS : MOST_STROKED_CELLS;
    bool is_stroked = !canvas->backdrop && canvas->width * canvas->height <= most;
    for (size_t i = 0; i < figures->count; i++) {
        is_stroked &= !goes_into_ground(&figures->each[i]);
    }
    if (is_stroked) {
        write_stroked_ground(canvas, grid, out);
        return MAZED_OK;
    }
    MazedStatus status = canvas_enlarge(canvas, grid, grid_is_plain(grid) ? 1 : figures->scale);
    for (size_t i = 0; status == MAZED_OK && i < figures->count; i++) {
        const Figure *figure = &figures->each[i];
        status = goes_into_ground(figure) ? canvas_draw(canvas, figure) : status;
    }
    if (status != MAZED_OK) {
        return status;
    }
    return write_embedded_ground(canvas, out);
}

static MazedStatus write_maze(Canvas *canvas, const Figures *figures, Buffer *out) {
    MazedStatus status = write_ground(canvas, figures, out);
    buffer_append_text(out, "<g transform=\"translate(.5 .5)\" fill=\"none\" "
                            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n");
    for (size_t i = 0; status == MAZED_OK && i < figures->count; i++) {
        const Figure *figure = &figures->each[i];
        if (!goes_into_ground(figure)) {
            buffer_printf(out, "<g class=\"%s\"><title>%s</title>", figure->name, figure->name);
            status = write_layers(canvas, figure, out);
            buffer_append_text(out, "</g>\n");
        }
    }
    buffer_append_text(out, "</g>\n");
    return status;
}

MazedStatus canvas_write_svg(Canvas *canvas, const Figures *figures, Buffer *out) {
    const Scene *scene = figures->scene;
    int32_t scale = figures->scale;
    int32_t width = (int32_t)ceil(layout_size(scene->grid).x * scale);
    int32_t height = (int32_t)ceil(layout_size(scene->grid).y * scale);
    if (scene->field) {
        width = width < LEGEND_MIN_WIDTH ? LEGEND_MIN_WIDTH : width;
        height += LEGEND_PIXELS;
    }
    const char *subject = scene->field       ? "Costs in a"
                          : scene->is_puzzle ? "A"
                                             : "The way through a";
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                  "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\">\n<title>%s maze of %d by %d cells</title>\n"
                  "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n<g transform=\"scale(%d)\">\n",
                  width, height, width, height, subject, canvas->height, canvas->width, width,
                  height, scale);
    MazedStatus status = write_maze(canvas, figures, out);
    buffer_append_text(out, "</g>\n");
    if (scene->field) {
        buffer_append_text(out, "<g font-family=\"sans-serif\" font-size=\"13\">\n");
        if (scale >= SMALLEST_LABELLED_SCALE && status == MAZED_OK && canvas->scale == 1) {
            write_costs(canvas, figures, out);
        }
        write_legend(canvas, height - LEGEND_PIXELS, width, out);
        buffer_append_text(out, "</g>\n");
    }
    buffer_append_text(out, "</svg>\n");
    return status;
}
