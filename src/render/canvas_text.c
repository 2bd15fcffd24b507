/* A character per cell, or for a terminal a coloured block with that character in it. */
#include "grid/route.h"
#include "render/canvas.h"

enum {
    MOST_DOUBLED_COLUMNS = 40, /* two characters make a square cell, where 80 columns allow it */
    MOST_COLOURED_CELLS = 1 << 20,
};

static char character_of(Ink ink) {
    static const char PLAIN[INK_TERRAIN] = {
        [INK_OPEN] = '.',    [INK_WALL] = '#',        [INK_PALE_WALL] = '#',
        [INK_BLOCKED] = 'X', [INK_ROUTE] = '*',       [INK_SMOOTH] = '+',
        [INK_SOURCE] = 'S',  [INK_DESTINATION] = 'E', [INK_STOP] = 'V',
    };
    if (ink >= INK_HEAT) {
        return (char)('0' + (ink - INK_HEAT) * 10 / HEAT_SHADES);
    }
    if (ink >= INK_TERRAIN) {
        return (char)('2' + (ink - INK_TERRAIN));
    }
    return PLAIN[ink];
}

static MazedStatus paint_cells(Canvas *canvas, const Scene *scene) {
    MazedStatus status = MAZED_OK;
    if (scene->route && route_exists(scene->route)) {
        Figure route = {
            .shape = SHAPE_LINE, .cells = cell_list_view(&scene->route->corners), .ink = INK_ROUTE};
        status = canvas_draw(canvas, &route);
    }
    canvas_fill_cells(canvas, scene->smooth, INK_SMOOTH);
    canvas_fill_cells(canvas, scene->stops, INK_STOP);
    canvas_fill_cells(canvas, scene->destinations, INK_DESTINATION);
    canvas_fill_cells(canvas, scene->sources, INK_SOURCE);
    return status;
}

static MazedStatus write_plain(Canvas *canvas, Buffer *out) {
    char characters[INK_COUNT];
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        characters[ink] = character_of(ink);
    }
    size_t width = (size_t)canvas->width;
    char *text = buffer_reserve(out, (width + 1) * (size_t)canvas->height);
    MazedStatus status = text ? MAZED_OK : MAZED_NO_MEMORY;
    const uint8_t *ink = canvas->inks;
    for (int32_t y = 0; status == MAZED_OK && y < canvas->height; y++) {
        for (size_t x = 0; x < width; x++) {
            *text++ = characters[*ink++];
        }
        *text++ = '\n';
        out->size += width + 1;
        status = stop_meter_add(&canvas->meter, width);
    }
    return status;
}

/* The nearest of the 6x6x6 colours that nearly every terminal has, and black or white upon it. */
static void write_colour(Ink ink, Buffer *out) {
    enum { FIRST_COLOUR = 16, BLACK = 16, WHITE = 231 };
    uint32_t colour = ink_colour(ink);
    int index = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
        int level = (int)(colour >> shift & 0xff);
        index = index * 6 + (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    bool is_dark = (colour >> 8 & 0xff) < 140;
    buffer_printf(out, "\033[48;5;%d;38;5;%dm", FIRST_COLOUR + index, is_dark ? WHITE : BLACK);
}

static MazedStatus write_coloured(Canvas *canvas, Buffer *out) {
    MazedStatus status = MAZED_OK;
    const uint8_t *ink = canvas->inks;
    for (int32_t y = 0; status == MAZED_OK && y < canvas->height; y++) {
        for (int32_t x = 0; x < canvas->width; x++, ink++) {
            if (x == 0 || *ink != ink[-1]) {
                write_colour(*ink, out);
            }
            char cell[] = {character_of(*ink), ' '};
            bool is_plain_ground = *ink == INK_OPEN || *ink == INK_WALL;
            buffer_append(out, is_plain_ground ? "  " : cell,
                          canvas->width <= MOST_DOUBLED_COLUMNS ? 2 : 1);
        }
        buffer_append_text(out, "\033[0m\n");
        status = stop_meter_add(&canvas->meter, (uint64_t)canvas->width);
    }
    return status;
}

MazedStatus canvas_write_text(Canvas *canvas, const Scene *scene, bool in_colour, Buffer *out) {
    MazedStatus status = paint_cells(canvas, scene);
    if (status != MAZED_OK) {
        return status;
    }
    return in_colour && canvas->width * canvas->height <= MOST_COLOURED_CELLS
               ? write_coloured(canvas, out)
               : write_plain(canvas, out);
}
