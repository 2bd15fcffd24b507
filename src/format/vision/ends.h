/* Where a maze whose outline is known begins and ends, and the floor that leads there. */
#ifndef MAZED_FORMAT_VISION_ENDS_H
#define MAZED_FORMAT_VISION_ENDS_H

#include "format/vision/outline.h"
#include "format/vision/paint.h"

typedef enum {
    ENDS_UNKNOWN,
    ENDS_AT_OPENINGS,
    ENDS_AT_MARKS,
    ENDS_AT_OPENING_AND_MARK,
    ENDS_AT_OPENING_AND_CENTRE,
} EndsKind;

typedef struct {
    EndsKind kind;
    MazedCell cells[2]; /* the source and the destination */
} Ends;

/* The marks that belong to the maze: those in it, and those beside an opening, which they stand
 * for. Icons and pictures elsewhere on the page do not. */
Marks marks_of_maze(const Marks *all, const Outline *outline);

/* All that is not wall within the outline, and a doorstep outside each opening. */
Bitmap floor_of_maze(Analysis *analysis, const Bitmap *walls, const Outline *outline,
                     const Marks *marks);

Ends ends_of_maze(Analysis *analysis, const Outline *outline, const Marks *marks,
                  const Bitmap *floor);

#endif
