#ifndef MAZED_BASE_VERSION_H
#define MAZED_BASE_VERSION_H

/* Also in openapi.yaml; a test holds the two together. */
#define MAZED_VERSION "1.1.0"

#endif
