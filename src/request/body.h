/* A request's body: what can be told of it before it is decoded, and parsing it if it is JSON. */
#ifndef MAZED_REQUEST_BODY_H
#define MAZED_REQUEST_BODY_H

#include "request/request.h"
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

/* Refuses what an HTTP client sends in place of a file's content when it is called in the wrong
 * way: the file's name, or a form without its Content-Type. */
bool check_body_is_content(const CallInput *request, Problem *problem);

/* A large body is decoded on a worker, but its timeout_ms must also hold while it waits for one.
 * This returns it if it is plain digits in the query string or near either end of a JSON object,
 * and else 0. It takes constant time, and for a valid request never differs from decoding. */
uint64_t early_timeout_ms(const CallInput *request);

#endif
