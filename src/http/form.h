/* What the parts of a form mean. The part `map` is the body proper. The others are the files that
 * it names, and options as in a query string. Start it as {0}. */
#ifndef MAZED_HTTP_FORM_H
#define MAZED_HTTP_FORM_H

#include "request/request.h"

typedef struct {
    Buffer parts; /* of FormPart */
    Buffer options;
} Form;

/* `body` is the request's, and is split in place. The request is then pointed at the parts and at
 * the form. A body that is no form, whatever was declared, is left as it is. */
bool form_read(Form *form, const char *content_type, char *body, CallInput *request,
               const MazedStop *stop, Problem *problem);

void form_free(Form *form);

/* Such a body is never split: this is what curl declares for any. The type may be NULL. */
bool form_is_url_encoded(const char *content_type);

#endif
