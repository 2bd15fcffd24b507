/* SVG, with a cell as the unit. The ground of a small maze is drawn as strokes; that of a large
 * one is an embedded PNG, which is many times smaller and quicker to show. */
#include <math.h>
#include <sodium.h>

#include "grid/grid.h"
#include "render/canvas.h"

enum {
    MOST_STROKED_CELLS = 128 * 128,
    MOST_POINTS = 100000, /* of one figure; a larger one goes into the ground */
    SMALLEST_LABELLED_SCALE = 36,
    LEGEND_PIXELS = 44,
    LEGEND_MIN_WIDTH = 160,
};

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

static void write_stroked_ground(const Canvas *canvas, Buffer *out) {
    buffer_append_text(out, "<g class=\"ground\" shape-rendering=\"crispEdges\">\n");
    for (Ink ink = INK_OPEN + 1; ink < INK_COUNT; ink++) {
        if (memchr(canvas->inks, ink, (size_t)canvas->width * (size_t)canvas->height)) {
            write_runs(canvas, ink, out);
        }
    }
    buffer_append_text(out, "</g>\n");
}

static MazedStatus write_embedded_ground(Canvas *canvas, Buffer *out) {
    Buffer png = {0};
    MazedStatus status = canvas_write_png(canvas, &png);
    buffer_printf(out,
                  "<image class=\"ground\" width=\"%d\" height=\"%d\" "
                  "image-rendering=\"optimizeSpeed\" xlink:href=\"data:image/png;base64,",
                  canvas->width, canvas->height);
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

static void write_points(MazedCells points, Buffer *out) {
    buffer_printf(out, "M%d %d", points.cells[0].col, points.cells[0].row);
    for (size_t i = 1; i < points.count; i++) {
        int32_t down = points.cells[i].row - points.cells[i - 1].row;
        int32_t right = points.cells[i].col - points.cells[i - 1].col;
        buffer_append(out, down == 0 ? "h" : right == 0 ? "v" : "l", 1);
        buffer_append_int(out, down != 0 && right == 0 ? down : right);
        if (down != 0 && right != 0) {
            buffer_append_char(out, ' ');
            buffer_append_int(out, down);
        }
    }
}

static void write_stroke(const Figure *figure, double width, Ink ink, Buffer *out) {
    buffer_printf(out, "<path stroke=\"#%06x\" stroke-width=\"%.3g\"", ink_colour(ink), width);
    if (figure->shape == SHAPE_DASHES) {
        buffer_printf(out, " stroke-dasharray=\"%.3g %.3g\"", DASH_LENGTH * figure->size,
                      (DASH_PERIOD - DASH_LENGTH) * figure->size);
    }
    buffer_append_text(out, " d=\"");
    write_points(figure->cells, out);
    buffer_append_text(out, "\"/>");
}

static void write_mark(Shape shape, MazedCell cell, double size, Buffer *out) {
    double half = size * (shape == SHAPE_DIAMOND ? DIAMOND_REACH : 0.5);
    double whole = 2 * half;
    buffer_printf(out, "M%d %dm%.4g ", cell.col, cell.row, -half);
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

static void write_marks(const Figure *figure, Buffer *out) {
    if (figure->shape == SHAPE_CROSS) {
        buffer_printf(out, "<path stroke=\"#%06x\" stroke-width=\"%.3g\" d=\"",
                      ink_colour(figure->ink), CROSS_STROKE * figure->size);
    } else {
        buffer_printf(out, "<path fill=\"#%06x\" stroke=\"#%06x\" stroke-width=\"%.3g\" d=\"",
                      ink_colour(figure->ink), ink_colour(figure->rim_ink), figure->rim);
    }
    for (size_t i = 0; i < figure->cells.count; i++) {
        write_mark(figure->shape, figure->cells.cells[i], figure->size + figure->rim, out);
    }
    buffer_append_text(out, "\"/>");
}

static void write_figure(const Figure *figure, Buffer *out) {
    buffer_printf(out, "<g class=\"%s\"><title>%s</title>", figure->name, figure->name);
    if (figure->shape != SHAPE_LINE && figure->shape != SHAPE_DASHES) {
        write_marks(figure, out);
    } else {
        if (figure->rim > 0) {
            write_stroke(figure, figure->size + 2 * figure->rim, figure->rim_ink, out);
        }
        write_stroke(figure, figure->size, figure->ink, out);
    }
    buffer_append_text(out, "</g>\n");
}

static bool goes_into_ground(const Figure *figure) {
    return figure->shape == SHAPE_CELL || figure->cells.count > MOST_POINTS;
}

/* Text is laid out in pixels, since viewers round tiny font sizes. */
static void write_costs(const Canvas *canvas, const Scene *scene, int32_t scale, Buffer *out) {
    for (int32_t i = 0; i < canvas->width * canvas->height; i++) {
        double cost = scene->field[i];
        if (cost > 0 && cost < INFINITY) {
            bool is_dark = canvas->inks[i] >= INK_HEAT + HEAT_SHADES * 2 / 3;
            buffer_printf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\"%s>%.*g</text>\n",
                          i % canvas->width * scale + scale / 2,
                          i / canvas->width * scale + scale / 2 + 5,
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

static MazedStatus write_maze(Canvas *canvas, const Scene *scene, Buffer *out) {
    Figures figures = figures_of(scene);
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; status == MAZED_OK && i < figures.count; i++) {
        status =
            goes_into_ground(&figures.each[i]) ? canvas_draw(canvas, &figures.each[i]) : status;
    }
    if (canvas->width * canvas->height <= MOST_STROKED_CELLS) {
        write_stroked_ground(canvas, out);
    } else if (status == MAZED_OK) {
        status = write_embedded_ground(canvas, out);
    }
    buffer_append_text(out, "<g transform=\"translate(.5 .5)\" fill=\"none\" "
                            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n");
    for (size_t i = 0; status == MAZED_OK && i < figures.count; i++) {
        if (!goes_into_ground(&figures.each[i])) {
            write_figure(&figures.each[i], out);
        }
    }
    buffer_append_text(out, "</g>\n");
    return status;
}

MazedStatus canvas_write_svg(Canvas *canvas, const Scene *scene, Buffer *out) {
    int32_t scale = figures_scale(scene);
    int32_t width = canvas->width * scale;
    int32_t height = canvas->height * scale;
    if (scene->field) {
        width = width < LEGEND_MIN_WIDTH ? LEGEND_MIN_WIDTH : width;
        height += LEGEND_PIXELS;
    }
    buffer_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" role=\"img\">\n<title>%s a maze of %d by %d cells</title>\n"
        "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n<g transform=\"scale(%d)\">\n",
        width, height, width, height, scene->field ? "Costs in" : "The way through", canvas->height,
        canvas->width, width, height, scale);
    MazedStatus status = write_maze(canvas, scene, out);
    buffer_append_text(out, "</g>\n");
    if (scene->field) {
        buffer_append_text(out, "<g font-family=\"sans-serif\" font-size=\"13\">\n");
        if (scale >= SMALLEST_LABELLED_SCALE) {
            write_costs(canvas, scene, scale, out);
        }
        write_legend(canvas, height - LEGEND_PIXELS, width, out);
        buffer_append_text(out, "</g>\n");
    }
    buffer_append_text(out, "</svg>\n");
    return status;
}
