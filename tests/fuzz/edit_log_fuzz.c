/* A live map's stored edits. The input gets its checksum, so that the entries are reached. */
#include <sodium.h>
#include <stdlib.h>

#include "store/live/edit_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint8_t KEY[crypto_shorthash_siphash24_KEYBYTES] = {0};
    uint8_t checksum[EDIT_LOG_CHECKSUM_BYTES];
    crypto_shorthash_siphash24(checksum, data, size, KEY);
    Buffer stored = {0};
    buffer_append(&stored, data, size);
    buffer_append(&stored, checksum, sizeof checksum);

    Maze maze = {.grid = mazed_grid_new(70, 130)};
    Maze edited = {0};
    EditLog log = {0};
    bool damaged;
    if (edit_log_read(stored.data, stored.size, (MazedCell){70, 130}, &log, &damaged)
            ? edit_log_apply(&log, log.count, &maze, NULL, &edited) != MAZED_OK
            : !damaged) {
        abort();
    }
    edit_log_free(&log);
    maze_free(&edited);
    maze_free(&maze);
    buffer_free(&stored);
    return 0;
}
