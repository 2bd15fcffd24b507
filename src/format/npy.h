/* NumPy's .npy files: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html */
#ifndef MAZED_FORMAT_NPY_H
#define MAZED_FORMAT_NPY_H

#include "format/readers.h"

#define NPY_MAGIC "\x93NUMPY"

bool npy_read(Reading *reading, Span file);

#endif
