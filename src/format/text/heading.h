/* What people write above a maze: titles, comments and its size. */
#ifndef MAZED_FORMAT_TEXT_HEADING_H
#define MAZED_FORMAT_TEXT_HEADING_H

#include "format/text/cells.h"
#include "format/text/rows.h"

/* A line such as "10 20", which gives the rows and columns in either order, or only one of them. */
typedef struct {
    size_t line; /* 0 if there is none */
    size_t sides[2];
    size_t side_count;
} SizeLine;

typedef struct {
    Lines rows;     /* what follows the heading */
    Span last_row;  /* the sample that lines of the heading are compared with */
    char separator; /* 0 in a drawing */
    SizeLine size;
    Lines doubtful; /* on a line of the heading that could be a row, if there is one */
} Text;

/* No heading is longer, and no line of one is wider. */
enum { HEADING_MAX_LINES = 100, HEADING_MAX_BYTES = 4096 };

/* Whether a line is prose, a comment or a code fence, as far as can be told from it alone. */
bool heading_is_prose(const Legend *legend, Span line);

/* Moves `text->rows` past titles and a size line. */
void heading_skip(const Legend *legend, Text *text);

/* Starts the builder, unless the heading is doubtful or gives another size. */
bool heading_start_maze(Reading *reading, const Text *text, size_t rows, size_t cols);

#endif
