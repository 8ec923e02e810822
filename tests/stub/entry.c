/* What every command does first and last: the lock, the log of calls, and scripted failures. */
#include "stub.h"

#include <pthread.h>
#include <time.h>

enum { PATIENCE_IN_SECONDS = 20 };

typedef struct {
    char *command;
    size_t after, times;
    cl_int status;
} Failure;

_Thread_local CurrentCall call;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static List calls, failures;

bool lock(const char *command) {
    pthread_mutex_lock(&mutex);
    call = (CurrentCall){.command = command};
    return true;
}

static bool applies(const Failure *failure) {
    if (failure->command) return !strcmp(failure->command, call.command);
    /* Nobody could balance the books if giving something up failed. */
    return !strstr(call.command, "clRelease") && !strstr(call.command, "Free") && !strstr(call.command, "Unmap");
}

bool enter(const char *command, Needs needs, cl_int *status_out, size_t count, const uint64_t *arguments) {
    lock(command);
    call.needs = needs;
    call.status_out = status_out;
    add_default_platform();

    Call *record = BOXED(Call, .command = command, .count = count);
    for (size_t at = 0; at < count; at++) record->arguments[at] = arguments[at];
    push(&calls, record);

    EACH (Failure *, failure, failures) {
        if (!failure->times || !applies(failure)) continue;
        if (failure->after) {
            failure->after--;
        } else {
            failure->times--;
            return require(false, failure->status);
        }
    }
    return true;
}

void leave(bool *entered) {
    (void)entered;
    if (call.status_out) *call.status_out = call.status;
    clear(&call.used);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    run_due_callbacks();
}

/* Gives up the lock until another thread has made a call. False if none does. */
bool await_other_threads(void) {
    struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_IN_SECONDS};
    return pthread_cond_timedwait(&changed, &mutex, &deadline) == 0;
}

bool require(bool condition, cl_int otherwise) {
    if (!condition && call.status == CL_SUCCESS) call.status = otherwise;
    return condition;
}

void stub_fail(const char *command, size_t after, size_t times, int32_t status) {
    CONTROL;
    push(&failures, BOXED(Failure, command ? strdup(command) : NULL, after, times, status));
}

void stub_recover(void) {
    CONTROL;
    EACH (Failure *, failure, failures) failure->times = 0;
}

bool stub_call(size_t index, Call *out) {
    CONTROL;
    if (index < calls.length) *out = *(Call *)calls.items[index];
    return index < calls.length;
}
