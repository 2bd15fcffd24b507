#include "app/field_flags.h"

#include <string.h>

#include "base/span.h"
#include "grid/conflicts.h"

static const char *flag_name(Field field) {
    static char names[FIELD_COUNT][32];
    for (size_t i = 0; FIELDS[field].name[i]; i++) {
        names[field][i] = (char)(FIELDS[field].name[i] == '_' ? '-' : FIELDS[field].name[i]);
    }
    return names[field];
}

/* A list may be given in several flags, as its `value_name` shows: "R,C;..." or "NAME,...". */
static FlagKind flag_kind(const FieldSpec *spec) {
    if (spec->syntax == SYNTAX_BOOLEAN) {
        return FLAG_BOOLEAN;
    }
    return strstr(spec->value_name, ",...") || strstr(spec->value_name, ";...") ? FLAG_LIST
                                                                                : FLAG_TEXT;
}

static Flag flag_of(Field field, size_t offset) {
    const FieldSpec *spec = &FIELDS[field];
    return (Flag){.name = flag_name(field),
                  .kind = flag_kind(spec),
                  .offset = offset + offsetof(FieldValues, of[field]),
                  .value_name = spec->value_name,
                  .help = spec->help,
                  .letter = spec->letter,
                  .default_text = spec->default_text};
}

/* A fleet takes some fields only to refuse them. It does take `costs`, if they are all alike. */
static bool is_always_refused(Field field, OperationKind operation) {
    if ((operation != OP_FLEET && operation != OP_FLEET_NEXT) || field == FIELD_COSTS) {
        return false;
    }
    const char *name = FIELDS[field == FIELD_DIAGONAL_COST ? FIELD_DIAGONAL : field].name;
    for (const Conflict *conflict = CONFLICTS; conflict < CONFLICTS + CONFLICT_COUNT; conflict++) {
        if (conflict->other == FEATURE_FLEET &&
            strcmp(FEATURE_NAMES[conflict->feature], name) == 0) {
            return true;
        }
    }
    return false;
}

size_t field_flags(OperationKind operation, size_t offset, Flag flags[FIELD_COUNT]) {
    static const char *const HEADINGS[] = {
        "The question (a cell is ROW,COL, counted from 0 at the top left)", "The maze"};
    size_t count = 0;
    for (int of_maze = 0; of_maze < 2; of_maze++) {
        const char *heading = HEADINGS[of_maze || operation == OP_GENERATE];
        for (Field field = 0; field < FIELD_COUNT; field++) {
            if (FIELDS[field].help && field_applies(field, operation) &&
                !is_always_refused(field, operation) &&
                field_applies(field, OP_CREATE_MAP) == of_maze) {
                flags[count] = flag_of(field, offset);
                flags[count++].heading = heading;
                heading = NULL;
            }
        }
    }
    return count;
}

static FlagList values_of(const FieldValues *values, Field field) {
    if (flag_kind(&FIELDS[field]) == FLAG_LIST) {
        return values->of[field].list;
    }
    const char *text = values->of[field].text;
    return (FlagList){.items = {text}, .count = text != NULL};
}

/* Appends the values, joined, and a NUL. */
static TextOption spell_option(const FieldSpec *spec, const FlagList *values, Buffer *text) {
    size_t start = text->size;
    for (size_t i = 0; i < values->count; i++) {
        if (i > 0) {
            buffer_append_text(text, strchr(spec->value_name, ';') ? ";" : ",");
        }
        buffer_append_text(text, values->items[i]);
    }
    TextOption option = {spec->name, strlen(spec->name), .value_size = text->size - start};
    buffer_append_char(text, '\0');
    return option;
}

bool field_options_build(const FieldValues *values, FieldOptions *options) {
    for (Field field = 0; field < FIELD_COUNT; field++) {
        FlagList given = FIELDS[field].help ? values_of(values, field) : (FlagList){0};
        if (given.count > 0) {
            options->each[options->count++] = spell_option(&FIELDS[field], &given, &options->text);
        }
    }
    const char *text = buffer_text(&options->text);
    for (size_t i = 0; text && i < options->count; i++) {
        options->each[i].value = text;
        text += options->each[i].value_size + 1;
    }
    return text != NULL;
}

/* FIELD_COUNT if no flag has this name. */
static Field field_named(Span name) {
    Field field = 0;
    while (field < FIELD_COUNT &&
           !(FIELDS[field].help &&
             span_equal(name, (Span){FIELDS[field].name, strchr(FIELDS[field].name, '\0')}))) {
        field++;
    }
    return field;
}

/* So that it can be pasted into a shell. */
static void print_value(const char *value, size_t size, FILE *out) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:%+-/@";
    const char *quote = size > 0 && strspn(value, PLAIN) >= size ? "" : "'";
    fprintf(out, "%c%s", *value == '-' ? '=' : ' ', quote);
    for (const char *letter = value; letter < value + size; letter++) {
        *letter == '\'' ? fputs("'\\''", out) : fputc(*letter, out);
    }
    fputs(quote, out);
}

/* Fields stand in backquotes. */
static void print_text(Span text, FILE *out) {
    while (!span_is_empty(text)) {
        const char *close = *text.at == '`' ? memchr(text.at + 1, '`', span_size(text) - 1) : NULL;
        Field field = close ? field_named((Span){text.at + 1, close}) : FIELD_COUNT;
        if (field < FIELD_COUNT) {
            fprintf(out, "--%s", flag_name(field));
            text.at = close + 1;
        } else {
            fputc(*text.at++, out);
        }
    }
}

FlagWording worded_as_flags(const char *text, const MessageValues *values) {
    FlagWording wording = {{0}};
    FILE *out = fmemopen(wording.text, sizeof wording.text - 1, "w");
    if (!out) {
        snprintf(wording.text, sizeof wording.text, "%s", text);
        return wording;
    }
    const char *done = text;
    for (const MessageValue *option = values->each; option < values->each + values->count;
         option++) {
        size_t name_size = strlen(option->name);
        Field field = field_named((Span){option->name, option->name + name_size});
        if (option->is_option && field < FIELD_COUNT) {
            const char *value = text + option->start;
            print_text((Span){done, value - name_size - strlen("`=")}, out);
            fprintf(out, "--%s", flag_name(field));
            if (FIELDS[field].type != TYPE_BOOLEAN) {
                print_value(value, option->size, out);
            }
            done = value + option->size + strlen("`");
        }
    }
    print_text((Span){done, strchr(done, '\0')}, out);
    fclose(out);
    return wording;
}
