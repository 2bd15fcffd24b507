#include "render/render.h"

#include "render/canvas.h"

enum { SMALLEST_SCALE_FOR_DARK_WALLS = 10 };

static MazedStatus write_png(Canvas *canvas, const Scene *scene, Buffer *out) {
    Figures figures = figures_of(scene);
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; status == MAZED_OK && i < figures.count; i++) {
        status = canvas_draw(canvas, &figures.each[i]);
    }
    return status == MAZED_OK ? canvas_write_png(canvas, out) : status;
}

MazedStatus render_scene(const Scene *scene, PictureFormat format, const MazedStop *stop,
                         Buffer *out) {
    int32_t scale = figures_scale(scene);
    bool is_text = format == PICTURE_TEXT || format == PICTURE_COLOUR_TEXT;
    bool has_dark_walls = is_text || scene->field || scale >= SMALLEST_SCALE_FOR_DARK_WALLS;
    Canvas canvas;
    MazedStatus status = canvas_paint_ground(&canvas, scene, format == PICTURE_PNG ? scale : 1,
                                             has_dark_walls ? INK_WALL : INK_PALE_WALL, stop);
    if (status == MAZED_OK) {
        status = is_text ? canvas_write_text(&canvas, scene, format == PICTURE_COLOUR_TEXT, out)
                 : format == PICTURE_SVG ? canvas_write_svg(&canvas, scene, out)
                                         : write_png(&canvas, scene, out);
    }
    canvas_free(&canvas);
    return status == MAZED_OK && out->failed ? MAZED_NO_MEMORY : status;
}
