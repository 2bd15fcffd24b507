#include "base/message.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

/* While a message is formatted, these stand around each captured value. No UTF-8 holds them. */
#define OPENS_OPTION '\xf8'
#define OPENS_VALUE '\xf9'
#define CLOSES '\xfa'

enum { FORMATTED_ROOM = 2 * MESSAGE_TEXT_ROOM };

static bool starts_with_name(const char *format) {
    size_t size = strncmp(format, "%s", 2) == 0 ? 2 : strspn(format, "abcdefghijklmnopqrstuvwxyz_");
    return size > 0 && format[size] == '=';
}

static void mark_values(char *format) {
    for (char *at = format; (at = strpbrk(at, "`{")); at++) {
        char *close = starts_with_name(at + 1) ? strchr(at + 1, *at == '`' ? '`' : '}') : NULL;
        if (close) {
            *at = *at == '`' ? OPENS_OPTION : OPENS_VALUE;
            *close = CLOSES;
        }
    }
}

typedef struct {
    char *text;
    size_t size;
    bool is_whole;
} Writer;

static void put(Writer *writer, const char *bytes, size_t size) {
    size_t room = writer->is_whole ? MESSAGE_TEXT_ROOM - 1 - writer->size : 0;
    size_t kept = utf8_valid_size(bytes, size < room ? size : room);
    memcpy(writer->text + writer->size, bytes, kept);
    writer->size += kept;
    writer->is_whole &= kept == size;
}

/* `marked` is a name, "=" and a value, between their marks. Returns what follows them. */
static const char *put_value(Writer *writer, const char *marked, MessageValues *values) {
    const char *name = marked + 1;
    const char *close = strchr(name, CLOSES);
    const char *equals = close ? memchr(name, '=', (size_t)(close - name)) : NULL;
    if (!equals || equals - name >= MESSAGE_NAME_ROOM) {
        writer->is_whole = false;
        return name;
    }
    MessageValue value = {.is_option = *marked == OPENS_OPTION,
                          .size = (uint16_t)(close - equals - 1)};
    memcpy(value.name, name, (size_t)(equals - name));
    if (value.is_option) {
        put(writer, "`", 1);
        put(writer, name, (size_t)(equals + 1 - name));
    }
    value.start = (uint16_t)writer->size;
    put(writer, equals + 1, value.size);
    put(writer, "`", value.is_option);
    if (writer->is_whole && values->count < MESSAGE_MOST_VALUES) {
        values->each[values->count++] = value;
    }
    return close + 1;
}

bool message_append(char *text, MessageValues *values, const char *format, va_list arguments) {
    char marked[MESSAGE_TEXT_ROOM];
    char formatted[FORMATTED_ROOM];
    snprintf(marked, sizeof marked, "%s", format);
    mark_values(marked);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* the marks change no conversion */
    vsnprintf(formatted, sizeof formatted, marked, arguments);
#pragma GCC diagnostic pop
    Writer writer = {text, strlen(text), true};
    for (const char *at = formatted; *at && writer.is_whole;) {
        size_t plain = strcspn(at, (char[]){OPENS_OPTION, OPENS_VALUE, '\0'});
        put(&writer, at, plain);
        at = at[plain] ? put_value(&writer, at + plain, values) : at + plain;
    }
    text[writer.size] = '\0';
    return writer.is_whole;
}

void message_add_code(MessageValues *values, const char *code) {
    for (size_t i = 0; i < values->code_count; i++) {
        if (strcmp(values->codes[i], code) == 0) {
            return;
        }
    }
    if (values->code_count < MESSAGE_MOST_CODES) {
        values->codes[values->code_count++] = code;
    }
}

bool message_join(char *text, MessageValues *values, const char *more_text,
                  const MessageValues *more_values) {
    size_t used = strlen(text);
    size_t start = used + (used > 0);
    size_t size = strlen(more_text);
    if (size == 0 || start + size >= MESSAGE_TEXT_ROOM) {
        return false;
    }
    text[used] = ' ';
    memcpy(text + start, more_text, size + 1);
    for (size_t i = 0; i < more_values->count && values->count < MESSAGE_MOST_VALUES; i++) {
        MessageValue *value = &values->each[values->count++];
        *value = more_values->each[i];
        value->start = (uint16_t)(value->start + start);
    }
    for (size_t i = 0; i < more_values->code_count; i++) {
        message_add_code(values, more_values->codes[i]);
    }
    return true;
}

bool message_proposes_options(const MessageValues *values) {
    for (size_t i = 0; i < values->count; i++) {
        if (values->each[i].is_option) {
            return true;
        }
    }
    return false;
}

static bool is_control(const char *character) {
    const uint8_t *bytes = (const uint8_t *)character;
    return bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

Excerpt excerpt_of(const char *text, size_t size) {
    static const char ELLIPSIS[] = "...";
    Excerpt excerpt = {{0}};
    size_t used = 0;
    for (size_t at = 0, step; at < size; at += step ? step : 1) {
        step = utf8_character_size(text + at, size - at);
        const char *substitute = !step || is_control(text + at) ? "\ufffd"
                                 : text[at] == '`'              ? "\u02cb"
                                                                : NULL;
        size_t shown = substitute ? strlen(substitute) : step;
        if (used + shown > sizeof excerpt.text - sizeof ELLIPSIS) {
            memcpy(excerpt.text + used, ELLIPSIS, sizeof ELLIPSIS);
            break;
        }
        memcpy(excerpt.text + used, substitute ? substitute : text + at, shown);
        used += shown;
    }
    return excerpt;
}
