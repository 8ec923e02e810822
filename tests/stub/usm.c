/* cl_intel_unified_shared_memory. */
#include "stub.h"

#define USM EXTENSION("cl_intel_unified_shared_memory", 0)

enum {
    TYPE_UNKNOWN = 0x4196,
    TYPE_HOST,
    TYPE_DEVICE,
    TYPE_SHARED,
    ALLOC_TYPE = 0x419A,
    ALLOC_BASE_PTR,
    ALLOC_SIZE,
    ALLOC_DEVICE,
    COMMAND_MEMFILL = 0x4204,
    COMMAND_MEMCPY,
    COMMAND_MIGRATEMEM,
    COMMAND_MEMADVISE,
};

static void describe(void *object, cl_uint type, void *start, size_t size, cl_device_id device) {
    ANSWER(object, ALLOC_TYPE, cl_uint, type);
    ANSWER(object, ALLOC_BASE_PTR, void *, start);
    ANSWER(object, ALLOC_SIZE, size_t, size);
    ANSWER(object, ALLOC_DEVICE, cl_device_id, device);
}

static void *allocate_typed(cl_uint type, cl_context context, cl_device_id device, size_t size, cl_uint alignment) {
    Allocation *allocation =
        (!device && type != TYPE_DEVICE) || use(device, DEVICE) ? allocate(context, size, alignment) : NULL;
    if (!allocation) return NULL;
    describe(allocation, type, allocation->start, size, device);
    return allocation->start;
}

static void *clHostMemAllocINTEL(size_t platform, cl_context context, const cl_ulong *properties, size_t size,
                                 cl_uint alignment, cl_int *status_out) {
    ENTER_CREATING(USM, context, properties, size, alignment);
    if (!use(context, CONTEXT) ||
        (call.platform->index != platform && !fault(MIXED_PLATFORMS, CONTEXT, CL_INVALID_CONTEXT)))
        return NULL;
    return allocate_typed(TYPE_HOST, context, NULL, size, alignment);
}

/* This command has a pointer for each platform, which takes only that platform's contexts. */
#define HOST_ALLOCATOR(platform) \
    static void *allocate_on_##platform(cl_context context, const cl_ulong *properties, size_t size, \
                                        cl_uint alignment, cl_int *status_out) { \
        return clHostMemAllocINTEL(platform, context, properties, size, alignment, status_out); \
    }
HOST_ALLOCATOR(0)
HOST_ALLOCATOR(1)
HOST_ALLOCATOR(2)
HOST_ALLOCATOR(3)

void *host_allocator_of(cl_platform_id platform) {
    static void *const allocators[MAX_PLATFORMS] = {allocate_on_0, allocate_on_1, allocate_on_2, allocate_on_3};
    return allocators[platform->index];
}

static void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_ulong *properties, size_t size,
                                   cl_uint alignment, cl_int *status_out) {
    ENTER_CREATING(USM, context, device, properties, size, alignment);
    return allocate_typed(TYPE_DEVICE, context, device, size, alignment);
}

static void *clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_ulong *properties, size_t size,
                                   cl_uint alignment, cl_int *status_out) {
    ENTER_CREATING(USM, context, device, properties, size, alignment);
    return allocate_typed(TYPE_SHARED, context, device, size, alignment);
}

static cl_int clMemFreeINTEL(cl_context context, void *pointer) {
    ENTER(USM, context, pointer);
    return STATUS(use(context, CONTEXT) && free_allocation(pointer));
}

static cl_int clMemBlockingFreeINTEL(cl_context context, void *pointer) {
    ENTER(USM, context, pointer);
    return STATUS(use(context, CONTEXT) && (!is_in_use(allocation_at(pointer)) || finish(context)) &&
                  free_allocation(pointer));
}

static cl_int clGetMemAllocInfoINTEL(cl_context context, const void *pointer, QUERY_PARAMETERS) {
    ENTER(USM, context, pointer, QUERY);
    if (!use(context, CONTEXT)) return call.status;
    Allocation *allocation = allocation_at(pointer);
    if (allocation && allocation->object.references) return STATUS(answer(allocation, QUERY));
    static Object unknown;
    describe(&unknown, TYPE_UNKNOWN, NULL, 0, NULL);
    return STATUS(answer(&unknown, QUERY));
}

static cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void *pointer) {
    ENTER(USM, kernel, index, pointer);
    return STATUS(set_pointer_argument(kernel, index, pointer));
}

static cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                                    size_t size, WAIT_PARAMETERS) {
    ENTER(USM, queue, to, pattern, pattern_size, size, WAITS);
    return STATUS(fill_pointer(queue, (Work){.type = COMMAND_MEMFILL}, to, pattern, pattern_size, size, WAITS));
}

static cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void *to, cl_int value, size_t size, WAIT_PARAMETERS) {
    ENTER(USM, queue, to, value, size, WAITS);
    return STATUS(fill_pointer(queue, (Work){.type = COMMAND_MEMFILL}, to, &(char){value}, 1, size, WAITS));
}

static cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                                   WAIT_PARAMETERS) {
    ENTER(USM, queue, blocking, to, from, size, WAITS);
    return STATUS(copy_pointers(queue, (Work){COMMAND_MEMCPY, .blocking = blocking}, to, from, size, WAITS));
}

static cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *pointer, size_t size,
                                       cl_mem_migration_flags flags, WAIT_PARAMETERS) {
    ENTER(USM, queue, pointer, size, flags, WAITS);
    return STATUS(use_pointer(pointer, size, false) && submit(queue, (Work){.type = COMMAND_MIGRATEMEM}, WAITS));
}

static cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *pointer, size_t size, cl_uint advice,
                                      WAIT_PARAMETERS) {
    ENTER(USM, queue, pointer, size, advice, WAITS);
    return STATUS(use_pointer(pointer, size, false) && submit(queue, (Work){.type = COMMAND_MEMADVISE}, WAITS));
}

const Command usm_commands[] = {
    COMMAND(clDeviceMemAllocINTEL),
    COMMAND(clSharedMemAllocINTEL),
    COMMAND(clMemFreeINTEL),
    COMMAND(clMemBlockingFreeINTEL),
    COMMAND(clGetMemAllocInfoINTEL),
    COMMAND(clSetKernelArgMemPointerINTEL),
    COMMAND(clEnqueueMemFillINTEL),
    COMMAND(clEnqueueMemsetINTEL),
    COMMAND(clEnqueueMemcpyINTEL),
    COMMAND(clEnqueueMigrateMemINTEL),
    COMMAND(clEnqueueMemAdviseINTEL),
    {0},
};
