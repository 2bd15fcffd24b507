/* Everything that the request core calls in the file readers and in render/. A build that leaves
 * those out, and with them every library but cJSON, links this file in their place. */
#include "format/file.h"
#include "format/tiled/tiled.h"
#include "render/animation.h"
#include "render/render.h"

bool file_read_maze(const char *bytes, size_t size, const ReadOptions *options, Maze *maze,
                    Problem *problem) {
    (void)bytes, (void)size, (void)options, (void)maze;
    return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                        "This build of mazed reads no files. Give an object with `maze`.");
}

bool tiled_read_json(const cJSON *map, const ReadOptions *options, Maze *maze, Problem *problem) {
    (void)map, (void)options, (void)maze;
    return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                        "This build of mazed reads no whole levels. Give one of its layers as "
                        "`maze`, with `open` or `costs`.");
}

MazedStatus render_scene(const Scene *scene, PictureFormat format, const MazedStop *stop,
                         Buffer *out) {
    (void)scene, (void)format, (void)stop, (void)out;
    return MAZED_UNSUPPORTED;
}

/* It follows a render_scene() that succeeded, so it is never reached. */
void animate_fleet(const MazedGrid *grid, const MazedFleetQuery *query,
                   const MazedFleetResult *result, Buffer *svg) {
    (void)grid, (void)query, (void)result, (void)svg;
}
