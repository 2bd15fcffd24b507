/* openapi.yaml as JSON, which a browser can read without a library. */
#ifndef MAZED_API_OPENAPI_H
#define MAZED_API_OPENAPI_H

#include "base/buffer.h"

/* Appends the JSON, or sets `out->failed`. The YAML is our own, so its depth is not checked. */
void api_openapi_json(const char *yaml, size_t size, Buffer *out);

#endif
