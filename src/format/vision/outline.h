/* The outline of a maze and its openings, found among dark pixels.
 *
 * The outside is all that a disc too wide for the corridors can reach, so an outline may have any
 * shape. An opening is where the corridors meet that outside.
 *
 *        Start            . . . . . .
 *     +--+  +--+          .+--+oo+--+.       . outside
 *     |     |  |    ->    .|     |  |.       o opening
 *     |  +--+  +--+       .|  +--+  +--+. */
#ifndef MAZED_FORMAT_VISION_OUTLINE_H
#define MAZED_FORMAT_VISION_OUTLINE_H

#include "format/vision/bitmap.h"

enum { MOST_OPENINGS = 12 };

/* Outline.winding is about n/2 for n by n rooms. The more a floor winds, the less else it takes to
 * believe that it is a maze. */
#define WINDING_OF_TINY 1.5    /* enough with two openings */
#define WINDING_OF_SMALL 2     /* enough with any closed outline */
#define WINDING_OF_CLEAR 3     /* little but a maze reaches it */
#define WINDING_OF_INTRICATE 4 /* it outweighs signs of a cave */
#define WINDING_OF_LARGE 5     /* enough without a closed outline */

typedef struct {
    MazedCell cell;    /* its middle */
    int32_t clearance; /* the radius of the largest square around that which holds no wall */
} Opening;

typedef enum {
    OUTLINE_NONE,
    OUTLINE_BROKEN, /* the walls are those of a maze, but much of its edge is open */
    OUTLINE_CLOSED,
} OutlineKind;

/* All but `kind` may be unset under OUTLINE_NONE. */
typedef struct {
    OutlineKind kind;
    int32_t corridor;                /* the usual width, in pixels */
    int32_t pitch;                   /* that and a wall: the width of a room */
    double winding;                  /* the edge of its floor over that of its box */
    bool is_regular;                 /* it has little but corridors of about that width */
    bool is_whole;                   /* one region is most of its floor */
    bool is_in_two;                  /* one or two are nearly all of it */
    Bitmap walls;                    /* without specks, arrows and captions */
    Bitmap inside;                   /* walls included */
    Bitmap corridors;                /* the floor inside, but for small pockets */
    Box box;                         /* of the corridors */
    size_t opening_count;            /* MOST_OPENINGS stands for that many or more */
    Opening openings[MOST_OPENINGS]; /* in reading order */
} Outline;

Outline outline_find(Analysis *analysis, const Bitmap *dark);
void outline_free(Outline *outline); /* its measures and openings stay */

/* Whether it has two openings, and they are not just the two sides of an arrow or a caption. */
bool outline_has_two_ends(const Outline *outline);

/* The usual width of the gaps between set pixels; 0 if there are none. */
int32_t outline_corridor_width(const Bitmap *walls);

/* Erases the region with the largest box, which may be a frame or the table under a page. */
void outline_erase_frame(Analysis *analysis, Bitmap *dark);

#endif
