/* Tells a JSON body from a file, and parses it. */
#ifndef MAZED_REQUEST_BODY_H
#define MAZED_REQUEST_BODY_H

#include "json/parser.h"

/* Whether the body opens with {, [[ or [", and not as a matrix that a program printed. */
bool body_is_json(const char *body);

/* Whether a body that is not valid JSON after all is a bare matrix with comments, or with words
 * such as Infinity. */
bool body_is_source_code(const char *body);

/* An object, or the maze as a bare array; NULL on failure. `body` has a NUL after it, and must
 * outlive the result. With `fast_lane` the cells stay text (format/json/document.h); without it
 * cJSON parses it all, which tests compare with. */
const cJSON *json_body_parse(JsonParser *parser, const char *body, size_t size, bool fast_lane,
                             Problem *problem);

#endif
