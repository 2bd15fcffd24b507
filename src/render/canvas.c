/* Figures as pixels. Nothing is blended, so that a picture needs few colours and packs small. */
#include "render/canvas.h"

#include <math.h>

/* A position in pixels; the middle of the top left pixel is (0.5, 0.5). */
typedef struct {
    double x;
    double y;
} Point;

static Point centre_of(const Canvas *canvas, MazedCell cell) {
    return (Point){(cell.col + 0.5) * canvas->scale, (cell.row + 0.5) * canvas->scale};
}

/* Fills the pixels of row `y` whose middles lie from `left` to `right`. */
static void fill_run(Canvas *canvas, int32_t y, double left, double right, Ink ink) {
    int32_t first = left > 0 ? (int32_t)(left + 0.5) : 0;
    int32_t end = right < canvas->width ? (int32_t)(right + 0.5) : canvas->width;
    if (y >= 0 && y < canvas->height && first < end) {
        memset(canvas->inks + (size_t)y * (size_t)canvas->width + first, ink,
               (size_t)(end - first));
    }
}

void canvas_fill_cells(Canvas *canvas, MazedCells cells, Ink ink) {
    int32_t scale = canvas->scale;
    for (size_t i = 0; i < cells.count; i++) {
        MazedCell cell = cells.cells[i];
        for (int32_t y = cell.row * scale; y < (cell.row + 1) * scale; y++) {
            fill_run(canvas, y, (double)cell.col * scale, (cell.col + 1.0) * scale, ink);
        }
    }
}

/* Draws a mark `size` pixels wide, and half a pixel at least on either side of its centre. */
static void stamp(Canvas *canvas, Shape shape, Point centre, double size, Ink ink) {
    double reach = size * (shape == SHAPE_DIAMOND ? DIAMOND_REACH : 0.5);
    reach = reach > 0.5 ? reach : 0.5;
    for (int32_t y = (int32_t)(centre.y - reach + 0.5); y + 0.5 <= centre.y + reach; y++) {
        double up = fabs(y + 0.5 - centre.y);
        if (shape == SHAPE_CROSS) {
            double half = size * CROSS_STROKE * M_SQRT1_2;
            fill_run(canvas, y, centre.x - up - half, centre.x - up + half, ink);
            fill_run(canvas, y, centre.x + up - half, centre.x + up + half, ink);
            continue;
        }
        double half = shape == SHAPE_SQUARE    ? reach
                      : shape == SHAPE_DIAMOND ? reach - up
                                               : sqrt(fabs(reach * reach - up * up));
        half = half > 0.5 || reach > 1 ? half : 0.5;
        fill_run(canvas, y, centre.x - half, centre.x + half, ink);
    }
}

/* Moves a disc along the line, a pixel at a time. */
static MazedStatus draw_line(Canvas *canvas, const Figure *figure, double width, Ink ink) {
    double unit = fmax(figure->size * canvas->scale, 1);
    double travelled = 0;
    MazedStatus status = MAZED_OK;
    for (size_t i = 1; status == MAZED_OK && i < figure->cells.count; i++) {
        Point from = centre_of(canvas, figure->cells.cells[i - 1]);
        Point to = centre_of(canvas, figure->cells.cells[i]);
        Point way = {to.x - from.x, to.y - from.y};
        int64_t steps = (int64_t)fmax(fmax(fabs(way.x), fabs(way.y)), 1);
        Point step = {way.x / (double)steps, way.y / (double)steps};
        double step_length = sqrt(step.x * step.x + step.y * step.y);
        for (int64_t taken = i > 1; status == MAZED_OK && taken <= steps; taken++) {
            if (figure->shape == SHAPE_LINE || fmod(travelled / unit, DASH_PERIOD) <= DASH_LENGTH) {
                Point at = {from.x + step.x * (double)taken, from.y + step.y * (double)taken};
                stamp(canvas, SHAPE_DISC, at, width, ink);
            }
            travelled += step_length;
            status = stop_meter_add(&canvas->meter, 1 + (uint64_t)width);
        }
    }
    return status;
}

static MazedStatus draw_layer(Canvas *canvas, const Figure *figure, double size, Ink ink) {
    size *= canvas->scale;
    if (figure->shape == SHAPE_LINE || figure->shape == SHAPE_DASHES) {
        return draw_line(canvas, figure, size, ink);
    }
    for (size_t i = 0; i < figure->cells.count; i++) {
        stamp(canvas, figure->shape, centre_of(canvas, figure->cells.cells[i]), size, ink);
    }
    return MAZED_OK;
}

MazedStatus canvas_draw(Canvas *canvas, const Figure *figure) {
    if (figure->shape == SHAPE_CELL) {
        canvas_fill_cells(canvas, figure->cells, figure->ink);
        return MAZED_OK;
    }
    MazedStatus status = MAZED_OK;
    if (figure->rim * canvas->scale >= 0.5) {
        status = draw_layer(canvas, figure, figure->size + 2 * figure->rim, figure->rim_ink);
    }
    return status == MAZED_OK ? draw_layer(canvas, figure, figure->size, figure->ink) : status;
}
