/* What an HTTP client sends in place of a file's content, when it is called in the wrong way. */
#ifndef MAZED_API_STRAY_BODY_H
#define MAZED_API_STRAY_BODY_H

#include "api/api.h"

bool check_body_is_content(const ApiRequest *request, Problem *problem);

#endif
