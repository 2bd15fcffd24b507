/* What an HTTP client sends in place of a file's content, when it is called in the wrong way. */
#ifndef MAZED_REQUEST_STRAY_BODY_H
#define MAZED_REQUEST_STRAY_BODY_H

#include "request/request.h"

bool check_body_is_content(const CallInput *request, Problem *problem);

#endif
