/* Bodies that are compressed or multipart. Undoing either takes time, so a worker does it. */
#ifndef MAZED_HTTP_UNPACK_H
#define MAZED_HTTP_UNPACK_H

#include "http/request.h"

/* {0} for a body that is neither. */
BodyUnpacker unpacker_for(Request *request);

#endif
