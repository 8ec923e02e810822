/* When callbacks run. They never run under the lock, so they may call the driver. */
#include "stub.h"

static Timing timing = INLINE;
static List late, repeated;
static _Thread_local List due;

static void invoke_with_object(const Callback *callback) {
    ((void(CL_CALLBACK *)(void *, void *))callback->function)(callback->object, callback->user_data);
}

/* For the callbacks that take an object and the user's data. */
Callback *object_callback(void (*function)(void), void *object, void *user_data) {
    return BOXED(Callback, .invoke = invoke_with_object, .function = function, .object = object,
                 .user_data = user_data);
}

bool add_destructor(void *handle, Kind kind, void (*function)(void), void *user_data) {
    if (!use(handle, kind) || !require(function, CL_INVALID_VALUE)) return false;
    push(&((Object *)handle)->destructors, object_callback(function, handle, user_data));
    return true;
}

/* The moment for `callback` has come. Its object stays valid until it has run. */
void schedule(Callback *callback) {
    if (timing == NEVER) return;
    if (timing == REPEATED) {
        hold(callback->object);
        push(&repeated, callback);
    }
    hold(callback->object);
    push(timing == LATE ? &late : &due, callback);
}

static void finish_callback(const Callback *callback) {
    CONTROL;
    let_go(callback->object);
}

void run_due_callbacks(void) {
    List running = due;
    due = (List){0};
    EACH (Callback *, callback, running) {
        callback->invoke(callback);
        finish_callback(callback);
    }
    clear(&running);
}

void stub_time_callbacks(Timing chosen) {
    CONTROL;
    timing = chosen;
}

void stub_run_callbacks(void) {
    CONTROL;
    EACH (Callback *, callback, late) push(&due, callback);
    EACH (Callback *, callback, repeated) push(&due, callback);
    clear(&late);
    clear(&repeated);
}
