#include "app/nearby_files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/span.h"

#define SHOWN(string) excerpt_of(string, strlen(string)).text

typedef struct {
    struct stat status;
    Span content;
} NearbyFile;

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Only a plain file counts, so that no map can make the command wait on a device or a pipe. */
static bool locate(const NearbyFiles *nearby, const char *name, char path[PATH_MAX],
                   struct stat *status) {
    const char *slash = strrchr(nearby->map_path, '/');
    int folder_size = slash && *name != '/' ? (int)(slash + 1 - nearby->map_path) : 0;
    if (snprintf(path, PATH_MAX, "%.*s%s", folder_size, nearby->map_path, name) >= PATH_MAX) {
        return false;
    }
    for (char *at = path + folder_size; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

static bool load(NearbyFiles *nearby, const char *path, NearbyFile *found, Problem *problem) {
    uint64_t size = (uint64_t)found->status.st_size;
    if (size > nearby->bytes_left) {
        return problem_fail(problem, PROBLEM_TOO_LARGE,
                            "With \"%s\", the map's files are larger than the limit (--max-body).",
                            SHOWN(path));
    }
    nearby->bytes_left -= size;
    char *bytes = buffer_reserve(&nearby->files, sizeof *found) ? memory_alloc(size + 1, 1) : NULL;
    if (!bytes) {
        return problem_no_memory(problem);
    }
    FILE *file = fopen(path, "rb");
    size = file ? fread(bytes, 1, size, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    if (file) {
        fclose(file);
    }
    bytes[size] = '\0';
    found->content = (Span){bytes, bytes + size};
    buffer_append(&nearby->files, found, sizeof *found);
    return !error || problem_fail(problem, PROBLEM_UNREADABLE_FILE, "Cannot read \"%s\": %s.",
                                  SHOWN(path), strerror(error));
}

/* A map that was copied from another machine may keep a path that exists only there. */
static bool find_named(void *source, const char *name, const char **file, const char **end,
                       Problem *problem) {
    NearbyFiles *nearby = source;
    char path[PATH_MAX];
    NearbyFile found = {0};
    struct stat out;
    if (!locate(nearby, name, path, &found.status) &&
        !locate(nearby, path_file_name(name), path, &found.status)) {
        return true;
    }
    if (nearby->out_path && stat(nearby->out_path, &out) == 0 &&
        is_same_file(&out, &found.status)) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD,
                            "\"%s\" is part of the map. Write the answer to another file.",
                            SHOWN(nearby->out_path));
    }
    const NearbyFile *known = (const NearbyFile *)nearby->files.data;
    for (size_t i = 0; i < nearby->files.size / sizeof *known; i++) {
        if (is_same_file(&known[i].status, &found.status)) {
            found = known[i];
        }
    }
    bool ok = found.content.at || load(nearby, path, &found, problem);
    *file = found.content.at;
    *end = found.content.end;
    return ok;
}

/* Leaves `path` alone if the folder has no project. */
static bool find_project_in(const char *folder, char path[PATH_MAX], Problem *problem) {
    DIR *entries = opendir(*folder ? folder : "/");
    size_t count = 0;
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        count += path_is_project(entry->d_name) &&
                 snprintf(path, PATH_MAX, "%s/%s", folder, entry->d_name) < PATH_MAX;
    }
    if (entries) {
        closedir(entries);
    }
    return count < 2 ||
           problem_fail(problem, PROBLEM_INVALID_FIELD,
                        "The folder \"%s\" has several Tiled projects, and the map's classes could "
                        "be those of any. Keep one there.",
                        SHOWN(folder));
}

/* The nearest one, in the map's folder or above it. */
static bool find_project(void *source, const char **file, const char **end, Problem *problem) {
    const NearbyFiles *nearby = source;
    char folder[PATH_MAX];
    char path[PATH_MAX] = "";
    if (!realpath(nearby->map_path, folder) && !realpath(".", folder)) {
        return true;
    }
    for (char *slash = folder + strlen(folder); slash && !*path; slash = strrchr(folder, '/')) {
        *slash = '\0';
        if (!find_project_in(folder, path, problem)) {
            return false;
        }
    }
    return !*path || find_named(source, path, file, end, problem);
}

static bool find(void *source, const char *name, const char **file, const char **end,
                 Problem *problem) {
    return strcmp(name, PROJECT_ENDING) == 0 ? find_project(source, file, end, problem)
                                             : find_named(source, name, file, end, problem);
}

FileFinder nearby_files_finder(NearbyFiles *nearby) {
    return (FileFinder){find, nearby, "Put it beside the map."};
}

void nearby_files_free(NearbyFiles *nearby) {
    const NearbyFile *files = (const NearbyFile *)nearby->files.data;
    for (size_t i = 0; i < nearby->files.size / sizeof *files; i++) {
        memory_free((void *)files[i].content.at);
    }
    buffer_free(&nearby->files);
}
