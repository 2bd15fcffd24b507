/* The stored form of a live map's edits and overlays, as docs/storage-format.md lays it out:
 * entries of 32 bytes, and then a checksum. */
#ifndef MAZED_STORE_LIVE_LOG_FORMAT_H
#define MAZED_STORE_LIVE_LOG_FORMAT_H

#include "base/buffer.h"
#include "grid/overlays.h"
#include "store/live/edit_log.h"

enum { LOG_ENTRY_BYTES = 32, LOG_CHECKSUM_BYTES = 8 };

/* `out` starts empty. */
void log_write_edits(const EditLog *log, Buffer *out);
void log_write_overlays(const MazedOverlays *overlays, Buffer *out);

/* What log_write_overlays() would write. */
size_t log_overlay_bytes(const MazedOverlays *overlays);

/* These append to what has been read before. `size` is that of the map. Damaged bytes give
 * MAZED_INVALID_ARGUMENT. */
MazedStatus log_read_edits(const void *bytes, size_t count, MazedCell size, EditLog *log);
MazedStatus log_read_overlays(const void *bytes, size_t count, MazedCell size,
                              MazedOverlays *patch);

#endif
