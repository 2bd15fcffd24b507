/* What a reading saw of a maze's values, as evidence for advice. How often a value without a
 * meaning occurs, and where, tells a mark from a wall or a kind of ground, so a maze that fails on
 * one is read once more to count them. */
#ifndef MAZED_FORMAT_CENSUS_H
#define MAZED_FORMAT_CENSUS_H

#include "base/hint.h"
#include "format/legend.h"

enum { CENSUS_MAX_VALUES = 4 };

typedef struct {
    char text[32]; /* as a query string would spell it; empty if it is too long */
    bool is_number;
    size_t count;
    size_t on_border;
} CountedValue;

/* Start it as {0}. */
typedef struct {
    bool is_of_text;  /* the values were written out, in text or JSON, with their usual meanings */
    bool is_of_array; /* they were the items of an .npy file */
    bool is_of_level; /* they were the tiles of a whole Tiled map */
    bool has_minus_one;
    bool has_nan;
    bool has_flipped_tile; /* a number that is a small one with some of its top four bits set */
    bool has_floor;        /* an open value that is no mark */
    bool has_masks;
    bool has_source;
    bool has_destination;
    char floor_like; /* a wall character that others draw their floors with, or 0 */
    void (*advise_without_route)(Hint *hint); /* for such an answer, or NULL */
    bool is_needed;                           /* the reading failed on a value without a meaning */
    bool is_taken; /* set it, and such values are counted, and read as open cells */
    CountedValue values[CENSUS_MAX_VALUES];
    size_t count;
    bool has_more; /* than there is room for, which ends the reading */
} Census;

void census_note(Census *census, CellValue value, CellKind kind);

/* Counts a value without a meaning. Returns false if there is no room. */
bool census_add(Census *census, CellValue value, bool is_on_border);

#endif
