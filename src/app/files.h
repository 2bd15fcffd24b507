/* A subcommand's input and output. What fails is reported, in the name of `command`. */
#ifndef MAZED_APP_FILES_H
#define MAZED_APP_FILES_H

#include "app/flags.h"
#include "request/request.h"

/* "-" is the standard input. The bytes have a NUL after them, and an empty file fails. */
bool read_input(const FlagSet *command, const char *path, uint64_t max_size, Buffer *body);

/* Whether writing to `path` would destroy that input. */
bool is_the_input(const char *path, const char *input);

/* NULL is the standard output. */
bool write_output(const FlagSet *command, const char *path, const Buffer *answer);

/* Also prints it as JSON on the standard output, if that was expected. Returns EXIT_USAGE. */
int report_problem(const FlagSet *command, const Problem *problem, bool as_json);

#endif
