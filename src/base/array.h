#ifndef MAZED_BASE_ARRAY_H
#define MAZED_BASE_ARRAY_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
