/* A hint as members of an answer. */
#ifndef MAZED_API_HINT_JSON_H
#define MAZED_API_HINT_JSON_H

#include "base/buffer.h"
#include "base/hint.h"

/* Adds `hint` and `hint_options` to the object that ends `out`, if the hint says anything. */
void add_hint_to_object(Buffer *out, const Hint *hint);

#endif
