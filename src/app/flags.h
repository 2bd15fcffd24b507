/* A subcommand's flags, MAZED_* variables and --help, all from one table:
 *
 *     static const Flag FLAGS[] = {
 *         {"port", FLAG_NUMBER, offsetof(Options, port), "N", .help = "TCP port", .max = 65535},
 *     };
 *
 * The options start out holding their defaults. Texts point into argv and the environment. */
#ifndef MAZED_APP_FLAGS_H
#define MAZED_APP_FLAGS_H

#include <stdint.h>
#include <stdio.h>

#include "base/problem.h"

enum { FLAG_SET_MAX = 128, FLAG_LIST_MAX = 64, EXIT_USAGE = 2 };

typedef struct {
    const char *items[FLAG_LIST_MAX];
    size_t count;
} FlagList;

typedef enum {
    FLAG_SWITCH,  /* bool; takes no value */
    FLAG_BOOLEAN, /* const char *: "true" for --name, "false" for --no-name or --name=false */
    FLAG_TEXT,    /* const char * */
    FLAG_LIST,    /* FlagList; the flag may be repeated */
    FLAG_NUMBER,  /* uint64_t */
    FLAG_SIZE,    /* uint64_t; takes a unit, as in 64MiB */
    FLAG_CHOICE,  /* uint64_t: the position of the value in `value_name`, which reads "a|b|c" */
} FlagKind;

/* In the order in which a table reads best. */
typedef struct {      /* NOLINT(clang-analyzer-optin.performance.Padding) */
    const char *name; /* without dashes */
    FlagKind kind;
    size_t offset;          /* of its field in the options */
    const char *value_name; /* for --help */
    const char *help;
    char letter; /* its short form, or 0 */
    uint64_t min;
    uint64_t max;             /* 0 for no bound */
    const char *default_text; /* for --help, in place of the value; "" shows no default */
    const char *heading;      /* starts a group of flags in --help */
    const char *variable;     /* read when its MAZED_* variable is not set */
} Flag;

typedef struct {
    const char *name;  /* "serve" */
    const char *usage; /* what follows the name */
    const char *about;
    const char *epilogue; /* printed as it is; may be NULL */
    const Flag *flags;
    size_t flag_count; /* at most FLAG_SET_MAX */
    size_t max_operands;
    bool reads_environment; /* --max-body is then MAZED_MAX_BODY too */
} FlagSet;

typedef enum { FLAGS_READ, FLAGS_WANT_HELP, FLAGS_BAD } FlagsOutcome;

/* argv[0] is the subcommand. `operands` may be NULL if the set takes none. */
FlagsOutcome flags_parse(const FlagSet *set, int argc, char **argv, void *options,
                         FlagList *operands, Problem *problem);

void flags_print_help(const FlagSet *set, const void *defaults, FILE *out);

/* Parses, and prints the help or the error. Returns whether the command should go on; if not, it
 * should exit with `*status`. */
bool flags_read(const FlagSet *set, int argc, char **argv, void *options, FlagList *operands,
                int *status);

/* Prints "mazed NAME: ..." on stderr, and returns EXIT_USAGE. */
int flags_complain(const FlagSet *set, const char *format, ...) PRINTF_FORMAT(2);

#endif
