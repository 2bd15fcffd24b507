/* What a reading saw of a maze's values, as evidence for advice. */
#ifndef MAZED_FORMAT_EVIDENCE_H
#define MAZED_FORMAT_EVIDENCE_H

#include "base/hint.h"
#include "format/legend.h"

enum { HISTOGRAM_MOST_VALUES = 4 };

typedef struct {
    char text[32]; /* as a query string would spell it; empty if it is too long */
    bool is_number;
    size_t count;
    size_t on_border;
} CountedValue;

/* The values that have no meaning. How often one occurs, and where, tells a mark from a wall or a
 * kind of ground, so a maze that fails on one is read once more to count them. Start it as {0}. */
typedef struct {
    CountedValue values[HISTOGRAM_MOST_VALUES];
    size_t count;
    bool has_more; /* than there is room for, which ends the reading */
} Histogram;

/* Returns false if there is no room. */
bool histogram_add(Histogram *histogram, CellValue value, bool is_on_border);

/* Start it as {0}. */
typedef struct {
    bool is_of_text;  /* the values were written out, in text or JSON, with their usual meanings */
    bool is_of_array; /* they were the items of an .npy file */
    bool is_of_level; /* they were the tiles of a whole Tiled map */
    bool is_of_layer; /* they were those of one layer */
    bool has_minus_one;
    bool has_infinity; /* or null, as a wall */
    bool has_nan;
    bool has_flipped_tile; /* a number that is a small one with some of its top four bits set */
    bool has_floor;        /* an open value that is no mark */
    bool has_masks;
    bool has_source;
    bool has_destination;
    char floor_like; /* a wall character that others draw their floors with, or 0 */
    void (*advise_without_route)(Hint *hint); /* for such an answer, or NULL */
    bool has_unknown;                         /* the reading failed on a value without a meaning */
    Histogram *unknown; /* if set, such values are counted here, and read as open cells */
} Evidence;

void evidence_note(Evidence *evidence, CellValue value, CellKind kind);

#endif
