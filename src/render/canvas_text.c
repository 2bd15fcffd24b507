/* Characters, or for a terminal coloured blocks with the characters in them. A cell is one
 * character, but hexagons are staggered, and fences make a line drawing:
 *
 *     S*.#     S * . #     S   .       +---+---+---+
 *     .*>a      . * * E      *   #     | S * * |   |
 *                          .   *       +---+ * +-v-+ */
#include "base/memory.h"
#include "grid/links.h"
#include "grid/route.h"
#include "render/canvas.h"
#include "render/fence.h"

enum {
    MOST_DOUBLED_COLUMNS = 40, /* two characters make a square cell, where 80 columns allow it */
    MOST_COLOURED_CELLS = 1 << 20,
    USUAL_ROOM_WIDTH = 3,
    BOX_GLYPH = 0x80, /* with a bit for each Direction in which it has an arm */
};

static const char ARROWS[STRAIGHT_DIRECTIONS + 1] = "v>^<";
static const char LINK_LETTERS[] = "abcdefghijklmnpqrstuwyz"; /* none that look like other signs */

typedef struct {
    const MazedGrid *grid;
    LineStyle lines;
    size_t width;
    size_t height;
    char *glyphs;  /* row by row, each with a line feed after it */
    uint8_t *inks; /* likewise; NULL without colour */
    StopMeter *meter;
} Page;

static char glyph_of(Ink ink) {
    static const char PLAIN[INK_TERRAIN] = {
        [INK_OPEN] = '.',    [INK_WALL] = '#',        [INK_ONE_WAY] = '.',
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

/* The line and the column of a cell's character. */
static MazedCell place_of(const Page *page, MazedCell cell) {
    const MazedGrid *grid = page->grid;
    int32_t pitch = page->lines.room_width + 1;
    if (grid->hex) {
        MazedCell place = hex_doubled(grid->hex, cell);
        return hex_shifts_rows(grid->hex) ? place : (MazedCell){place.row, 2 * place.col};
    }
    return grid->has_fences ? (MazedCell){2 * cell.row + 1, pitch * cell.col + pitch / 2} : cell;
}

static void put(Page *page, MazedCell place, char glyph, Ink ink) {
    size_t at = (size_t)place.row * (page->width + 1) + (size_t)place.col;
    page->glyphs[at] = glyph;
    if (page->inks) {
        page->inks[at] = (uint8_t)ink;
    }
}

/* Fills the columns between the two posts on either side of `place`. */
static void put_span(Page *page, MazedCell place, char glyph, Ink ink) {
    int32_t post = place.col - (page->lines.room_width + 1) / 2;
    for (int32_t i = 1; i <= page->lines.room_width; i++) {
        put(page, (MazedCell){place.row, post + i}, glyph, ink);
    }
}

static void put_cell(Page *page, MazedCell cell, char glyph, Ink ink) {
    MazedCell place = place_of(page, cell);
    if (page->grid->has_fences) {
        put_span(page, place, ink == INK_WALL ? '#' : ' ', ink);
        glyph = (char)(glyph == '.' ? ' ' : glyph);
    }
    put(page, place, glyph, ink);
}

static void put_cells(Page *page, MazedCells cells, Ink ink) {
    for (size_t i = 0; i < cells.count; i++) {
        put_cell(page, cells.cells[i], glyph_of(ink), ink);
    }
}

static void put_ground_row(Page *page, int32_t row, const uint8_t *inks, const char *glyphs) {
    const MazedGrid *grid = page->grid;
    if (grid_is_plain(grid) && !page->inks) {
        char *line = page->glyphs + (size_t)row * (page->width + 1);
        for (int32_t col = 0; col < grid->cols; col++) {
            line[col] = glyphs[inks[col]];
        }
        return;
    }
    for (MazedCell cell = {row, 0}; cell.col < grid->cols; cell.col++) {
        Ink ink = inks[cell.col];
        char glyph = glyphs[ink];
        bool is_ground = ink == INK_ONE_WAY || (ink >= INK_TERRAIN && ink < INK_HEAT);
        for (Direction way = DOWN; is_ground && way <= LEFT; way++) {
            glyph = (char)(grid_is_one_way(grid, grid_node(grid, cell), way) ? ARROWS[way] : glyph);
        }
        put_cell(page, cell, glyph, ink);
    }
}

static Fence fence_above(const MazedGrid *grid, int32_t row, int32_t col) {
    return col >= 0 && col < grid->cols ? fence_before(grid, (MazedCell){row, col}, DOWN)
                                        : FENCE_NONE;
}

static Fence fence_left_of(const MazedGrid *grid, int32_t row, int32_t col) {
    return row >= 0 && row < grid->rows ? fence_before(grid, (MazedCell){row, col}, RIGHT)
                                        : FENCE_NONE;
}

static char line_glyph(const Page *page, unsigned arms, char in_ascii) {
    return (char)(page->lines.kind == LINES_BOX ? BOX_GLYPH | arms : (unsigned)in_ascii);
}

/* The posts and fences above the cells of `row`, and those beside them. */
static void put_fence_row(Page *page, int32_t row) {
    const MazedGrid *grid = page->grid;
    for (int32_t col = 0; col <= grid->cols; col++) {
        MazedCell post = {2 * row, (page->lines.room_width + 1) * col};
        Fence above = fence_above(grid, row, col);
        Fence left = fence_left_of(grid, row, col);
        unsigned arms = (left != FENCE_NONE) << DOWN | (above != FENCE_NONE) << RIGHT |
                        (fence_left_of(grid, row - 1, col) != FENCE_NONE) << UP |
                        (fence_above(grid, row, col - 1) != FENCE_NONE) << LEFT;
        put(page, post, line_glyph(page, arms, page->lines.post), INK_OPEN);
        MazedCell side = cell_step(place_of(page, (MazedCell){row, col}), UP);
        if (above != FENCE_NONE) {
            put_span(page, side, line_glyph(page, 1 << LEFT | 1 << RIGHT, '-'), INK_OPEN);
        }
        if (above != FENCE_NONE && above != FENCE_SHUT) {
            put(page, side, ARROWS[above == FENCE_PASSED_FORWARD ? DOWN : UP], INK_OPEN);
        }
        if (left == FENCE_SHUT) {
            put(page, cell_step(post, DOWN), line_glyph(page, 1 << UP | 1 << DOWN, '|'), INK_OPEN);
        } else if (left != FENCE_NONE) {
            put(page, cell_step(post, DOWN), ARROWS[left == FENCE_PASSED_FORWARD ? RIGHT : LEFT],
                INK_OPEN);
        }
    }
}

static MazedStatus put_ground(Page *page, const Canvas *ground) {
    const MazedGrid *grid = page->grid;
    char glyphs[INK_COUNT];
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        glyphs[ink] = glyph_of(ink);
    }
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; status == MAZED_OK && row <= grid->rows; row++) {
        if (grid->has_fences) {
            put_fence_row(page, row);
        }
        if (row < grid->rows) {
            put_ground_row(page, row, ground->inks + (size_t)row * (size_t)grid->cols, glyphs);
        }
        status = stop_meter_add(page->meter, (uint64_t)grid->cols);
    }
    return status;
}

/* In a line drawing the route also shows in the side that it crosses, unless a ledge does. */
static void put_crossing(Page *page, MazedCell cell, Direction side) {
    MazedCell place = place_of(page, cell);
    place.row += DIRECTION_ROW[side];
    if (side == LEFT || side == RIGHT) {
        place.col = (page->lines.room_width + 1) * (cell.col + (side == RIGHT));
    }
    if (page->glyphs[(size_t)place.row * (page->width + 1) + (size_t)place.col] == ' ') {
        put(page, place, '*', INK_ROUTE);
    }
}

static MazedStatus put_route(Page *page, const MazedRoute *route) {
    RouteWalk walk = route_walk(route);
    route_walk_next(&walk);
    put_cell(page, walk.cell, '*', INK_ROUTE);
    MazedStatus status = MAZED_OK;
    for (MazedCell last = walk.cell; status == MAZED_OK && route_walk_next(&walk);
         last = walk.cell) {
        put_cell(page, walk.cell, '*', INK_ROUTE);
        if (page->grid->has_fences && walk.way < STRAIGHT_DIRECTIONS) {
            put_crossing(page, last, walk.direction);
            put_crossing(page, walk.cell, direction_opposite(walk.direction));
        }
        status = stop_meter_add(page->meter, 1);
    }
    return status;
}

static MazedStatus put_scene(Page *page, const Canvas *ground, const Scene *scene) {
    MazedStatus status = put_ground(page, ground);
    if (status == MAZED_OK && scene->route && route_exists(scene->route)) {
        status = put_route(page, scene->route);
    }
    put_cells(page, scene->smooth, INK_SMOOTH);
    for (size_t i = 0; i < grid_link_count(page->grid); i++) {
        const MazedLink *link = &page->grid->links->links[i];
        put_cell(page, link->from, LINK_LETTERS[i % strlen(LINK_LETTERS)], INK_LINK);
        put_cell(page, link->to, LINK_LETTERS[i % strlen(LINK_LETTERS)], INK_LINK);
    }
    put_cells(page, scene->stops, INK_STOP);
    put_cells(page, scene->destinations, INK_DESTINATION);
    put_cells(page, scene->sources, INK_SOURCE);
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

static void write_glyph(const Page *page, uint8_t glyph, Buffer *out) {
    static const char *const BOX[] = {"·", "╷", "╶", "┌", "╵", "│", "└", "├",
                                      "╴", "┐", "─", "┬", "┘", "┤", "┴", "┼"};
    if (glyph & BOX_GLYPH) {
        buffer_append_text(out, BOX[glyph - BOX_GLYPH]);
        return;
    }
    bool is_blank = page->inks && (glyph == '#' || (glyph == '.' && !page->grid->hex));
    bool is_doubled =
        page->width == (size_t)page->grid->cols && page->width <= MOST_DOUBLED_COLUMNS;
    char cell[] = {(char)(is_blank ? ' ' : glyph), ' '};
    buffer_append(out, cell, is_doubled ? 2 : 1);
}

/* For a page whose glyphs are not yet the bytes to send. */
static MazedStatus write_page(const Page *page, Buffer *out) {
    MazedStatus status = MAZED_OK;
    for (size_t y = 0; status == MAZED_OK && y < page->height; y++) {
        size_t first = y * (page->width + 1);
        for (size_t at = first; at < first + page->width; at++) {
            if (page->inks && (at == first || page->inks[at] != page->inks[at - 1])) {
                write_colour(page->inks[at], out);
            }
            write_glyph(page, (uint8_t)page->glyphs[at], out);
        }
        buffer_append_text(out, page->inks ? "\033[0m\n" : "\n");
        status = stop_meter_add(page->meter, page->width);
    }
    return status;
}

/* Underscores leave no room for a route, so such a drawing comes back with dashes. */
static Page page_for(const Scene *scene) {
    const MazedGrid *grid = scene->grid;
    Page page = {grid, .width = (size_t)grid->cols, .height = (size_t)grid->rows};
    if (grid->hex) {
        page.width = 2 * page.width - !hex_shifts_rows(grid->hex);
        page.height *= hex_shifts_rows(grid->hex) ? 1 : 2;
    } else if (grid->has_fences) {
        LineStyle given = scene->lines.kind == LINES_UNDERSCORES ? (LineStyle){0} : scene->lines;
        page.lines = (LineStyle){given.kind, given.room_width ? given.room_width : USUAL_ROOM_WIDTH,
                                 (char)(given.post > ' ' ? given.post : '+')};
        page.width = (page.lines.room_width + 1U) * page.width + 1;
        page.height = 2 * page.height + 1;
    }
    return page;
}

MazedStatus canvas_write_text(Canvas *canvas, const Scene *scene, bool in_colour, Buffer *out) {
    Page page = page_for(scene);
    size_t size = (page.width + 1) * page.height;
    in_colour &= page.width * page.height <= MOST_COLOURED_CELLS;
    bool is_direct = !in_colour && page.lines.kind != LINES_BOX;
    Buffer scratch = {0};
    page.meter = &canvas->meter;
    page.glyphs = buffer_reserve(is_direct ? out : &scratch, size);
    page.inks = in_colour ? memory_zeroed(size, 1) : NULL;
    MazedStatus status = page.glyphs && (page.inks || !in_colour) ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t y = 0; status == MAZED_OK && y < page.height; y++) {
        char *line = memset(page.glyphs + y * (page.width + 1), ' ', page.width);
        line[page.width] = '\n';
    }
    if (status == MAZED_OK) {
        status = put_scene(&page, canvas, scene);
    }
    if (status == MAZED_OK && is_direct) {
        out->size += size;
    } else if (status == MAZED_OK) {
        status = write_page(&page, out);
    }
    buffer_free(&scratch);
    memory_free(page.inks);
    return status;
}
