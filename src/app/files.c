#include "app/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/field_flags.h"
#include "request/diagnostics.h"

enum { READ_SIZE = 1 << 16 };

#define COMPLAIN(...) (flags_complain(command, __VA_ARGS__), false)

bool read_input(const FlagSet *command, const char *path, uint64_t max_size, Buffer *body) {
    bool is_piped = strcmp(path, "-") == 0;
    const char *name = is_piped ? "the standard input" : path;
    FILE *file = is_piped ? stdin : fopen(path, "rb");
    for (char *room; file && !feof(file) && !ferror(file) && body->size <= max_size &&
                     (room = buffer_reserve(body, READ_SIZE));) {
        body->size += fread(room, 1, READ_SIZE, file);
    }
    int error = !file || ferror(file) || !buffer_text(body) ? errno : 0;
    if (file && !is_piped) {
        fclose(file);
    }
    if (error) {
        return COMPLAIN("cannot read %s: %s", name, strerror(error));
    }
    if (body->size == 0) {
        return COMPLAIN("%s is empty", name);
    }
    return body->size <= max_size ||
           COMPLAIN("%s is larger than the limit of %zu bytes (--max-body)", name,
                    (size_t)max_size);
}

bool is_the_input(const char *path, const char *input) {
    struct stat file;
    struct stat maze;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &maze) : stat(input, &maze)) == 0 &&
           file.st_dev == maze.st_dev && file.st_ino == maze.st_ino;
}

bool write_output(const FlagSet *command, const char *path, const Buffer *answer) {
    FILE *file = path ? fopen(path, "wb") : stdout;
    bool ok = file && fwrite(answer->data, 1, answer->size, file) == answer->size;
    ok = file && (path ? fclose(file) : fflush(file)) == 0 && ok;
    return ok ||
           COMPLAIN("cannot write %s: %s", path ? path : "the standard output", strerror(errno));
}

int report_problem(const FlagSet *command, const Problem *problem, bool as_json) {
    if (as_json) {
        char json[PROBLEM_JSON_ROOM];
        fwrite(json, 1, problem_json(problem, json), stdout);
    }
    return flags_complain(command, "%s", worded_as_flags(problem->detail, &problem->values).text);
}
