#include "app/flags.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/quantity.h"

#define SHOWN(string) excerpt_of(string, strlen(string)).text

/* One value for one flag. `source` is the flag or variable as the user should see it named. */
typedef struct {
    const Flag *flag;
    char source[64];
    const char *value;
} Setting;

static bool set_quantity(const Setting *setting, uint64_t *field, Problem *problem) {
    const Flag *flag = setting->flag;
    bool is_size = flag->kind == FLAG_SIZE;
    uint64_t max = flag->max ? flag->max : QUANTITY_MAX;
    if (!quantity_parse(setting->value, is_size, field)) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD, "%s takes %s, not \"%s\"",
                            setting->source, is_size ? "a size such as 64MiB" : "a whole number",
                            SHOWN(setting->value));
    }
    if (*field < flag->min || *field > max) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD, "%s must be at %s %s, not %s",
                            setting->source, *field > max ? "most" : "least",
                            quantity_format(*field > max ? max : flag->min, is_size).text,
                            SHOWN(setting->value));
    }
    return true;
}

static bool set_choice(const Setting *setting, uint64_t *field, Problem *problem) {
    const char *choice = setting->flag->value_name;
    for (uint64_t position = 0; *choice; position++) {
        size_t size = strcspn(choice, "|");
        if (strlen(setting->value) == size && strncasecmp(setting->value, choice, size) == 0) {
            *field = position;
            return true;
        }
        choice += size + (choice[size] == '|');
    }
    return problem_fail(problem, PROBLEM_INVALID_FIELD, "%s takes one of %s, not \"%s\"",
                        setting->source, setting->flag->value_name, SHOWN(setting->value));
}

static bool add_to_list(const Setting *setting, FlagList *list, Problem *problem) {
    if (list->count == FLAG_LIST_MAX) {
        return problem_fail(problem, PROBLEM_TOO_LARGE, "%s may be given at most %d times",
                            setting->source, FLAG_LIST_MAX);
    }
    list->items[list->count++] = setting->value;
    return true;
}

static bool is_true(const char *value) {
    return strcmp(value, "0") != 0 && strcmp(value, "false") != 0;
}

static bool apply(const Setting *setting, void *options, Problem *problem) {
    void *field = (char *)options + setting->flag->offset;
    switch (setting->flag->kind) {
    case FLAG_SWITCH:
        *(bool *)field = is_true(setting->value);
        return true;
    case FLAG_BOOLEAN:
        *(const char **)field = is_true(setting->value) ? "true" : "false";
        return true;
    case FLAG_TEXT:
        *(const char **)field = setting->value;
        return true;
    case FLAG_LIST:
        return add_to_list(setting, field, problem);
    case FLAG_CHOICE:
        return set_choice(setting, field, problem);
    default:
        return set_quantity(setting, field, problem);
    }
}

/* Kubernetes sets MAZED_PORT=tcp://... in every pod that can see a Service named mazed. */
static const char *usable_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value && strncmp(value, "tcp://", strlen("tcp://")) != 0 ? value : NULL;
}

static bool apply_variable(const Flag *flag, void *options, Problem *problem) {
    Setting setting = {.flag = flag};
    snprintf(setting.source, sizeof setting.source, "MAZED_%s", flag->name);
    for (char *letter = setting.source; *letter; letter++) {
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    }
    setting.value = usable_variable(setting.source);
    if (!setting.value && flag->variable) {
        snprintf(setting.source, sizeof setting.source, "%s", flag->variable);
        setting.value = usable_variable(flag->variable);
    }
    return !setting.value || apply(&setting, options, problem);
}

/* Finds the flag of "--name", "--name=value", "--no-name", "-x" or "-xvalue". */
static bool look_up(const FlagSet *set, const char *word, Setting *setting, Problem *problem) {
    bool is_long = word[1] == '-';
    size_t size = is_long ? strcspn(word, "=") : 2;
    for (const Flag *flag = set->flags; flag < set->flags + set->flag_count; flag++) {
        bool is_negated = flag->kind == FLAG_BOOLEAN && strncmp(word, "--no-", 5) == 0 &&
                          strcmp(flag->name, word + 5) == 0;
        if (is_negated) {
            *setting = (Setting){.flag = flag, .value = "false"};
            return true;
        }
        if (is_long ? strlen(flag->name) == size - 2 && memcmp(flag->name, word + 2, size - 2) == 0
                    : flag->letter == word[1]) {
            *setting = (Setting){.flag = flag, .value = word[size] ? word + size + is_long : NULL};
            snprintf(setting->source, sizeof setting->source, "--%s", flag->name);
            return true;
        }
    }
    return problem_fail(problem, PROBLEM_UNKNOWN_FIELD,
                        "unknown flag %s; \"mazed %s --help\" lists them",
                        excerpt_of(word, size).text, set->name);
}

/* Reads the flag at argv[*at], and moves past its value. */
static bool next_setting(const FlagSet *set, int argc, char **argv, int *at, Setting *setting,
                         Problem *problem) {
    if (!look_up(set, argv[*at], setting, problem)) {
        return false;
    }
    if (setting->flag->kind == FLAG_SWITCH) {
        bool bare = !setting->value;
        setting->value = "true";
        return bare ||
               problem_fail(problem, PROBLEM_INVALID_FIELD, "%s takes no value", setting->source);
    }
    if (setting->flag->kind == FLAG_BOOLEAN) {
        setting->value = setting->value ? setting->value : "true";
        return strcmp(setting->value, "true") == 0 || strcmp(setting->value, "false") == 0 ||
               problem_fail(problem, PROBLEM_INVALID_FIELD, "%s takes true, false or no value",
                            setting->source);
    }
    if (!setting->value && *at + 1 < argc && strncmp(argv[*at + 1], "--", 2) != 0) {
        setting->value = argv[++*at];
    }
    return setting->value || problem_fail(problem, PROBLEM_MISSING_FIELD, "%s needs a value: %s",
                                          setting->source, setting->flag->value_name);
}

static bool add_operand(const FlagSet *set, const char *word, FlagList *operands,
                        Problem *problem) {
    if (!operands || operands->count == set->max_operands) {
        size_t shown = strcspn(word, ":"); /* the rest of a URL may hold a password */
        return problem_fail(problem, PROBLEM_UNKNOWN_FIELD,
                            "unexpected argument \"%s%s\"; the usage is: mazed %s %s",
                            excerpt_of(word, shown).text, word[shown] ? ":..." : "", set->name,
                            set->usage);
    }
    operands->items[operands->count++] = word;
    return true;
}

static bool wants_help(int argc, char **argv) {
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++) {
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) {
            return true;
        }
    }
    return false;
}

FlagsOutcome flags_parse(const FlagSet *set, int argc, char **argv, void *options,
                         FlagList *operands, Problem *problem) {
    if (wants_help(argc, argv)) {
        return FLAGS_WANT_HELP;
    }
    bool given[FLAG_SET_MAX] = {0};
    bool only_operands = false;
    for (int at = 1; at < argc; at++) {
        Setting setting;
        if (only_operands || argv[at][0] != '-' || !argv[at][1]) {
            if (!add_operand(set, argv[at], operands, problem)) {
                return FLAGS_BAD;
            }
        } else if (strcmp(argv[at], "--") == 0) {
            only_operands = true;
        } else if (next_setting(set, argc, argv, &at, &setting, problem) &&
                   apply(&setting, options, problem)) {
            given[setting.flag - set->flags] = true;
        } else {
            return FLAGS_BAD;
        }
    }
    for (size_t i = 0; i < set->flag_count && set->reads_environment; i++) {
        if (!given[i] && !apply_variable(&set->flags[i], options, problem)) {
            return FLAGS_BAD;
        }
    }
    return FLAGS_READ;
}

bool flags_read(const FlagSet *set, int argc, char **argv, void *options, FlagList *operands,
                int *status) {
    Problem problem;
    FlagsOutcome outcome = flags_parse(set, argc, argv, options, operands, &problem);
    if (outcome == FLAGS_WANT_HELP) {
        flags_print_help(set, options, stdout);
    }
    *status = outcome == FLAGS_BAD ? flags_complain(set, "%s", problem.detail) : EXIT_SUCCESS;
    return outcome == FLAGS_READ;
}

int flags_complain(const FlagSet *set, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "mazed %s: ", set->name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_USAGE;
}
