/* The two protocols for asking a driver something, and the scripts that bend them. */
#include "stub.h"

typedef struct {
    char *command;
    cl_uint name;
    Reply reply;
} Answer;

typedef struct {
    char *command;
    cl_uint extra;
} Overcount;

static List scripted, overcounts;

void set_answer(void *object, cl_uint name, const void *bytes, size_t size) {
    List *answers = &((Object *)object)->answers;
    Reply reply = {duplicate(bytes, size), size, size, size, CL_SUCCESS};
    EACH (Answer *, known, *answers) {
        if (known->name != name) continue;
        free((void *)known->reply.bytes);
        known->reply = reply;
        return;
    }
    push(answers, BOXED(Answer, .name = name, .reply = reply));
}

void set_text(void *object, cl_uint name, const char *text) {
    set_answer(object, name, text, strlen(text) + 1);
}

/* Reads to the terminator, so valgrind sees a list that has none. */
void set_properties(void *object, cl_uint name, const cl_ulong *properties) {
    size_t length = 0;
    while (properties && properties[length]) length += 2;
    set_answer(object, name, properties, properties ? (length + 1) * sizeof *properties : 0);
}

cl_ulong property(const cl_ulong *properties, cl_ulong key, cl_ulong otherwise) {
    for (; properties && *properties; properties += 2)
        if (*properties == key) return properties[1];
    return otherwise;
}

static const Reply *find_reply(const Object *object, cl_uint name) {
    for (size_t at = scripted.length; at--;) {
        const Answer *script = scripted.items[at];
        if (!strcmp(script->command, call.command) && (!script->name || script->name == name)) return &script->reply;
    }
    EACH (Answer *, known, object->answers)
        if (known->name == name) return &known->reply;
    return NULL;
}

bool answer(void *object, QUERY_PARAMETERS) {
    const Reply *reply = find_reply(object, name);
    if (!require(reply, CL_INVALID_VALUE) || !require(reply->status == CL_SUCCESS, reply->status)) return false;
    if (value && !require(capacity >= reply->length, CL_INVALID_VALUE)) return false;
    if (value && reply->length) memcpy(value, reply->bytes, reply->length);
    if (size_out) *size_out = value ? reply->reported : reply->announced;
    return true;
}

bool answer_counted(void *handle, Kind kind, cl_uint reference_count_name, QUERY_PARAMETERS) {
    if (!use(handle, kind)) return false;
    ANSWER(handle, reference_count_name, cl_uint, ((Object *)handle)->references);
    return answer(handle, QUERY);
}

/* Count, then fill. */
bool list_out(const void *items, size_t item_size, cl_uint count, cl_uint capacity, void *out, cl_uint *count_out) {
    if (!require(out ? capacity > 0 : count_out != NULL, CL_INVALID_VALUE)) return false;
    if (out && count) memcpy(out, items, item_size * (count < capacity ? count : capacity));
    EACH (Overcount *, overcount, overcounts)
        if (!strcmp(overcount->command, call.command)) count += overcount->extra;
    if (count_out) *count_out = count;
    return true;
}

void stub_reply(const char *command, uint32_t name, const Reply *reply) {
    CONTROL;
    Answer *script = BOXED(Answer, strdup(command), name, *reply);
    script->reply.bytes = duplicate(reply->bytes, reply->length);
    push(&scripted, script);
}

void stub_overcount(const char *command, uint32_t extra) {
    CONTROL;
    push(&overcounts, BOXED(Overcount, strdup(command), extra));
}
