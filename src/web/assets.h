/* The files that are built into the program: the playground, the API reference and openapi.yaml.
 * They are static and read-only, so any thread may use them at any time. */
#ifndef MAZED_WEB_ASSETS_H
#define MAZED_WEB_ASSETS_H

#include <stddef.h>

/* Send it with every asset. The pages run their own files and talk to their own origin only. */
#define WEB_CONTENT_SECURITY_POLICY                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

typedef struct {
    const char *path;
    const char *content_type;
    const char *bytes;
    size_t size;
} WebAsset;

/* The asset at a URL path such as "/", or NULL. */
const WebAsset *web_asset_find(const char *path);

#endif
