#include "format/rooms/glyphs.h"

#include <unistr.h>

/* The arms of U+2500 to U+257F, a hexadecimal digit each. */
static const char BOX_ARMS[] = "aa55aa55aa55333399996666cccc77777777ddddddddbbbbbbbbeeeeeeeeffff"
                               "ffffffffffffaa55a5333999666ccc777dddbbbeeefff39c600084218421a5a5";

static const uint8_t ASCII_INK[128] = {
    ['-'] = INK_DASH, ['='] = INK_DASH, ['|'] = INK_BAR, ['+'] = INK_POST, ['_'] = INK_UNDERSCORE};

static uint8_t ink_of(ucs4_t character) {
    if (character < 128) {
        return ASCII_INK[character] ? ASCII_INK[character] : character <= ' ' ? 0 : INK_TEXT;
    }
    if (character >= U'─' && character <= U'╿' && BOX_ARMS[character - U'─'] != '0') {
        char digit = BOX_ARMS[character - U'─'];
        return (uint8_t)(INK_BOX | (is_digit(digit) ? digit - '0' : digit - 'a' + 10));
    }
    return character == U'\u00a0'                   ? 0
           : character == U'¦'                      ? INK_BAR
           : character == U'—' || character == U'–' ? INK_DASH
                                                    : INK_TEXT;
}

static const char *next_character(const char *at, const char *end, ucs4_t *character) {
    *character = (uint8_t)*at;
    return at +
           (*character < 128 ? 1 : u8_mbtouc(character, (const uint8_t *)at, (size_t)(end - at)));
}

/* The dashes of "->" and "<--" are no walls. */
static void drop_arrows(Glyphs *glyphs, uint8_t *ink) {
    size_t column = 0;
    ucs4_t character;
    for (const char *at = glyphs->line.at; at < glyphs->line.end; column++) {
        at = next_character(at, glyphs->line.end, &character);
        size_t step = character == '<' ? 1 : SIZE_MAX;
        bool is_head = character == '<' || character == '>';
        for (size_t i = column + step; is_head && i < glyphs->count && ink[i] == INK_DASH;
             i += step) {
            ink[i] = 0;
        }
    }
}

bool glyphs_read(Glyphs *glyphs, Span line, LineStyle style) {
    uint8_t *ink = (uint8_t *)buffer_reserve(&glyphs->ink, span_size(line));
    if (!ink) {
        return false;
    }
    /* A post such as "o" or "." is one only on a line of posts. */
    Span visible = span_trim_start(line, " \t\"'");
    ucs4_t post = !span_is_empty(visible) && (*visible.at == style.post || span_has(line, '-'))
                      ? (ucs4_t)style.post
                      : 0;
    uint8_t foreign = style.kind == LINES_UNDERSCORES ? INK_DASH
                      : style.kind                    ? INK_UNDERSCORE
                                                      : INK_TEXT;
    size_t count = 0;
    ucs4_t character;
    for (const char *at = line.at; at < line.end; count++) {
        at = next_character(at, line.end, &character);
        uint8_t own = character == post ? INK_POST : ink_of(character);
        ink[count] = own == foreign ? INK_TEXT : own;
    }
    *glyphs = (Glyphs){.line = line, .count = count, .ink = glyphs->ink, .known_at = line.at};
    if (span_find(line, "<>") < line.end) {
        drop_arrows(glyphs, ink);
    }
    for (size_t column = 0; column < count; column++) {
        glyphs->all |= ink[column];
    }
    return true;
}

static const char *column_start(Glyphs *glyphs, size_t column) {
    if (column < glyphs->known_column) {
        glyphs->known_column = 0;
        glyphs->known_at = glyphs->line.at;
    }
    ucs4_t character;
    for (; glyphs->known_column < column && glyphs->known_at < glyphs->line.end;
         glyphs->known_column++) {
        glyphs->known_at = next_character(glyphs->known_at, glyphs->line.end, &character);
    }
    return glyphs->known_at;
}

Span glyphs_text(Glyphs *glyphs, size_t first, size_t end) {
    const char *at = column_start(glyphs, first);
    return (Span){at, column_start(glyphs, end)};
}
