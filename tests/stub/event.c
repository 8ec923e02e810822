/* Events, and their callbacks. */
#include "stub.h"

typedef void(CL_CALLBACK *EventCallback)(cl_event, cl_int, void *);

/* `parent` is a queue, or a context for a user event. */
cl_event create_event(void *parent, cl_command_type type, cl_int status) {
    cl_event event = create(EVENT, sizeof *event, parent);
    ANSWER(event, CL_EVENT_CONTEXT, cl_context, context_of(parent));
    ANSWER(event, CL_EVENT_COMMAND_QUEUE, void *, type == CL_COMMAND_USER ? NULL : parent);
    ANSWER(event, CL_EVENT_COMMAND_TYPE, cl_command_type, type);
    for (cl_uint stage = CL_PROFILING_COMMAND_QUEUED; stage <= CL_PROFILING_COMMAND_COMPLETE; stage++)
        ANSWER(event, stage, cl_ulong, DEVICE_TIME + 100 * (stage - CL_PROFILING_COMMAND_QUEUED));
    set_status(event, status);
    return event;
}

void set_status(cl_event event, cl_int status) {
    List registered = event->callbacks;
    event->callbacks = (List){0};
    event->status = status;
    ANSWER(event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, status);
    EACH (Callback *, callback, registered) {
        if (status < 0) callback->status = status;
        if (status <= callback->status) schedule(callback);
        else push(&event->callbacks, callback);
    }
    clear(&registered);
}

cl_event clCreateUserEvent(cl_context context, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 1), context);
    return use(context, CONTEXT) ? create_event(context, CL_COMMAND_USER, CL_SUBMITTED) : NULL;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    ENTER(CORE(1, 1), event, status);
    if (use(event, EVENT) && require(event->object.parent->kind == CONTEXT, CL_INVALID_EVENT) &&
        require(status <= CL_COMPLETE, CL_INVALID_VALUE) &&
        require(event->status > CL_COMPLETE, CL_INVALID_OPERATION)) {
        set_status(event, status);
        run_ready_work();
    }
    return call.status;
}

static void invoke_event_callback(const Callback *callback) {
    ((EventCallback)callback->function)(callback->object, callback->status, callback->user_data);
}

cl_int clSetEventCallback(cl_event event, cl_int status, EventCallback notify, void *user_data) {
    ENTER(CORE(1, 1), event, status, notify, user_data);
    if (!use(event, EVENT) || !require(notify && status >= CL_COMPLETE && status <= CL_SUBMITTED, CL_INVALID_VALUE))
        return call.status;
    Callback *callback = object_callback(UNTYPED(notify), event, user_data);
    callback->invoke = invoke_event_callback;
    callback->status = status;
    push(&event->callbacks, callback);
    set_status(event, event->status);
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    ENTER(CORE(1, 0), count, events);
    if (require(count && events, CL_INVALID_VALUE) && use_all(count, events, EVENT))
        for (cl_uint at = 0; at < count; at++) wait_for(events[at]);
    return call.status;
}

RETAIN_AND_RELEASE(extern, Event, cl_event, EVENT, CORE(1, 0))

cl_int clGetEventInfo(cl_event event, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), event, QUERY);
    return STATUS(answer_counted(event, EVENT, CL_EVENT_REFERENCE_COUNT, QUERY));
}

static bool was_profiled(cl_event event) {
    Object *parent = event->object.parent;
    return event->status == CL_COMPLETE && parent->kind == QUEUE &&
           ((cl_command_queue)parent)->properties & CL_QUEUE_PROFILING_ENABLE;
}

cl_int clGetEventProfilingInfo(cl_event event, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), event, QUERY);
    return STATUS(use(event, EVENT) && require(was_profiled(event), CL_PROFILING_INFO_NOT_AVAILABLE) &&
                  answer(event, QUERY));
}
