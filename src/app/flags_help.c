/* Prints the --help of a FlagSet (flags.h). */
#include <string.h>

#include "app/flags.h"
#include "app/quantity.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 80 };

/* Continues a line that has reached `column`, wrapping to `indent`. */
static void print_wrapped(const char *text, int column, int indent, FILE *out) {
    for (bool first = true; *text; first = false) {
        int size = (int)strcspn(text, " ");
        if (first ? indent > 0 && column + 2 > indent : column + 1 + size >= LINE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        int gap = first || column == 0 ? indent - column : 1;
        column += fprintf(out, "%*s%.*s", gap, "", size, text);
        text += size + strspn(text + size, " ");
    }
    fputc('\n', out);
}

static void describe_default(const Flag *flag, const void *field, char *out, size_t room) {
    if (flag->default_text) {
        snprintf(out, room, "%s", flag->default_text);
    } else if (flag->kind == FLAG_NUMBER || flag->kind == FLAG_SIZE) {
        snprintf(out, room, "%s",
                 quantity_format(*(const uint64_t *)field, flag->kind == FLAG_SIZE).text);
    } else if (flag->kind == FLAG_TEXT && *(const char *const *)field) {
        snprintf(out, room, "%s", *(const char *const *)field);
    } else if (flag->kind == FLAG_CHOICE) {
        const char *choice = flag->value_name;
        for (uint64_t skip = *(const uint64_t *)field; skip > 0; skip--) {
            choice += strcspn(choice, "|") + 1;
        }
        snprintf(out, room, "%.*s", (int)strcspn(choice, "|"), choice);
    }
}

static void print_flag(const Flag *flag, const void *defaults, FILE *out) {
    int column = flag->letter ? fprintf(out, "  -%c, ", flag->letter) : fprintf(out, "  ");
    column += fprintf(out, "--%s", flag->name);
    if (flag->kind != FLAG_SWITCH && flag->kind != FLAG_BOOLEAN) {
        column += fprintf(out, " %s", flag->value_name);
    }
    char value[160] = "";
    describe_default(flag, (const char *)defaults + flag->offset, value, sizeof value);
    char text[640];
    snprintf(text, sizeof text, "%s%s%s%s", flag->help, *value ? " (default: " : "", value,
             *value ? ")" : "");
    print_wrapped(text, column, HELP_COLUMN, out);
}

void flags_print_help(const FlagSet *set, const void *defaults, FILE *out) {
    fprintf(out, "Usage: mazed %s %s\n\n", set->name, set->usage);
    print_wrapped(set->about, 0, 0, out);
    for (size_t i = 0; i < set->flag_count; i++) {
        const Flag *flag = &set->flags[i];
        if (flag->heading || i == 0) {
            fprintf(out, "\n%s:\n", flag->heading ? flag->heading : "Flags");
        }
        print_flag(flag, defaults, out);
    }
    if (set->epilogue) {
        fprintf(out, "\n%s", set->epilogue);
    }
}
