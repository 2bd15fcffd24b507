/* A body of multipart/form-data. The part `map` is the body proper. The others are the files that
 * it names, and options as in a query string. Start it as {0}. */
#ifndef MAZED_HTTP_FORM_H
#define MAZED_HTTP_FORM_H

#include <microhttpd.h>

#include "request/request.h"

typedef struct {
    Buffer parts;
    Buffer names;
    Buffer options;
} Form;

bool form_is_declared(const char *content_type);

/* `body` is the request's, and is overwritten with the parts. The request is then pointed at them
 * and at the form. A body that is no form, whatever was declared, is left as it is. */
bool form_read(Form *form, struct MHD_Connection *connection, char *body, CallInput *request,
               const MazedStop *stop, Problem *problem);

void form_free(Form *form);

#endif
