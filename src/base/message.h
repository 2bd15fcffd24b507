/* The text of a problem or a hint, with its values kept as data, so that each front end can word it
 * and none has to parse it.
 *
 * A message is made from a printf format, in which two more forms capture a value:
 *
 *     `open=%c`      an option that the message proposes, spelled as in a query string
 *     {layer=%s}     a value that a client may want; only the value goes into the text
 *
 * They count only in the format itself, and never in an argument. The options of one message, taken
 * together, must be what it proposes, since clients apply them as they stand. A field that is only
 * mentioned stands in backquotes: `open`. */
#ifndef MAZED_BASE_MESSAGE_H
#define MAZED_BASE_MESSAGE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

enum {
    MESSAGE_TEXT_ROOM = 800,
    MESSAGE_NAME_ROOM = 19,
    MESSAGE_MOST_VALUES = 12,
    MESSAGE_MOST_CODES = 4
};

typedef struct {
    char name[MESSAGE_NAME_ROOM];
    bool is_option; /* the text then shows it as `name=value`, in backquotes */
    uint16_t start; /* of the value, in the text */
    uint16_t size;
} MessageValue;

/* In the order of the text. Any beyond the most are in the text alone. */
typedef struct {
    size_t count;
    MessageValue each[MESSAGE_MOST_VALUES];
    size_t code_count;
    const char *codes[MESSAGE_MOST_CODES]; /* static; one for each kind of advice in the text */
} MessageValues;

/* Appends to `text`, which has MESSAGE_TEXT_ROOM bytes and stays valid UTF-8. Returns false if it
 * had to be cut short. It does not allocate. */
bool message_append(char *text, MessageValues *values, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* Appends another message after a space, if it fits whole. Returns whether it did. */
bool message_join(char *text, MessageValues *values, const char *more_text,
                  const MessageValues *more_values);

void message_add_code(MessageValues *values, const char *code);

bool message_proposes_options(const MessageValues *values);

/* A client's text, fit to go in a message: cut short, with control characters, invalid UTF-8 and
 * backquotes replaced. Use it as `excerpt_of(text, size).text` within one call. */
typedef struct {
    char text[64];
} Excerpt;

Excerpt excerpt_of(const char *text, size_t size);

#endif
