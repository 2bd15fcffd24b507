#include "render/render.h"

#include "render/canvas.h"

static MazedStatus write_png(Canvas *canvas, const Figures *figures, Buffer *out) {
    MazedStatus status = canvas_enlarge(canvas, figures->scene->grid, figures->scale);
    for (size_t i = 0; status == MAZED_OK && i < figures->count; i++) {
        status = canvas_draw(canvas, &figures->each[i]);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return canvas_write_png(canvas, out);
}

static MazedStatus render_figures(const Scene *scene, PictureFormat format, const MazedStop *stop,
                                  Canvas *canvas, Buffer *out) {
    Figures figures;
    MazedStatus status = figures_of(scene, stop, &figures);
    if (status == MAZED_OK) {
        bool has_dark_walls =
            scene->field || scene->is_puzzle || figures.scale >= SMALLEST_DETAILED_SCALE;
        status =
            canvas_paint_ground(canvas, scene, has_dark_walls ? INK_WALL : INK_PALE_WALL, stop);
    }
    if (status == MAZED_OK) {
        status = format == PICTURE_SVG ? canvas_write_svg(canvas, &figures, out)
                                       : write_png(canvas, &figures, out);
    }
    figures_free(&figures);
    return status;
}

static MazedStatus render_text(Scene scene, bool in_colour, const MazedStop *stop, Canvas *canvas,
                               Buffer *out) {
    scene.backdrop = NULL;
    MazedStatus status = canvas_paint_ground(canvas, &scene, INK_WALL, stop);
    if (status != MAZED_OK) {
        return status;
    }
    return canvas_write_text(canvas, &scene, in_colour, out);
}

MazedStatus render_scene(const Scene *scene, PictureFormat format, const MazedStop *stop,
                         Buffer *out) {
    Canvas canvas = {0};
    MazedStatus status =
        format == PICTURE_TEXT || format == PICTURE_COLOUR_TEXT
            ? render_text(*scene, format == PICTURE_COLOUR_TEXT, stop, &canvas, out)
            : render_figures(scene, format, stop, &canvas, out);
    canvas_free(&canvas);
    if (status != MAZED_OK) {
        return status;
    }
    return out->failed ? MAZED_NO_MEMORY : MAZED_OK;
}
