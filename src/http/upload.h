/* A request's body as it arrives, within the memory budget. Start it as {0}. */
#ifndef MAZED_HTTP_UPLOAD_H
#define MAZED_HTTP_UPLOAD_H

#include <stdint.h>

#include "base/problem.h"

typedef struct {
    char *data; /* with a NUL after it; NULL until a byte has come */
    size_t size;
    size_t capacity;
    size_t limit;
    size_t claimed;         /* by Content-Length; 0 if unknown */
    size_t packed_capacity; /* of the body that it is inflated from, which is no rival */
} Upload;

/* Fails with too_large if `claimed` bytes could never be held. It allocates nothing. */
bool upload_begin(Upload *upload, uint64_t claimed, uint64_t max_body, Problem *problem);

/* Fails with too_large or overloaded, and then frees what had come. */
bool upload_append(Upload *upload, const char *bytes, size_t size, Problem *problem);

/* Gives back the room that the body did not need. `data` may move. */
void upload_end(Upload *upload);

/* Any thread may call it. */
void upload_free(Upload *upload);

#endif
