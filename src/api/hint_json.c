#include "api/hint_json.h"

#include <stdio.h>

#include "api/json/write.h"

static void write_part(Buffer *out, const char *text, size_t size, char after) {
    Hint part;
    snprintf(part.text, sizeof part.text, "%.*s", (int)size, text);
    write_string(out, part.text);
    buffer_append_char(out, after);
}

void add_hint_to_object(Buffer *out, const Hint *hint) {
    if (!hint->text[0] || out->failed) {
        return;
    }
    out->size--;
    buffer_append_text(out, ",\"hint\":");
    write_string(out, hint->text);
    if (text_proposes_options(hint->text)) {
        buffer_append_text(out, ",\"hint_options\":{");
        for (Mention option = {.end = hint->text}; mention_find(option.end, &option);) {
            if (option.value) {
                write_part(out, option.name, option.name_size, ':');
                write_part(out, option.value, option.value_size, ',');
            }
        }
        write_list_end(out, '}');
    }
    buffer_append_char(out, '}');
}
