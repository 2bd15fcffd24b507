/* Answers as pictures, chosen by the Accept header. */
#ifndef MAZED_REQUEST_OPERATIONS_PICTURE_H
#define MAZED_REQUEST_OPERATIONS_PICTURE_H

#include "render/render.h"
#include "request/call.h"

/* Whether the header, which may be NULL, prefers a picture to JSON. */
bool accepts_picture(const char *accept, PictureFormat *format);

/* Fills in the scene's grid and blocked cells, and makes the picture the reply. */
bool reply_with_picture(Call *call, Scene *scene, PictureFormat format);

#endif
