#include "format/rooms/lattice.h"

#include <ctype.h>

#include "base/memory.h"

enum { LONGEST_HEADING = 100, LONGEST_LINE = 1 << 20, WIDEST_PITCH = 32 };

bool lattice_next_line(Lattice *lattice, Lines *lines) {
    while (lines_next(lines) && span_size(lines->line) <= LONGEST_LINE) {
        if (span_is_empty(span_trim(lines->line))) {
            continue;
        }
        if (glyphs_read(&lattice->glyphs, lines->line, lattice->style)) {
            return true;
        }
        lines->deadline->status = MAZED_NO_MEMORY;
    }
    return false;
}

void lattice_free(Lattice *lattice) {
    buffer_free(&lattice->glyphs.ink);
}

static bool is_prose(const Glyphs *glyphs) {
    int letters = 0;
    for (const char *at = glyphs->line.at;
         at < glyphs->line.end && letters < 3 && !(glyphs->all & (INK_BAR | INK_POST)); at++) {
        letters = isalpha((uint8_t)*at) ? letters + 1 : 0;
    }
    return letters == 3;
}

/* By the top line. Its post is what follows its first dashes. */
static LineStyle style_of(Glyphs *top) {
    if (top->all & INK_BOX || !(top->all & INK_DASH)) {
        return (LineStyle){.kind = top->all & INK_BOX ? LINES_BOX : LINES_UNDERSCORES};
    }
    size_t column = 1;
    while (glyph_at(top, column - 1) != INK_DASH || glyph_at(top, column) == INK_DASH) {
        column++;
    }
    Span after = glyphs_text(top, column, column + 1);
    bool is_post = span_size(after) == 1 && is_one_of(*after.at, "oO.:*#");
    return (LineStyle){.kind = LINES_DASHES, .post = (char)(is_post ? *after.at : '+')};
}

/* The top line is the first that has floors, and bars or more posts below it. */
static bool find_top(Lattice *lattice, Lines lines) {
    bool has_floors = false;
    uint8_t posts = 0;
    LineStyle style = {0};
    Lines before = lines;
    for (; lattice_next_line(lattice, &lines) && lines.number <= LONGEST_HEADING; before = lines) {
        Glyphs *glyphs = &lattice->glyphs;
        bool is_top_itself = glyphs->all & INK_BOX && style.kind != LINES_BOX;
        if (has_floors && glyphs->all & (INK_BAR | posts) && !is_top_itself) {
            lattice->style = style;
            return true;
        }
        has_floors = glyphs->all & INK_ACROSS && !is_prose(glyphs);
        posts = glyphs->all & INK_POST;
        style = has_floors ? style_of(glyphs) : (LineStyle){0};
        lattice->above = before;
    }
    return false;
}

static size_t common_divisor(size_t a, size_t b) {
    while (b) {
        size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool has_floors(const Glyphs *glyphs) {
    bool found = glyphs->all & (INK_ACROSS | INK_POST);
    for (size_t column = 0; !found && glyphs->all & INK_BOX && column < glyphs->count; column++) {
        uint8_t arms = glyph_at(glyphs, column) & INK_BAR;
        found = arms == INK_UP || arms == INK_DOWN;
    }
    return found;
}

/* Bars, posts and the ends of box lines stand on the lattice. A dash may be anywhere. */
static void measure_columns(Lattice *lattice, size_t *right) {
    for (size_t column = 0; column < lattice->glyphs.count; column++) {
        uint8_t ink = glyph_at(&lattice->glyphs, column) & (INK_BAR | INK_DASH | INK_POST);
        if (!ink || ink == INK_DASH) {
            continue;
        }
        size_t left = lattice->left < SIZE_MAX ? lattice->left : column;
        lattice->across =
            common_divisor(left < column ? column - left : left - column, lattice->across);
        lattice->left = left < column ? left : column;
        *right = *right > column ? *right : column;
    }
}

/* Finds the extent, and the widest pitch that could fit. */
static void measure(Lattice *lattice) {
    size_t right = 0;
    bool was_floor = false;
    lattice->left = SIZE_MAX;
    Lines lines = lattice->above;
    for (size_t y = 0; lattice_next_line(lattice, &lines) && lattice->glyphs.all & INK_LINE &&
                       !is_prose(&lattice->glyphs);
         y++) {
        if (was_floor && (lattice->glyphs.all & ~INK_TEXT) == INK_DASH) {
            break; /* a rule below the drawing */
        }
        measure_columns(lattice, &right);
        was_floor = has_floors(&lattice->glyphs);
        if (was_floor) {
            lattice->down = common_divisor(y, lattice->down);
        }
        lattice->height = y;
        bool is_too_fine =
            lattice->across == 1 || (lattice->down == 1 && lattice->style.kind == LINES_DASHES);
        lattice->odd_line = is_too_fine && !lattice->odd_line ? lines.number : lattice->odd_line;
    }
    lattice->width = lattice->left < right ? right - lattice->left : 0;
}

/* A floor is whole or absent, though "+ - +" pads it. */
static bool floor_fits(const Lattice *lattice, size_t post) {
    size_t inked = 0;
    size_t blank = 0;
    for (size_t i = 1; i < lattice->across; i++) {
        uint8_t ink = glyph_at(&lattice->glyphs, post + i);
        inked += (ink & INK_ACROSS) != 0;
        blank += !ink;
    }
    bool is_padded = blank == 2 && !glyph_at(&lattice->glyphs, post + 1) &&
                     !glyph_at(&lattice->glyphs, post + lattice->across - 1);
    bool is_door = lattice->style.kind == LINES_DASHES && lattice->glyphs.all & INK_POST && inked &&
                   !glyph_at(&lattice->glyphs, post) &&
                   glyph_at(&lattice->glyphs, post - 1) == INK_DASH;
    return (!inked || !blank || is_padded) && !is_door;
}

/* Where "#" shares a room with anything else, the characters are the cells. */
static bool room_fits(Lattice *lattice, size_t post) {
    Span room = glyphs_text(&lattice->glyphs, post + 1, post + lattice->across);
    return !span_has(room, '#') || span_is_empty(span_trim_end(room, "# _"));
}

static void look_for_table(Lattice *lattice, size_t y, size_t post) {
    uint8_t inside = glyphs_between(&lattice->glyphs, post + 1, post + lattice->across);
    bool lacks_floor = y % lattice->down == 0 && !(inside & INK_ACROSS);
    bool lacks_bar =
        lattice_line_has_bars(lattice, y) && !(glyph_at(&lattice->glyphs, post) & INK_BAR);
    lattice->has_opening |= lacks_floor || lacks_bar;
    lattice->text_count += (inside & INK_TEXT) != 0;
}

/* `bars` counts those of this row so far, by post: each must reach from floor to floor. */
static bool line_fits(Lattice *lattice, size_t y, uint8_t *bars) {
    bool is_floor = y % lattice->down == 0;
    bool has_bars = lattice_line_has_bars(lattice, y);
    size_t whole = lattice->down - (lattice->style.kind != LINES_UNDERSCORES);
    bool has_text = lattice->glyphs.all & INK_TEXT;
    for (size_t x = 0; x <= lattice->width; x += lattice->across, bars++) {
        size_t post = lattice->left + x;
        *bars += has_bars && glyph_at(&lattice->glyphs, post) & INK_BAR;
        if ((is_floor && *bars != 0 && *bars != whole) ||
            (x < lattice->width && ((is_floor && !floor_fits(lattice, post)) ||
                                    (has_text && !room_fits(lattice, post))))) {
            return false;
        }
        if (!lattice->has_opening && x < lattice->width) {
            look_for_table(lattice, y, post);
        }
        *bars = is_floor ? 0 : *bars;
    }
    return true;
}

static bool pitch_fits(Lattice *lattice) {
    uint8_t *bars = memory_zeroed(lattice->width / lattice->across + 1, 1);
    if (!bars) {
        lattice->reading->deadline.status = MAZED_NO_MEMORY;
        return false;
    }
    lattice->has_opening = false;
    lattice->text_count = 0;
    size_t y = 0;
    Lines lines = lattice->above;
    while (y <= lattice->height && lattice_next_line(lattice, &lines) &&
           line_fits(lattice, y, bars)) {
        y++;
    }
    memory_free(bars);
    lattice->odd_line = lattice->odd_line ? lattice->odd_line : lines.number;
    return y > lattice->height;
}

/* A character is taller than wide, so no room has more lines than columns. Where few lines meet,
 * the pitch may be a divisor of the one measured. */
static bool find_pitch(Lattice *lattice) {
    size_t across = lattice->across;
    size_t down = lattice->down;
    size_t narrowest = lattice->style.kind == LINES_BOX ? 1 : 2;
    size_t lowest = lattice->style.kind == LINES_DASHES ? 2 : 1;
    for (size_t x = across < WIDEST_PITCH ? across : WIDEST_PITCH; x >= narrowest; x--) {
        for (size_t y = down < x ? down : x; across % x == 0 && y >= lowest; y--) {
            lattice->across = x;
            lattice->down = y;
            bool splits_bars = y < down && (lattice->style.kind == LINES_DASHES || y == 1) &&
                               lattice->style.kind != LINES_UNDERSCORES;
            if (down % y == 0 && lattice->height % y == 0 && !splits_bars && pitch_fits(lattice)) {
                return true;
            }
        }
    }
    return false;
}

LatticeFit lattice_find(Lattice *lattice, Span text) {
    if ((!span_has(text, '|') && !span_has_text(text, "\xe2\x94") &&
         !span_has_text(text, "\xe2\x95") && !span_has_text(text, "¦")) ||
        !find_top(lattice, lines_of(text, &lattice->reading->deadline))) {
        return LATTICE_NONE;
    }
    measure(lattice);
    bool is_one_room = lattice->across == lattice->width && lattice->down == lattice->height;
    if (lattice->width == 0 || lattice->down == 0) {
        return LATTICE_NONE;
    }
    if (!find_pitch(lattice)) {
        return is_one_room ? LATTICE_NONE : LATTICE_UNEVEN;
    }
    lattice->style.room_width = (uint8_t)(lattice->across - 1);
    return lattice->across == lattice->width && lattice->down == lattice->height ? LATTICE_NONE
                                                                                 : LATTICE_FOUND;
}
