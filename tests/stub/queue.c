/* Command queues, and the commands that only order other commands. */
#include "stub.h"

cl_command_queue create_queue(cl_context context, cl_device_id device, const cl_queue_properties *properties) {
    if (!use(context, CONTEXT) || !use(device, DEVICE)) return NULL;
    if (!require(contains(context->devices, device), CL_INVALID_DEVICE)) return NULL;
    cl_command_queue queue = create(QUEUE, sizeof *queue, context);
    queue->properties = property(properties, CL_QUEUE_PROPERTIES, 0);
    ANSWER(queue, CL_QUEUE_CONTEXT, cl_context, context);
    ANSWER(queue, CL_QUEUE_DEVICE, cl_device_id, device);
    ANSWER(queue, CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, NULL);
    ANSWER(queue, CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->properties);
    set_properties(queue, CL_QUEUE_PROPERTIES_ARRAY, properties);
    return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                      cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), context, device, flags);
    return create_queue(context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, flags, 0});
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties, cl_int *status_out) {
    ENTER_CREATING(CORE(2, 0), context, device, properties);
    return create_queue(context, device, properties);
}

RETAIN_AND_RELEASE(extern, CommandQueue, cl_command_queue, QUEUE, CORE(1, 0))

cl_int clGetCommandQueueInfo(cl_command_queue queue, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), queue, QUERY);
    return STATUS(answer_counted(queue, QUEUE, CL_QUEUE_REFERENCE_COUNT, QUERY));
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags, cl_bool enable,
                                 cl_command_queue_properties *old) {
    ENTER(CORE(1, 0), queue, flags, enable, old);
    if (!use(queue, QUEUE)) return call.status;
    if (old) *old = queue->properties;
    queue->properties = enable ? queue->properties | flags : queue->properties & ~flags;
    ANSWER(queue, CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->properties);
    return CL_SUCCESS;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue queue) {
    ENTER(CORE(2, 1), context, device, queue);
    return STATUS(use(context, CONTEXT) && use(device, DEVICE) && use(queue, QUEUE));
}

cl_int clFlush(cl_command_queue queue) {
    ENTER(CORE(1, 0), queue);
    return STATUS(use(queue, QUEUE));
}

cl_int clFinish(cl_command_queue queue) {
    ENTER(CORE(1, 0), queue);
    return STATUS(use(queue, QUEUE) && finish(queue));
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAIT_PARAMETERS) {
    ENTER(CORE(1, 2), queue, WAITS);
    return STATUS(submit(queue, (Work){.type = CL_COMMAND_MARKER}, WAITS));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, WAIT_PARAMETERS) {
    ENTER(CORE(1, 2), queue, WAITS);
    return STATUS(submit(queue, (Work){.type = CL_COMMAND_BARRIER}, WAITS));
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event_out) {
    ENTER(CORE(1, 0), queue, event_out);
    return STATUS(require(event_out, CL_INVALID_VALUE) &&
                  submit(queue, (Work){.type = CL_COMMAND_MARKER}, 0, NULL, event_out));
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    ENTER(CORE(1, 0), queue);
    return STATUS(submit(queue, (Work){.type = CL_COMMAND_BARRIER}, 0, NULL, NULL));
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events) {
    ENTER(CORE(1, 0), queue, count, events);
    return STATUS(require(count, CL_INVALID_VALUE) &&
                  submit(queue, (Work){.type = CL_COMMAND_BARRIER}, count, events, NULL));
}
