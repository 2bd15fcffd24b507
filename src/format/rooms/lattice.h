/* Finding a line drawing in text. Its lines lie on a lattice, whose pitch is whatever fits them:
 *
 *     +--+--+      _____      ┌───┬───┐     ┌─┬─┐
 *     |     |     |_ _  |     │   │   │     │ ╵ │
 *     +--+  +     |_____|     │   ╵   │     └───┘
 *
 * Every `down`-th line, from the top one, is a line of floors. The others hold bars and marks, as
 * a line of underscores does too. Box characters may do without them: their arms are the bars. */
#ifndef MAZED_FORMAT_ROOMS_LATTICE_H
#define MAZED_FORMAT_ROOMS_LATTICE_H

#include "format/readers.h"
#include "format/rooms/glyphs.h"

typedef struct {
    Reading *reading;
    LineStyle style;
    Lines above;   /* on the line before the top one */
    size_t height; /* in lines below the top one, blank ones aside */
    size_t left;   /* the first column */
    size_t width;  /* in columns after that */
    size_t across; /* the pitch */
    size_t down;
    size_t odd_line;   /* the first that did not fit, or 0 if the bottom one is missing */
    bool has_opening;  /* some line of the lattice is not drawn */
    size_t text_count; /* the rooms with text in them, if none is */
    Glyphs glyphs;     /* of the line at hand */
} Lattice;

typedef enum {
    LATTICE_NONE,
    LATTICE_UNEVEN, /* lines, but on no lattice: a floor plan, or a damaged drawing */
    LATTICE_FOUND,
} LatticeFit;

/* Set `reading` and zero the rest. A lack of memory ends the reading's deadline. */
LatticeFit lattice_find(Lattice *lattice, Span text);
void lattice_free(Lattice *lattice);

/* Moves to the next line that is not blank, and reads its glyphs. */
bool lattice_next_line(Lattice *lattice, Lines *lines);

/* Whether arms stand for the bars or the floors, as there is no room for characters of their own.
 */
static inline bool lattice_is_compact(const Lattice *lattice) {
    return lattice->style.kind == LINES_BOX && lattice->down == 1;
}

/* Where every line is drawn around more text than two marks, the lines only rule a table of cells.
 */
static inline bool lattice_is_table(const Lattice *lattice) {
    return !lattice->has_opening && lattice->text_count > 2;
}

static inline bool lattice_line_has_bars(const Lattice *lattice, size_t y) {
    return y % lattice->down != 0 || (y > 0 && lattice->style.kind == LINES_UNDERSCORES);
}

#endif
