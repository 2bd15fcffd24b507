#include "http/keys.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>

#include "http/header_text.h"

enum { HASH_SIZE = crypto_generichash_BYTES, LONGEST_LINE = 1024 };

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
    unsigned char hash[HASH_SIZE];
    hash_key(line, size, hash);
    buffer_append(&keys->hashes, hash, sizeof hash);
    return is_header_text(line, size) && !memchr(line, ' ', size);
}

static bool read_lines(ApiKeys *keys, FILE *file, const char *path, Problem *problem) {
    char line[LONGEST_LINE + sizeof "\r\n"];
    for (size_t number = 1; fgets(line, sizeof line, file); number++) {
        if ((!strchr(line, '\n') && !feof(file)) || !add_line(keys, line)) {
            return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                                "--api-key-file: line %zu of %s is not a key, which is up to %d "
                                "printable ASCII characters with no spaces",
                                number, path, LONGEST_LINE);
        }
    }
    if (keys->hashes.failed) {
        return problem_no_memory(problem);
    }
    return ferror(file) || keys->hashes.size > 0 ||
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
    buffer_free(&keys->hashes);
}

bool keys_accept(const ApiKeys *keys, const char *authorization) {
    static const char SCHEME[] = "Bearer ";
    if (!authorization || strncasecmp(authorization, SCHEME, strlen(SCHEME)) != 0) {
        return false;
    }
    const char *key = authorization + strlen(SCHEME);
    size_t size = trim(&key);
    unsigned char hash[HASH_SIZE];
    hash_key(key, size, hash);
    bool found = false;
    for (size_t at = 0; at < keys->hashes.size; at += HASH_SIZE) {
        found |= sodium_memcmp(keys->hashes.data + at, hash, HASH_SIZE) == 0;
    }
    return found;
}
