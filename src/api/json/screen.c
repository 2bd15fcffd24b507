#include "api/json/screen.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <unistr.h>

static bool is_plain(char byte) {
    return (uint8_t)byte >= ' ' && (uint8_t)byte < 0x80 && byte != '"' && byte != '\\';
}

const char *json_skip_plain_text(const char *text, const char *end) {
    const uint64_t ones = UINT64_MAX / 255;
    for (uint64_t bytes; end - text >= 8; text += 8) {
        memcpy(&bytes, text, 8);
        /* Among ASCII bytes, each subtraction borrows only at one that is not plain. */
        uint64_t borrows =
            (bytes - ones * ' ') | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones);
        if ((bytes | borrows) & ones * 0x80) {
            break;
        }
    }
    while (text < end && is_plain(*text)) {
        text++;
    }
    return text;
}

static const char *escape_fault(const char *escape) {
    if (escape[1] != 'u') {
        return escape[1] && strchr("\"\\/bfnrt", escape[1]) ? NULL : "an unknown escape";
    }
    for (int i = 2; i < 6; i++) {
        if (!isxdigit((uint8_t)escape[i])) {
            return "a \\u escape without four hexadecimal digits";
        }
    }
    return strncmp(escape, "\\u0000", 6) == 0 ? "a \\u0000, which no string here may hold" : NULL;
}

static void count_work(Screening *screening, StopMeter *meter, size_t work) {
    screening->status = stop_meter_add(meter, work);
    screening->fault = screening->status == MAZED_OK ? screening->fault : "the deadline";
}

static void screen_string(Screening *screening, const char *end, StopMeter *meter) {
    const char *at = json_skip_plain_text(screening->end + 1, end);
    while (at < end && *at != '"') {
        int size = 2;
        if (*at == '\\') {
            screening->fault = escape_fault(at);
        } else if ((uint8_t)*at < ' ') {
            screening->fault = "a line break or control character inside a string";
        } else if ((size = u8_mblen((const uint8_t *)at, (size_t)(end - at))) < 0) {
            screening->fault = "bytes that are not UTF-8";
        }
        count_work(screening, meter, 1);
        if (screening->fault) {
            screening->end = at;
            return;
        }
        at = json_skip_plain_text(at + size, end);
    }
    screening->end = at < end ? at + 1 : end;
}

static bool is_in_word(char byte) {
    return isalnum((uint8_t)byte) || byte == '.' || byte == '+' || byte == '-';
}

/* A number or a literal. cJSON would spend a second on one that fills the body. */
static void screen_word(Screening *screening, const char *end) {
    const char *start = screening->end;
    while (screening->end < end && is_in_word(*screening->end)) {
        if (++screening->end - start > JSON_LONGEST_NUMBER) {
            screening->end = start;
            screening->fault = "a number or a word of more than 4096 characters";
            return;
        }
    }
}

static void screen_punctuation(Screening *screening, int *depth) {
    char byte = *screening->end;
    bool opens = byte == '[' || byte == '{';
    *depth += opens - (byte == ']' || byte == '}');
    screening->values += opens || byte == ',';
    if (*depth > JSON_MAX_DEPTH) {
        screening->fault = "brackets nested more than 64 deep";
    } else if (byte == '\'') {
        screening->fault = "a single quote, and JSON has only double ones";
    } else if ((uint8_t)byte >= 0x80 || ((uint8_t)byte < ' ' && !json_is_space(byte))) {
        screening->fault = "a character that may stand only inside a string";
    } else {
        screening->end++;
    }
}

Screening json_screen_value(const char *text, const char *end, int depth, const MazedStop *stop) {
    Screening screening = {.end = text, .values = 1};
    if (*text != '[' && *text != '{' && *text != '"') {
        screen_word(&screening, end);
        return screening;
    }
    StopMeter meter = {.stop = stop};
    int outer_depth = depth;
    do {
        char byte = *screening.end;
        const char *start = screening.end;
        if (byte == '"') {
            screen_string(&screening, end, &meter);
        } else if (is_in_word(byte)) {
            screen_word(&screening, end);
        } else {
            screen_punctuation(&screening, &depth);
        }
        if (!screening.fault) {
            count_work(&screening, &meter, (size_t)(screening.end - start));
        }
    } while (depth > outer_depth && screening.end < end && !screening.fault);
    return screening;
}
