/* openapi.yaml as JSON, which a browser can read without a library. */
#ifndef MAZED_SERVICE_OPENAPI_H
#define MAZED_SERVICE_OPENAPI_H

#include "base/buffer.h"

/* Appends the JSON, or sets `out->failed`. The YAML is our own, so its depth is not checked. */
void openapi_json(const char *yaml, size_t size, Buffer *out);

#endif
