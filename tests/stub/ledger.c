/* Objects, their reference counts, and the record of the caller's faults. */
#include "stub.h"

List objects;
static List faults;

static const cl_int invalid[] = {
    [PLATFORM] = CL_INVALID_PLATFORM,   [DEVICE] = CL_INVALID_DEVICE,     [CONTEXT] = CL_INVALID_CONTEXT,
    [QUEUE] = CL_INVALID_COMMAND_QUEUE, [MEMORY] = CL_INVALID_MEM_OBJECT, [SAMPLER] = CL_INVALID_SAMPLER,
    [PROGRAM] = CL_INVALID_PROGRAM,     [KERNEL] = CL_INVALID_KERNEL,     [EVENT] = CL_INVALID_EVENT,
    [COMMAND_BUFFER] = -1138, /* CL_INVALID_COMMAND_BUFFER_KHR */
    [ALLOCATION] = CL_INVALID_VALUE,    [MAPPING] = CL_INVALID_VALUE,
    [SEMAPHORE] = CL_INVALID_VALUE,     [ACCELERATOR] = CL_INVALID_VALUE,
};

/* Records something on which a real driver may crash, and refuses the call. */
bool fault(Misuse misuse, Kind kind, cl_int status) {
    push(&faults, BOXED(Fault, call.command, misuse, kind));
    return require(false, status);
}

void *create(Kind kind, size_t size, void *parent) {
    Object *object = calloc(1, size);
    *object = (Object){.kind = kind, .references = 1, .parent = parent};
    if (parent) {
        object->platform = object->parent->platform;
        hold(parent);
    }
    push(&objects, object);
    return object;
}

static bool exists(const Object *object, Kind kind) {
    if (!require(object, invalid[kind])) return false;
    return (contains(objects, object) && object->kind == kind) || fault(INVALID_HANDLE, kind, invalid[kind]);
}

/* Checks a handle that the current call was given. */
bool use(const void *handle, Kind kind) {
    Object *object = (Object *)handle;
    if (!exists(object, kind)) return false;
    if (object->destroyed) return fault(USE_AFTER_RELEASE, kind, invalid[kind]);
    if (!call.platform) call.platform = object->platform;
    if (call.platform != object->platform) return fault(MIXED_PLATFORMS, kind, invalid[kind]);
    if (!offers(call.platform, call.needs)) return fault(UNSUPPORTED, kind, CL_INVALID_OPERATION);
    push(&call.used, object);
    return true;
}

bool use_all(cl_uint count, const void *handles, Kind kind) {
    bool valid = require(!count == !handles, kind == EVENT ? CL_INVALID_EVENT_WAIT_LIST : CL_INVALID_VALUE);
    for (cl_uint at = 0; valid && at < count; at++) valid = use(((void *const *)handles)[at], kind);
    return valid;
}

static void destroy_if_unused(Object *object) {
    if (object->references || object->holds || object->permanent || object->destroyed) return;
    object->destroyed = true;
    for (size_t at = object->destructors.length; at--;) schedule(object->destructors.items[at]);
    if (object->destroy) object->destroy(object);
    if (object->parent) let_go(object->parent);
}

bool retain(void *handle, Kind kind) {
    Object *object = handle;
    if (!use(object, kind)) return false;
    object->references += !object->permanent;
    return true;
}

bool release(void *handle, Kind kind) {
    Object *object = handle;
    if (!exists(object, kind)) return false;
    if (!object->references) return fault(OVER_RELEASE, kind, invalid[kind]);
    if (!use(object, kind)) return false;
    if (!object->permanent) disown(object);
    return true;
}

/* Gives up one of the application's references. */
void disown(void *object) {
    ((Object *)object)->references--;
    destroy_if_unused(object);
}

void hold(void *object) {
    ((Object *)object)->holds++;
}

void let_go(void *object) {
    ((Object *)object)->holds--;
    destroy_if_unused(object);
}

bool stub_fault(size_t index, Fault *out) {
    CONTROL;
    if (index < faults.length) *out = *(Fault *)faults.items[index];
    return index < faults.length;
}

bool stub_live(size_t index, Live *out) {
    CONTROL;
    EACH (Object *, object, objects) {
        if (!object->references || object->permanent || index--) continue;
        *out = (Live){object, object->kind, object->references};
        return true;
    }
    return false;
}
