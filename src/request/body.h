/* Parses a request's JSON. The maze's cells, which are nearly all of it, are checked but left as
 * text, since their meaning depends on fields that may come later. cJSON parses the rest, with an
 * empty array in their place. */
#ifndef MAZED_REQUEST_BODY_H
#define MAZED_REQUEST_BODY_H

#include "format/json/cursor.h"

typedef struct {
    const cJSON *root; /* an object, or the maze as a bare array */
    CellArray cells;   /* `maze` or `maze.data`, if its `text` is set */
} JsonBody;

/* Whether the body opens with {, [[ or [", and not as a matrix that a program printed. */
bool body_is_json(const char *body);

/* Whether a body that is not valid JSON after all is a bare matrix with comments, or with words
 * such as Infinity. */
bool body_is_source_code(const char *body);

/* `body` has a NUL after it, and must outlive the result. Without `fast_lane` cJSON parses it all,
 * which tests compare with. */
bool json_body_parse(JsonParser *parser, const char *body, size_t size, bool fast_lane,
                     JsonBody *json, Problem *problem);

#endif
