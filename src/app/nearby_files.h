/* For commands: finds the files that a map names, as its editor would. */
#ifndef MAZED_APP_NEARBY_FILES_H
#define MAZED_APP_NEARBY_FILES_H

#include "base/buffer.h"
#include "format/file_finder.h"

/* Set the first three, and zero the rest. */
typedef struct {
    const char *map_path; /* "-" stands in the working folder */
    const char *out_path; /* what the command will overwrite, or NULL */
    uint64_t bytes_left;
    Buffer files;
} NearbyFiles;

FileFinder nearby_files_finder(NearbyFiles *nearby);
void nearby_files_free(NearbyFiles *nearby);

#endif
