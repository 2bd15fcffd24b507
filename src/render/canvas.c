/* Figures as pixels. Nothing is blended, so that a picture needs few colours and packs small. */
#include "render/canvas.h"

/* Fills the pixels of row `y` whose middles lie from `left` to `right`. */
static void fill_run(Canvas *canvas, int32_t y, double left, double right, Ink ink) {
    int32_t first = left > 0 ? (int32_t)(left + 0.5) : 0;
    int32_t end = right < canvas->width ? (int32_t)(right + 0.5) : canvas->width;
    if (y >= 0 && y < canvas->height && first < end) {
        memset(canvas->inks + (size_t)y * (size_t)canvas->width + first, ink,
               (size_t)(end - first));
    }
}

/* Draws a mark `size` pixels wide, about a point in pixels, and half a pixel at least on either
 * side of its centre. */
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

/* One layer of a figure. Its measures are in pixels. */
typedef struct {
    Pen pen;
    Canvas *canvas;
    Shape shape;
    double size;
    Ink ink;
    double dash_unit;
    Point last;
    double travelled;
} PixelPen;

/* Moves a disc along the line, in steps that leave its edge smooth. */
static void draw_line(PixelPen *pen, Point to) {
    Point way = point_way(pen->last, to);
    double length = point_length(way);
    int64_t steps = (int64_t)ceil(fmax(fabs(way.x), fabs(way.y)) / fmax(sqrt(pen->size) / 2, 1));
    for (int64_t taken = 0; taken <= steps && pen_go_on(&pen->pen, 1 + (uint64_t)pen->size);
         taken++) {
        double part = taken ? (double)taken / (double)steps : 0;
        if (pen->shape == SHAPE_LINE ||
            fmod((pen->travelled + length * part) / pen->dash_unit, DASH_PERIOD) <= DASH_LENGTH) {
            stamp(pen->canvas, SHAPE_DISC, point_along(pen->last, way, part), pen->size, pen->ink);
        }
    }
    pen->travelled += length;
}

static void put_point(Pen *base, Point point, bool joins_last) {
    PixelPen *pen = (PixelPen *)base;
    point = (Point){point.x * pen->canvas->scale, point.y * pen->canvas->scale};
    if (!shape_is_line(pen->shape)) {
        stamp(pen->canvas, pen->shape, point, pen->size, pen->ink);
    } else if (joins_last) {
        draw_line(pen, point);
    }
    pen->last = point;
}

static MazedStatus draw_layer(Canvas *canvas, const Figure *figure, double size, Ink ink) {
    bool fills_cell = figure->shape == SHAPE_CELL;
    PixelPen pen = {.pen = {put_point, .meter = &canvas->meter},
                    .canvas = canvas,
                    .shape = fills_cell ? SHAPE_SQUARE : figure->shape,
                    .size = (fills_cell ? 1 : size) * canvas->scale,
                    .ink = ink,
                    .dash_unit = fmax(figure->size * canvas->scale, 1)};
    figure->trace(figure, &pen.pen);
    return pen.pen.status;
}

MazedStatus canvas_draw(Canvas *canvas, const Figure *figure) {
    MazedStatus status = MAZED_OK;
    if (figure->shape != SHAPE_CELL && figure->rim * canvas->scale >= 0.5) {
        status = draw_layer(canvas, figure, figure->size + 2 * figure->rim, figure->rim_ink);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return draw_layer(canvas, figure, figure->size, figure->ink);
}
