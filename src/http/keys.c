#include "http/keys.h"

#include <ctype.h>
#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { HASH_SIZE = crypto_generichash_BYTES, LONGEST_LINE = 1024 };

typedef struct {
    unsigned char hash[HASH_SIZE];
    bool is_read_only;
} Key;

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

/* Narrows `text` to what lies between white space, and returns the size of that. */
static size_t trim(const char **text) {
    static const char BLANKS[] = " \t\r\n";
    *text += strspn(*text, BLANKS);
    size_t size = strlen(*text);
    while (size > 0 && strchr(BLANKS, (*text)[size - 1])) {
        size--;
    }
    return size;
}

static void hash_key(const char *key, size_t size, unsigned char hash[HASH_SIZE]) {
    crypto_generichash(hash, HASH_SIZE, (const unsigned char *)key, size, NULL, 0);
}

static bool add_line(ApiKeys *keys, const char *line) {
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
    }
    size_t size = trim(&line);
    if (size == 0 || line[0] == '#') {
        return true;
    }
    size_t key_size = 0;
    while (isgraph((unsigned char)line[key_size])) {
        key_size++;
    }
    const char *role = line + key_size;
    size_t role_size = trim(&role);
    Key key = {.is_read_only = role_size > 0};
    hash_key(line, key_size, key.hash);
    buffer_append(&keys->entries, &key, sizeof key);
    return role_size == 0 || (role_size == strlen("read") && memcmp(role, "read", role_size) == 0);
}

static bool read_lines(ApiKeys *keys, FILE *file, const char *path, Problem *problem) {
    char line[LONGEST_LINE + sizeof "\r\n"];
    for (size_t number = 1; fgets(line, sizeof line, file); number++) {
        if ((!strchr(line, '\n') && !feof(file)) || !add_line(keys, line)) {
            return problem_fail(
                problem, PROBLEM_UNREADABLE_FILE,
                "--api-key-file: line %zu of %s is not a key, which is up to %d "
                "printable ASCII characters with no spaces, and then \"read\" if it may not write",
                number, path, LONGEST_LINE);
        }
    }
    if (keys->entries.failed) {
        return problem_no_memory(problem);
    }
    return ferror(file) || keys->entries.size > 0 ||
           problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                        "--api-key-file: %s holds no key; write one per line", path);
}

bool keys_load(ApiKeys *keys, const char *path, Problem *problem) {
    FILE *file = fopen(path, "re");
    bool loaded = file && read_lines(keys, file, path, problem);
    if (!file || ferror(file)) {
        loaded = problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                              "--api-key-file: cannot read %s: %s", path, strerror(errno));
    }
    if (file) {
        fclose(file);
    }
    return loaded;
}

void keys_free(ApiKeys *keys) {
    buffer_free(&keys->entries);
}

KeyAccess keys_access(const ApiKeys *keys, const char *authorization) {
    static const char SCHEME[] = "Bearer ";
    if (!authorization || strncasecmp(authorization, SCHEME, strlen(SCHEME)) != 0) {
        return KEY_UNKNOWN;
    }
    const char *key = authorization + strlen(SCHEME);
    size_t size = trim(&key);
    unsigned char hash[HASH_SIZE];
    hash_key(key, size, hash);
    const Key *known = (const Key *)keys->entries.data;
    bool is_found = false;
    bool is_read_only = false;
    for (size_t i = 0; i < keys->entries.size / sizeof(Key); i++) {
        bool matches = sodium_memcmp(known[i].hash, hash, HASH_SIZE) == 0;
        is_found |= matches;
        is_read_only |= matches & known[i].is_read_only;
    }
    if (!is_found) {
        return KEY_UNKNOWN;
    }
    return is_read_only ? KEY_READ_ONLY : KEY_READ_WRITE;
}
