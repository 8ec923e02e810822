/* Part of cl_khr_command_buffer. The system's headers may describe another revision, so the
 * declarations are the stub's own. */
#include "stub.h"

#define RECORDING EXTENSION("cl_khr_command_buffer", COMMAND_BUFFER_REVISION)
#define SYNC_PARAMETERS cl_uint sync_count, const cl_uint *sync_list, cl_uint *sync_point_out, void **mutable_out
#define SYNC sync_count, sync_list, sync_point_out, mutable_out

enum { QUEUES = 0x1294, NUM_QUEUES, REFERENCE_COUNT, STATE, PROPERTIES_ARRAY, CONTEXT_OF_BUFFER };
enum { COMMAND_TYPE = 0x12A8, INVALID_SYNC_POINTS = -1139 };

typedef struct {
    Object object; /* its parent is its queue */
    bool finalized;
    List recorded; /* of Work */
    List held;
} CommandBuffer;

static void destroy_command_buffer(void *buffer) {
    EACH (void *, object, ((CommandBuffer *)buffer)->held) let_go(object);
}

static CommandBuffer *create_command_buffer(cl_uint count, const cl_command_queue *queues, const cl_ulong *properties) {
    if (!use_all(count, queues, QUEUE) || !require(count == 1, CL_INVALID_VALUE)) return NULL;
    CommandBuffer *buffer = create(COMMAND_BUFFER, sizeof *buffer, queues[0]);
    buffer->object.destroy = destroy_command_buffer;
    ANSWER(buffer, QUEUES, cl_command_queue, queues[0]);
    ANSWER(buffer, NUM_QUEUES, cl_uint, 1);
    ANSWER(buffer, STATE, cl_uint, 0);
    ANSWER(buffer, CONTEXT_OF_BUFFER, cl_context, context_of(buffer));
    set_properties(buffer, PROPERTIES_ARRAY, properties);
    return buffer;
}

static CommandBuffer *clCreateCommandBufferKHR(cl_uint count, const cl_command_queue *queues,
                                               const cl_ulong *properties, cl_int *status_out) {
    ENTER_CREATING(RECORDING, count, queues, properties);
    return create_command_buffer(count, queues, properties);
}

static CommandBuffer *clRemapCommandBufferKHR(CommandBuffer *original, cl_bool automatic, cl_uint count,
                                              const cl_command_queue *queues, cl_uint handle_count,
                                              const void *handles, void *handles_out, cl_int *status_out) {
    ENTER_CREATING(EXTENSION("cl_khr_command_buffer_multi_device", 0), original, automatic, count, queues, handle_count,
                   handles, handles_out);
    CommandBuffer *copy = use(original, COMMAND_BUFFER) ? create_command_buffer(count, queues, NULL) : NULL;
    if (!copy) return NULL;
    copy->finalized = original->finalized;
    EACH (Work *, work, original->recorded) push(&copy->recorded, work);
    EACH (void *, object, original->held) {
        hold(object);
        push(&copy->held, object);
    }
    return copy;
}

RETAIN_AND_RELEASE(static, CommandBufferKHR, CommandBuffer *, COMMAND_BUFFER, RECORDING)

static cl_int clGetCommandBufferInfoKHR(CommandBuffer *buffer, QUERY_PARAMETERS) {
    ENTER(RECORDING, buffer, QUERY);
    return STATUS(answer_counted(buffer, COMMAND_BUFFER, REFERENCE_COUNT, QUERY));
}

static bool use_unfinished(CommandBuffer *buffer) {
    return use(buffer, COMMAND_BUFFER) && require(!buffer->finalized, CL_INVALID_OPERATION);
}

static cl_int clFinalizeCommandBufferKHR(CommandBuffer *buffer) {
    ENTER(RECORDING, buffer);
    if (!use_unfinished(buffer)) return call.status;
    buffer->finalized = true;
    ANSWER(buffer, STATE, cl_uint, 1);
    return CL_SUCCESS;
}

static bool record(CommandBuffer *buffer, cl_command_queue queue, const Work *work, SYNC_PARAMETERS) {
    bool valid = use_unfinished(buffer) && (!queue || use(queue, QUEUE)) && require(!mutable_out, CL_INVALID_VALUE) &&
                 require(!sync_count == !sync_list, INVALID_SYNC_POINTS);
    for (cl_uint at = 0; valid && at < sync_count; at++)
        valid = require(sync_list[at] - 1 < buffer->recorded.length, INVALID_SYNC_POINTS);
    if (!valid) return false;
    EACH (Object *, object, call.used) {
        if (object->kind == COMMAND_BUFFER) continue;
        hold(object);
        push(&buffer->held, object);
    }
    push(&buffer->recorded, duplicate(work, sizeof *work));
    if (sync_point_out) *sync_point_out = buffer->recorded.length;
    return true;
}

static cl_int clCommandBarrierWithWaitListKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                              SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, SYNC);
    return STATUS(record(buffer, queue, &(Work){0}, SYNC));
}

static cl_int clCommandCopyBufferKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                     cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size,
                                     SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, from, to, from_offset, to_offset, size, SYNC);
    Work work = {.run = run_copy, .region = {size, 1, 1}};
    return STATUS(view_of_range(&work.from, from, from_offset, size) && view_of_range(&work.to, to, to_offset, size) &&
                  record(buffer, queue, &work, SYNC));
}

static cl_int clCommandFillBufferKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                     cl_mem to, const void *pattern, size_t pattern_size, size_t offset, size_t size,
                                     SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, to, pattern, pattern_size, offset, size, SYNC);
    Work work = {.region = {size, 1, 1}};
    return STATUS(view_of_range(&work.to, to, offset, size) && set_fill(&work, pattern, pattern_size) &&
                  record(buffer, queue, &work, SYNC));
}

static cl_int clCommandCopyBufferRectKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                         cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin,
                                         const size_t *region, size_t from_row_pitch, size_t from_slice_pitch,
                                         size_t to_row_pitch, size_t to_slice_pitch, SYNC_PARAMETERS) {
    /* A record of a call has no room for the rest. */
    ENTER(RECORDING, buffer, queue, properties, from, to, from_origin, to_origin, region, from_row_pitch,
          from_slice_pitch, to_row_pitch, to_slice_pitch);
    Work work = {.run = run_copy};
    return STATUS(set_region(&work, region) &&
                  view_of_rectangle(&work.from, from, NULL, from_origin, region, from_row_pitch, from_slice_pitch) &&
                  view_of_rectangle(&work.to, to, NULL, to_origin, region, to_row_pitch, to_slice_pitch) &&
                  record(buffer, queue, &work, SYNC));
}

static cl_int clCommandCopyImageKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                    cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin,
                                    const size_t *region, SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, from, to, from_origin, to_origin, region, SYNC);
    Work work = {.run = run_copy};
    return STATUS(view_of_image(&work.from, work.region, from, from_origin, region) &&
                  view_of_image(&work.to, work.region, to, to_origin, region) && record(buffer, queue, &work, SYNC));
}

static cl_int clCommandCopyImageToBufferKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                            cl_mem from, cl_mem to, const size_t *origin, const size_t *region,
                                            size_t offset, SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, from, to, origin, region, offset, SYNC);
    Work work = {.run = run_copy};
    return STATUS(view_of_image(&work.from, work.region, from, origin, region) &&
                  view_of_rectangle(&work.to, to, NULL, (size_t[]){offset, 0, 0}, work.region, 0, 0) &&
                  record(buffer, queue, &work, SYNC));
}

static cl_int clCommandCopyBufferToImageKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                            cl_mem from, cl_mem to, size_t offset, const size_t *origin,
                                            const size_t *region, SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, from, to, offset, origin, region, SYNC);
    Work work = {.run = run_copy};
    return STATUS(view_of_image(&work.to, work.region, to, origin, region) &&
                  view_of_rectangle(&work.from, from, NULL, (size_t[]){offset, 0, 0}, work.region, 0, 0) &&
                  record(buffer, queue, &work, SYNC));
}

static cl_int clCommandFillImageKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                    cl_mem image, const void *colour, const size_t *origin, const size_t *region,
                                    SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, image, colour, origin, region, SYNC);
    Work work = {0};
    return STATUS(view_of_image(&work.to, work.region, image, origin, region) &&
                  set_fill(&work, colour, image->pixel_size) && record(buffer, queue, &work, SYNC));
}

static cl_int clCommandSVMMemcpyKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties, void *to,
                                    char *from, size_t size, SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, to, from, size, SYNC);
    Work work = {.run = run_copy, .to = {.start = to}, .from = {.start = from}, .region = {size, 1, 1}};
    return STATUS(use_pointer(to, size, false) && use_pointer(from, size, false) && record(buffer, queue, &work, SYNC));
}

static cl_int clCommandSVMMemFillKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                     void *to, const void *pattern, size_t pattern_size, size_t size, SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, to, pattern, pattern_size, size, SYNC);
    Work work = {.to = {.start = to}, .region = {size, 1, 1}};
    return STATUS(use_pointer(to, size, false) && set_fill(&work, pattern, pattern_size) &&
                  record(buffer, queue, &work, SYNC));
}

static cl_int clCommandNDRangeKernelKHR(CommandBuffer *buffer, cl_command_queue queue, const cl_ulong *properties,
                                        cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                        const size_t *global, const size_t *local, SYNC_PARAMETERS) {
    ENTER(RECORDING, buffer, queue, properties, kernel, dimensions, offset, global, local, SYNC);
    Launch unused;
    return STATUS(use_for_launch(kernel, &unused) && record(buffer, queue, &(Work){0}, SYNC));
}

static void replay(Work *work) {
    EACH (Work *, recorded, ((CommandBuffer *)work->subject)->recorded)
        if (recorded->run) recorded->run(recorded);
}

static cl_int clEnqueueCommandBufferKHR(cl_uint count, cl_command_queue *queues, CommandBuffer *buffer,
                                        WAIT_PARAMETERS) {
    ENTER(RECORDING, count, queues, buffer, WAITS);
    if (!use(buffer, COMMAND_BUFFER) || !use_all(count, queues, QUEUE) ||
        !require(buffer->finalized, CL_INVALID_OPERATION))
        return call.status;
    cl_command_queue queue = count ? queues[0] : (cl_command_queue)buffer->object.parent;
    return STATUS(submit(queue, (Work){COMMAND_TYPE, .run = replay, .subject = buffer}, WAITS));
}

const Command command_buffer_commands[] = {
    COMMAND(clCreateCommandBufferKHR),
    COMMAND(clRetainCommandBufferKHR),
    COMMAND(clReleaseCommandBufferKHR),
    COMMAND(clGetCommandBufferInfoKHR),
    COMMAND(clFinalizeCommandBufferKHR),
    COMMAND(clCommandBarrierWithWaitListKHR),
    COMMAND(clCommandCopyBufferKHR),
    COMMAND(clCommandFillBufferKHR),
    COMMAND(clCommandCopyBufferRectKHR),
    COMMAND(clCommandCopyImageKHR),
    COMMAND(clCommandCopyImageToBufferKHR),
    COMMAND(clCommandCopyBufferToImageKHR),
    COMMAND(clCommandFillImageKHR),
    COMMAND(clCommandSVMMemcpyKHR),
    COMMAND(clCommandSVMMemFillKHR),
    COMMAND(clRemapCommandBufferKHR),
    COMMAND(clCommandNDRangeKernelKHR),
    COMMAND(clEnqueueCommandBufferKHR),
    {0},
};
