/* Gives declarations C linkage in C++. */
#ifndef MAZED_LINKAGE_H
#define MAZED_LINKAGE_H

/* clang-format off */
#ifdef __cplusplus
#define MAZED_BEGIN_DECLS extern "C" {
#define MAZED_END_DECLS }
#else
#define MAZED_BEGIN_DECLS
#define MAZED_END_DECLS
#endif
/* clang-format on */

#endif
