/* Answers as NumPy's .npy files, chosen by the Accept header.
 * https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html */
#ifndef MAZED_REQUEST_OPERATIONS_ARRAY_H
#define MAZED_REQUEST_OPERATIONS_ARRAY_H

#include "request/call.h"

/* Whether the request prefers an array to JSON. */
bool accepts_array(const Call *call);

/* These make a matrix the reply: costs as float64 in the map's units, or letters as bytes. */
bool reply_with_costs(Call *call, const double *costs, size_t rows, size_t cols);
bool reply_with_letters(Call *call, const char *letters, size_t rows, size_t cols);

#endif
