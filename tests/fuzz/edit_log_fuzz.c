/* A live map's stored edits and overlays. The input gets its checksum, so that the entries are
 * reached. */
#include <sodium.h>
#include <stdlib.h>

#include "store/live/log_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint8_t KEY[crypto_shorthash_siphash24_KEYBYTES] = {0};
    uint8_t checksum[LOG_CHECKSUM_BYTES];
    crypto_shorthash_siphash24(checksum, data, size, KEY);
    Buffer stored = {0};
    buffer_append(&stored, data, size);
    buffer_append(&stored, checksum, sizeof checksum);

    const MazedCell shape = {70, 130};
    MazedGrid *grid = mazed_grid_new(shape.row, shape.col);
    EditLog log = {0};
    MazedOverlays patch = {0};
    MazedOverlays set = {0};
    if (log_read_edits(stored.data, stored.size, shape, &log) == MAZED_OK &&
        edit_log_apply(&log, INT64_MAX, grid, NULL) != MAZED_OK) {
        abort();
    }
    if (log_read_overlays(stored.data, stored.size, shape, &patch) == MAZED_OK &&
        (overlays_patch(&(MazedOverlays){0}, &patch, &set) != MAZED_OK ||
         overlays_lay(&set, grid, NULL) != MAZED_OK)) {
        abort();
    }
    overlays_clear(&set);
    overlays_clear(&patch);
    edit_log_free(&log);
    mazed_grid_free(grid);
    buffer_free(&stored);
    return 0;
}
