/* Enqueued commands. Each takes effect as late as the spec allows: when something waits for it. */
#include "stub.h"

static List pending;
static bool completes_at_once;

static bool has_wait_list(const Work *work) {
    EACH (Object *, object, work->held)
        if (object->kind == EVENT) return true;
    return false;
}

static bool must_precede(const Work *earlier, const Work *work) {
    if (earlier->queue != work->queue) return false;
    bool in_order = !(work->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool waits_for_all = (work->type == CL_COMMAND_MARKER || work->type == CL_COMMAND_BARRIER) && !has_wait_list(work);
    return in_order || waits_for_all || earlier->type == CL_COMMAND_BARRIER;
}

static void end(Work *work, cl_int status) {
    remove_item(&pending, work);
    if (status == CL_COMPLETE && work->run) work->run(work);
    set_status(work->event, status);
    EACH (Object *, object, work->held) let_go(object);
    let_go(work->event);
    clear(&work->held);
    free(work->data);
    free(work);
}

static Work *work_of(cl_event event) {
    EACH (Work *, work, pending)
        if (work->event == event) return work;
    return NULL;
}

static Work *first_predecessor(const Work *work) {
    EACH (Work *, earlier, pending) {
        if (earlier == work) break;
        if (must_precede(earlier, work)) return earlier;
    }
    return NULL;
}

/* Runs the event's command after all that it depends on. False while a user event is in the way. */
static bool try_to_end(cl_event event) {
    Work *work = work_of(event);
    if (!work) return event->status <= CL_COMPLETE;
    for (Work *earlier; (earlier = first_predecessor(work));)
        if (!try_to_end(earlier->event)) return false;
    cl_int status = CL_COMPLETE;
    EACH (Object *, object, work->held) {
        if (object->kind != EVENT) continue;
        if (!try_to_end((cl_event)object)) return false;
        if (((cl_event)object)->status < 0) status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    end(work, status);
    return true;
}

static void run_all_that_can(void) {
    for (size_t at = 0; at < pending.length;) at = try_to_end(((Work *)pending.items[at])->event) ? 0 : at + 1;
}

void run_ready_work(void) {
    if (completes_at_once) run_all_that_can();
}

static bool block_on(cl_event event) {
    while (!try_to_end(event))
        if (!await_other_threads()) return fault(DEADLOCK, EVENT, CL_OUT_OF_RESOURCES);
    return true;
}

bool wait_for(cl_event event) {
    return block_on(event) && require(event->status == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

bool finish(const void *queue_or_context) {
    for (size_t at = 0; at < pending.length;) {
        Work *work = pending.items[at++];
        if (work->queue != queue_or_context && context_of(work->queue) != queue_or_context) continue;
        if (!block_on(work->event)) return false;
        at = 0;
    }
    return true;
}

static bool share_a_context(cl_command_queue queue) {
    EACH (Object *, object, call.used)
        if (object->kind > CONTEXT && !require(context_of(object) == context_of(queue), CL_INVALID_CONTEXT))
            return false;
    return true;
}

/* The work keeps alive every object that the current call has used. */
bool submit(cl_command_queue queue, Work work, WAIT_PARAMETERS) {
    if (!use(queue, QUEUE) || !use_all(wait_count, wait_list, EVENT) || !share_a_context(queue)) {
        free(work.data);
        return false;
    }
    EACH (Object *, object, call.used) {
        hold(object);
        push(&work.held, object);
    }
    cl_event event = work.event = create_event(queue, work.type, CL_QUEUED);
    hold(event);
    work.queue = queue;
    push(&pending, duplicate(&work, sizeof work));
    run_ready_work();

    bool succeeded = !work.blocking || wait_for(event);
    if (succeeded && event_out) *event_out = event;
    else disown(event);
    return succeeded;
}

/* Whether pending work still needs `object`. */
bool is_in_use(const void *object) {
    EACH (Work *, work, pending)
        if (contains(work->held, object)) return true;
    return false;
}

void stub_complete_at_once(bool at_once) {
    CONTROL;
    completes_at_once = at_once;
    run_ready_work();
}

void stub_complete(int32_t status) {
    CONTROL;
    if (status == CL_COMPLETE) run_all_that_can();
    else
        while (pending.length) end(pending.items[0], status);
}

size_t stub_pending(void) {
    CONTROL;
    return pending.length;
}
