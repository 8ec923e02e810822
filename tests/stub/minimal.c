/* Just enough of some extensions to see that a call arrives as it should. Their queries are
 * answered only by a scripted reply. The declarations are the stub's own. */
#include "stub.h"

#define FISSION EXTENSION("cl_ext_device_fission", 0)
#define SEMAPHORES EXTENSION("cl_khr_semaphore", 0)
#define UNIFIED_SVM EXTENSION("cl_khr_unified_svm", CL_MAKE_VERSION(0, 9, 0))

enum { SEMAPHORE_CONTEXT = 0x2039, SEMAPHORE_REFERENCE_COUNT, SEMAPHORE_PROPERTIES };
enum { COMMAND_SEMAPHORE_WAIT = 0x2042, COMMAND_SEMAPHORE_SIGNAL };
enum { COMMAND_MIGRATE = 0x4040, SVM_ALIGNMENT = 0x207A };

static cl_int clCreateSubDevicesEXT(cl_device_id device, const cl_device_partition_property *properties,
                                    cl_uint capacity, cl_device_id *out, cl_uint *count_out) {
    ENTER(FISSION, device, properties, capacity, out, count_out);
    return STATUS(partition(device, properties, capacity, out, count_out));
}

RETAIN_AND_RELEASE(static, DeviceEXT, cl_device_id, DEVICE, FISSION)

static cl_int clEnqueueMigrateMemObjectEXT(cl_command_queue queue, cl_uint count, const cl_mem *memories,
                                           cl_bitfield flags, WAIT_PARAMETERS) {
    ENTER(EXTENSION("cl_ext_migrate_memobject", 0), queue, count, memories, flags, WAITS);
    return STATUS(use_all(count, memories, MEMORY) && submit(queue, (Work){.type = COMMAND_MIGRATE}, WAITS));
}

static cl_int clGetKernelSubGroupInfoKHR(cl_kernel kernel, cl_device_id device, cl_uint name, size_t input_size,
                                         const void *input, size_t capacity, void *value, size_t *size_out) {
    ENTER(EXTENSION("cl_khr_subgroups", 0), kernel, device, name, input_size, input, capacity, value, size_out);
    return STATUS(use(kernel, KERNEL) && use(device, DEVICE) && answer(kernel, QUERY));
}

static cl_int clGetImageRequirementsInfoEXT(cl_context context, const cl_ulong *properties, cl_mem_flags flags,
                                            const cl_image_format *format, const cl_image_desc *description,
                                            QUERY_PARAMETERS) {
    ENTER(EXTENSION("cl_ext_image_requirements_info", 0), context, properties, flags, format->image_channel_order,
          description->image_width, QUERY);
    return STATUS(use(context, CONTEXT) && answer(context, QUERY));
}

static cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, QUERY_PARAMETERS) {
    ENTER(EXTENSION("cl_khr_gl_sharing", 0), properties, QUERY);
    void *platform = (void *)property((const cl_ulong *)properties, CL_CONTEXT_PLATFORM, 0);
    return STATUS(use(platform, PLATFORM) && answer(platform, QUERY));
}

static Object *clCreateSemaphoreWithPropertiesKHR(cl_context context, const cl_ulong *properties, cl_int *status_out) {
    ENTER_CREATING(SEMAPHORES, context, properties);
    if (!use(context, CONTEXT)) return NULL;
    Object *semaphore = create(SEMAPHORE, sizeof *semaphore, context);
    ANSWER(semaphore, SEMAPHORE_CONTEXT, cl_context, context);
    set_properties(semaphore, SEMAPHORE_PROPERTIES, properties);
    return semaphore;
}

RETAIN_AND_RELEASE(static, SemaphoreKHR, Object *, SEMAPHORE, SEMAPHORES)

static cl_int clGetSemaphoreInfoKHR(Object *semaphore, QUERY_PARAMETERS) {
    ENTER(SEMAPHORES, semaphore, QUERY);
    return STATUS(answer_counted(semaphore, SEMAPHORE, SEMAPHORE_REFERENCE_COUNT, QUERY));
}

#define SEMAPHORE_COMMAND(name, command_type) \
    static cl_int name(cl_command_queue queue, cl_uint count, Object **semaphores, const cl_ulong *payloads, \
                       WAIT_PARAMETERS) { \
        ENTER(SEMAPHORES, queue, count, semaphores, payloads, WAITS); \
        return STATUS(use_all(count, semaphores, SEMAPHORE) && submit(queue, (Work){.type = command_type}, WAITS)); \
    }
SEMAPHORE_COMMAND(clEnqueueWaitSemaphoresKHR, COMMAND_SEMAPHORE_WAIT)
SEMAPHORE_COMMAND(clEnqueueSignalSemaphoresKHR, COMMAND_SEMAPHORE_SIGNAL)

/* Suggests the number of desired capabilities, which shows that they arrived. */
static cl_int clGetSVMSuggestedTypeIndexKHR(cl_context context, cl_bitfield required, cl_bitfield desired,
                                            const cl_ulong *properties, size_t size, cl_uint *index_out) {
    ENTER(UNIFIED_SVM, context, required, desired, properties, size, index_out);
    if (use(context, CONTEXT)) *index_out = __builtin_popcountll(desired);
    return call.status;
}

static void *clSVMAllocWithPropertiesKHR(cl_context context, const cl_ulong *properties, cl_uint type, size_t size,
                                         cl_int *status_out) {
    ENTER_CREATING(UNIFIED_SVM, context, properties, type, size);
    Allocation *allocation = allocate(context, size, property(properties, SVM_ALIGNMENT, 0));
    return allocation ? allocation->start : NULL;
}

static cl_int clSVMFreeWithPropertiesKHR(cl_context context, const cl_ulong *properties, cl_bitfield flags,
                                         void *pointer) {
    ENTER(UNIFIED_SVM, context, properties, flags, pointer);
    return STATUS(use(context, CONTEXT) && free_allocation(pointer));
}

const Command minimal_commands[] = {
    COMMAND(clCreateSubDevicesEXT),
    COMMAND(clRetainDeviceEXT),
    COMMAND(clReleaseDeviceEXT),
    COMMAND(clEnqueueMigrateMemObjectEXT),
    COMMAND(clGetKernelSubGroupInfoKHR),
    COMMAND(clGetImageRequirementsInfoEXT),
    COMMAND(clGetGLContextInfoKHR),
    COMMAND(clCreateSemaphoreWithPropertiesKHR),
    COMMAND(clRetainSemaphoreKHR),
    COMMAND(clReleaseSemaphoreKHR),
    COMMAND(clGetSemaphoreInfoKHR),
    COMMAND(clEnqueueWaitSemaphoresKHR),
    COMMAND(clEnqueueSignalSemaphoresKHR),
    COMMAND(clGetSVMSuggestedTypeIndexKHR),
    COMMAND(clSVMAllocWithPropertiesKHR),
    COMMAND(clSVMFreeWithPropertiesKHR),
    {0},
};
