/* Launches. A kernel does nothing when it runs, but each launch is recorded. */
#include "stub.h"

typedef void(CL_CALLBACK *NativeKernel)(void *);

static List launches;

/* A kernel may read all of its arguments. */
static bool check_arguments_unmapped(void) {
    EACH (Object *, object, call.used) {
        if (object->kind == MEMORY && !check_unmapped(((cl_mem)object)->view.start, ((cl_mem)object)->size, false))
            return false;
        if (object->kind == ALLOCATION &&
            !check_unmapped(((Allocation *)object)->start, ((Allocation *)object)->size, false))
            return false;
    }
    return true;
}

static bool launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                   const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    Launch record = {.dimensions = dimensions};
    if (!use_for_launch(kernel, &record) || !require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION) ||
        !require(global, CL_INVALID_GLOBAL_WORK_SIZE) || !check_arguments_unmapped())
        return false;
    for (cl_uint axis = 0; axis < dimensions; axis++) {
        record.offset[axis] = offset ? offset[axis] : 0;
        record.global[axis] = global[axis];
        record.local[axis] = local ? local[axis] : 0;
    }
    if (!submit(queue, (Work){.type = CL_COMMAND_NDRANGE_KERNEL}, WAITS)) return false;
    push(&launches, duplicate(&record, sizeof record));
    return true;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, kernel, dimensions, offset, global, local, WAITS);
    return STATUS(launch(queue, kernel, dimensions, offset, global, local, WAITS));
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, kernel, WAITS);
    const size_t one = 1;
    return STATUS(launch(queue, kernel, 1, NULL, &one, &one, WAITS));
}

static void run_native_kernel(Work *work) {
    ((NativeKernel)work->subject)(work->data);
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, NativeKernel function, void *arguments, size_t size, cl_uint count,
                             const cl_mem *memories, const void **places, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, function, arguments, size, count, memories, places, WAITS);
    if (!require(function && !arguments == !size && !count == !places, CL_INVALID_VALUE) ||
        !use_all(count, memories, MEMORY))
        return call.status;
    char *copy = duplicate(arguments, size);
    for (cl_uint at = 0; at < count; at++)
        memcpy(copy + ((const char *)places[at] - (char *)arguments), &memories[at]->view.start, sizeof(void *));
    return STATUS(submit(
        queue, (Work){CL_COMMAND_NATIVE_KERNEL, .run = run_native_kernel, .data = copy, .subject = (void *)function},
        WAITS));
}

bool suggest_local_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, size_t *local) {
    Launch unused;
    if (!use(queue, QUEUE) || !use_for_launch(kernel, &unused) ||
        !require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION) || !require(local, CL_INVALID_VALUE))
        return false;
    while (dimensions--) local[dimensions] = 1;
    return true;
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t *offset, const size_t *global, size_t *local) {
    ENTER(CORE(3, 1), queue, kernel, dimensions, offset, global, local);
    return STATUS(suggest_local_size(queue, kernel, dimensions, local));
}

bool stub_launch(size_t index, Launch *out) {
    CONTROL;
    if (index < launches.length) *out = *(Launch *)launches.items[index];
    return index < launches.length;
}
