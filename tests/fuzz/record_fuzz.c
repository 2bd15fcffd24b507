/* A stored record, without the hash that would catch any damage first. What is read is written back
 * as a record that can be read, and its values can be priced. */
#include <stdlib.h>

#include "format/profiles.h"
#include "store/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Problem problem;
    StoredMap map = {0};
    StoredMap copy = {0};
    Buffer written = {0};
    if (record_read(&(Buffer){.data = (char *)data, .size = size}, NULL, &map, &problem) &&
        (record_write(&map.maze, map.rules, NULL, &written) != MAZED_OK ||
         !record_read(&written, NULL, &copy, &problem))) {
        abort();
    }
    if (copy.maze.profiles) {
        MazedGrid *floor = NULL;
        profiles_floor(profiles_of(&copy.maze), copy.maze.grid, NULL, &floor);
        mazed_grid_free(floor);
    }
    buffer_free(&written);
    maze_free(&map.maze);
    maze_free(&copy.maze);
    return 0;
}
