/* One line of a line drawing, as the ink in each of its columns. */
#ifndef MAZED_FORMAT_ROOMS_GLYPHS_H
#define MAZED_FORMAT_ROOMS_GLYPHS_H

#include "base/buffer.h"
#include "base/span.h"
#include "grid/maze.h"

enum {
    /* The arms that leave a character's centre. */
    INK_DOWN = 1,
    INK_RIGHT = 2,
    INK_UP = 4,
    INK_LEFT = 8,
    INK_POST = 16,
    INK_UNDERSCORE = 32,
    INK_BOX = 64,
    INK_TEXT = 128, /* anything else that shows */
    INK_BAR = INK_UP | INK_DOWN,
    INK_DASH = INK_LEFT | INK_RIGHT,
    INK_ACROSS = INK_DASH | INK_UNDERSCORE,
    INK_LINE = INK_BAR | INK_ACROSS | INK_POST,
};

/* Start it as {0}. */
typedef struct {
    Span line;
    size_t count;
    uint8_t all; /* the ink of the whole line */
    Buffer ink;  /* a byte for each column */
    /* A place in the line, which makes a walk from left to right take linear time. */
    size_t known_column;
    const char *known_at;
} Glyphs;

/* `style` may still be unknown. Returns false when out of memory. */
bool glyphs_read(Glyphs *glyphs, Span line, LineStyle style);

/* Editors trim lines, so what lies beyond the end is blank. */
static inline uint8_t glyph_at(const Glyphs *glyphs, size_t column) {
    return column < glyphs->count ? (uint8_t)glyphs->ink.data[column] : 0;
}

static inline uint8_t glyphs_between(const Glyphs *glyphs, size_t first, size_t end) {
    uint8_t ink = 0;
    for (size_t column = first; column < end; column++) {
        ink |= glyph_at(glyphs, column);
    }
    return ink;
}

/* The text of the columns from `first` to before `end`. */
Span glyphs_text(Glyphs *glyphs, size_t first, size_t end);

#endif
