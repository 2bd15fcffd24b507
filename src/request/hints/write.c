#include "request/hints/write.h"

#include <stdio.h>

#include "request/write.h"

cJSON *proposed_options(const char *text, ProposedOptions *room) {
    snprintf(room->text, sizeof room->text, "%s", text);
    room->object = (cJSON){.type = cJSON_Object, .string = "hint_options"};
    cJSON **link = &room->object.child;
    size_t count = 0;
    for (Mention option = {.end = text};
         count < MOST_PROPOSED_OPTIONS && mention_find(option.end, &option);) {
        if (option.value) {
            char *name = room->text + (option.name - text);
            char *value = room->text + (option.value - text);
            name[option.name_size] = value[option.value_size] = '\0';
            *link = &room->members[count++];
            **link = (cJSON){.type = cJSON_String, .string = name, .valuestring = value};
            link = &(*link)->next;
        }
    }
    return count ? &room->object : NULL;
}

void write_hint(Buffer *out, const Hint *hint) {
    if (!hint->text[0]) {
        return;
    }

    buffer_append_text(out, ",\"hint\":");
    write_string(out, hint->text);
    ProposedOptions room;
    const cJSON *options = proposed_options(hint->text, &room);
    if (options) {
        buffer_append_text(out, ",\"hint_options\":{");
        for (const cJSON *option = options->child; option; option = option->next) {
            buffer_printf(out, "\"%s\":", option->string);
            write_string(out, option->valuestring);
            buffer_append_char(out, ',');
        }
        write_list_end(out, '}');
    }
}
