/* Answers as pictures, chosen by the Accept header. */
#ifndef MAZED_REQUEST_OPERATIONS_PICTURE_H
#define MAZED_REQUEST_OPERATIONS_PICTURE_H

#include "render/render.h"
#include "request/call.h"

/* The quality of the range that names the type most closely (RFC 9110, 12.5.1). */
double accept_quality(const char *accept, const char *type);

/* Whether the header, which may be NULL, prefers a picture to JSON. */
bool accepts_picture(const char *accept, PictureFormat *format);

/* Makes the picture the reply. */
bool reply_with_scene(Call *call, const Scene *scene, PictureFormat format);

/* The same, once it has filled in the grid and the blocked cells of the request's map. */
bool reply_with_picture(Call *call, Scene *scene, PictureFormat format);

#endif
