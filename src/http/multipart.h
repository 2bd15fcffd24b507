/* Splits a multipart/form-data body (RFC 7578) into its parts, in place. libmicrohttpd's own reader
 * takes only one spelling of each header, and so refuses the forms of .NET and others. */
#ifndef MAZED_HTTP_MULTIPART_H
#define MAZED_HTTP_MULTIPART_H

#include "base/buffer.h"
#include "base/problem.h"
#include "base/span.h"

enum { MULTIPART_MOST_PARTS = 4096 };

/* All three point into the body, and have a NUL after them. */
typedef struct {
    const char *name;
    const char *file_name; /* "" if there is none */
    Span content;
} FormPart;

bool multipart_is_declared(const char *content_type);

/* Appends a FormPart to `parts` for each part, except for a file input that was left empty. It
 * overwrites the body's headers and boundaries. A body with no boundary in it is no form, whatever
 * was declared: it is left as it is, and `*is_form` is false. */
bool multipart_split(const char *content_type, char *body, size_t size, const MazedStop *stop,
                     Buffer *parts, bool *is_form, Problem *problem);

#endif
