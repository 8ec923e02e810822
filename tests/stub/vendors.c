/* Just enough of some vendors' extensions to see that a call arrives as it should. */
#include "stub.h"

#define ARM_SVM EXTENSION("cl_arm_shared_virtual_memory", 0)
#define ACCELERATORS EXTENSION("cl_intel_accelerator", 0)
#define HOST_PIPES EXTENSION("cl_intel_program_scope_host_pipe", 0)

enum { ACCELERATOR_DESCRIPTOR = 0x4090, ACCELERATOR_REFERENCE_COUNT, ACCELERATOR_CONTEXT, ACCELERATOR_TYPE };
enum { COMMAND_MIPMAP = 0x40D6, COMMAND_READ_PIPE = 0x4214, COMMAND_WRITE_PIPE, PACKET_SIZE = 8 };

static void *clSVMAllocARM(cl_context context, cl_bitfield flags, size_t size, cl_uint alignment) {
    BEGIN(ARM_SVM, NULL, context, flags, size, alignment);
    Allocation *allocation = entered ? allocate(context, size, alignment) : NULL;
    return allocation ? allocation->start : NULL;
}

static void clSVMFreeARM(cl_context context, void *pointer) {
    BEGIN(ARM_SVM, NULL, context, pointer);
    if (entered && use(context, CONTEXT)) free_allocation(pointer);
}

static cl_int clEnqueueSVMMemcpyARM(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                                    WAIT_PARAMETERS) {
    ENTER(ARM_SVM, queue, blocking, to, from, size, WAITS);
    return STATUS(copy_pointers(queue, (Work){CL_COMMAND_SVM_MEMCPY, .blocking = blocking}, to, from, size, WAITS));
}

static cl_int clEnqueueSVMMemFillARM(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                                     size_t size, WAIT_PARAMETERS) {
    ENTER(ARM_SVM, queue, to, pattern, pattern_size, size, WAITS);
    return STATUS(fill_pointer(queue, (Work){.type = CL_COMMAND_SVM_MEMFILL}, to, pattern, pattern_size, size, WAITS));
}

static cl_int clEnqueueSVMMapARM(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                                 size_t size, WAIT_PARAMETERS) {
    ENTER(ARM_SVM, queue, blocking, flags, pointer, size, WAITS);
    Work work = {CL_COMMAND_SVM_MAP, blocking, .from = {.start = pointer}, .region = {size, 1, 1}};
    return STATUS(use_pointer(pointer, size, false) && map_in_place(queue, work, flags, WAITS));
}

static cl_int clEnqueueSVMUnmapARM(cl_command_queue queue, void *pointer, WAIT_PARAMETERS) {
    ENTER(ARM_SVM, queue, pointer, WAITS);
    return STATUS(use_pointer(pointer, 0, false) &&
                  unmap(queue, CL_COMMAND_SVM_UNMAP, allocation_at(pointer), pointer, WAITS));
}

static cl_int clSetKernelArgSVMPointerARM(cl_kernel kernel, cl_uint index, const void *pointer) {
    ENTER(ARM_SVM, kernel, index, pointer);
    return STATUS(set_pointer_argument(kernel, index, pointer));
}

static cl_int clSetMemObjectDestructorAPPLE(cl_mem memory, void (*notify)(cl_mem, void *), void *user_data) {
    ENTER(EXTENSION("cl_APPLE_SetMemObjectDestructor", 0), memory, notify, user_data);
    return STATUS(add_destructor(memory, MEMORY, UNTYPED(notify), user_data));
}

/* The record of the call has the length of the message, and the last byte of the details. */
#define LOGGER(name) \
    static void name(const char *message, const char *details, size_t size, void *user_data) { \
        BEGIN(EXTENSION("cl_APPLE_ContextLoggingFunctions", 0), NULL, strlen(message), details[size - 1], user_data); \
    }
LOGGER(clLogMessagesToSystemLogAPPLE)
LOGGER(clLogMessagesToStdoutAPPLE)
LOGGER(clLogMessagesToStderrAPPLE)

static cl_int clEnqueueGenerateMipmapIMG(cl_command_queue queue, cl_mem from, cl_mem to, cl_uint filter,
                                         const size_t *layers, const size_t *levels, WAIT_PARAMETERS) {
    ENTER(EXTENSION("cl_img_generate_mipmap", 0), queue, from, to, filter, layers, levels ? levels[1] : 0, WAITS);
    return STATUS(use(from, MEMORY) && use(to, MEMORY) && submit(queue, (Work){.type = COMMAND_MIPMAP}, WAITS));
}

static Object *clCreateAcceleratorINTEL(cl_context context, cl_uint type, size_t size, const void *descriptor,
                                        cl_int *status_out) {
    ENTER_CREATING(ACCELERATORS, context, type, size, descriptor);
    if (!use(context, CONTEXT)) return NULL;
    Object *accelerator = create(ACCELERATOR, sizeof *accelerator, context);
    set_answer(accelerator, ACCELERATOR_DESCRIPTOR, descriptor, size);
    ANSWER(accelerator, ACCELERATOR_CONTEXT, cl_context, context);
    ANSWER(accelerator, ACCELERATOR_TYPE, cl_uint, type);
    return accelerator;
}

RETAIN_AND_RELEASE(static, AcceleratorINTEL, Object *, ACCELERATOR, ACCELERATORS)

static cl_int clGetAcceleratorInfoINTEL(Object *accelerator, QUERY_PARAMETERS) {
    ENTER(ACCELERATORS, accelerator, QUERY);
    return STATUS(answer_counted(accelerator, ACCELERATOR, ACCELERATOR_REFERENCE_COUNT, QUERY));
}

static cl_mem clCreateBufferWithPropertiesINTEL(cl_context context, const cl_ulong *properties, cl_mem_flags flags,
                                                size_t size, void *host, cl_int *status_out) {
    ENTER_CREATING(EXTENSION("cl_intel_create_buffer_with_properties", 0), context, properties, flags, size, host);
    return create_buffer(context, properties, flags, size, host);
}

/* All pipes are one, and it holds one packet. */
static char packet[PACKET_SIZE];

static bool move_packet(cl_command_queue queue, cl_program program, Work work, WAIT_PARAMETERS) {
    work.run = run_copy;
    return use(program, PROGRAM) && require(work.region[0] == PACKET_SIZE, CL_INVALID_VALUE) &&
           submit(queue, work, WAITS);
}

static cl_int clEnqueueReadHostPipeINTEL(cl_command_queue queue, cl_program program, const char *name, cl_bool blocking,
                                         void *host, size_t size, WAIT_PARAMETERS) {
    ENTER(HOST_PIPES, queue, program, strlen(name), blocking, host, size, WAITS);
    Work work = {COMMAND_READ_PIPE, blocking, .to = {.start = host}, .from = {.start = packet}, .region = {size, 1, 1}};
    return STATUS(move_packet(queue, program, work, WAITS));
}

static cl_int clEnqueueWriteHostPipeINTEL(cl_command_queue queue, cl_program program, const char *name,
                                          cl_bool blocking, char *host, size_t size, WAIT_PARAMETERS) {
    ENTER(HOST_PIPES, queue, program, strlen(name), blocking, host, size, WAITS);
    Work work = {COMMAND_WRITE_PIPE, blocking, .to = {.start = packet}, .from = {.start = host}, .region = {size, 1, 1}};
    return STATUS(move_packet(queue, program, work, WAITS));
}

/* Lists two formats of `words` numbers each. The numbers count up from `first`. */
static bool list_formats(cl_context context, cl_uint first, size_t words, cl_uint capacity, void *out,
                         cl_uint *count_out) {
    cl_uint numbers[2 * words];
    for (size_t at = 0; at < 2 * words; at++) numbers[at] = first + at;
    return use(context, CONTEXT) && list_out(numbers, words * sizeof *numbers, 2, capacity, out, count_out);
}

#define FORMATS(name, api) \
    static cl_int name(cl_context context, cl_mem_flags flags, cl_uint type, cl_uint capacity, void *out, \
                       cl_uint *count_out) { \
        ENTER(EXTENSION("cl_intel_sharing_format_query_" api, 0), context, flags, type, capacity, out, count_out); \
        return STATUS(list_formats(context, 0, 1, capacity, out, count_out)); \
    }
#define FORMATS_OF_PLANE(name, api, words) \
    static cl_int name(cl_context context, cl_mem_flags flags, cl_uint type, cl_uint plane, cl_uint capacity, \
                       void *out, cl_uint *count_out) { \
        ENTER(EXTENSION("cl_intel_sharing_format_query_" api, 0), context, flags, type, capacity, out, count_out); \
        return STATUS(list_formats(context, plane, words, capacity, out, count_out)); \
    }
FORMATS(clGetSupportedGLTextureFormatsINTEL, "gl")
FORMATS(clGetSupportedD3D10TextureFormatsINTEL, "d3d10")
FORMATS_OF_PLANE(clGetSupportedDX9MediaSurfaceFormatsINTEL, "dx9", 1)
FORMATS_OF_PLANE(clGetSupportedD3D11TextureFormatsINTEL, "d3d11", 1)
FORMATS_OF_PLANE(clGetSupportedVA_APIMediaSurfaceFormatsINTEL, "va_api", 12)

static cl_int clGetDeviceImageInfoQCOM(cl_device_id device, size_t width, size_t height, const cl_image_format *format,
                                       QUERY_PARAMETERS) {
    ENTER(EXTENSION("cl_qcom_ext_host_ptr", 0), device, width, height, format->image_channel_order, QUERY);
    return STATUS(use(device, DEVICE) && answer(device, QUERY));
}

static cl_int clSetPerfHintQCOM(cl_context context, cl_uint hint) {
    ENTER(EXTENSION("cl_qcom_perf_hint", 0), context, hint);
    return STATUS(use(context, CONTEXT));
}

const Command vendor_commands[] = {
    COMMAND(clSVMAllocARM),
    COMMAND(clSVMFreeARM),
    COMMAND(clEnqueueSVMMemcpyARM),
    COMMAND(clEnqueueSVMMemFillARM),
    COMMAND(clEnqueueSVMMapARM),
    COMMAND(clEnqueueSVMUnmapARM),
    COMMAND(clSetKernelArgSVMPointerARM),
    COMMAND(clSetMemObjectDestructorAPPLE),
    COMMAND(clLogMessagesToSystemLogAPPLE),
    COMMAND(clLogMessagesToStdoutAPPLE),
    COMMAND(clLogMessagesToStderrAPPLE),
    COMMAND(clEnqueueGenerateMipmapIMG),
    COMMAND(clCreateAcceleratorINTEL),
    COMMAND(clRetainAcceleratorINTEL),
    COMMAND(clReleaseAcceleratorINTEL),
    COMMAND(clGetAcceleratorInfoINTEL),
    COMMAND(clCreateBufferWithPropertiesINTEL),
    COMMAND(clEnqueueReadHostPipeINTEL),
    COMMAND(clEnqueueWriteHostPipeINTEL),
    COMMAND(clGetSupportedGLTextureFormatsINTEL),
    COMMAND(clGetSupportedD3D10TextureFormatsINTEL),
    COMMAND(clGetSupportedDX9MediaSurfaceFormatsINTEL),
    COMMAND(clGetSupportedD3D11TextureFormatsINTEL),
    COMMAND(clGetSupportedVA_APIMediaSurfaceFormatsINTEL),
    COMMAND(clGetDeviceImageInfoQCOM),
    COMMAND(clSetPerfHintQCOM),
    {0},
};
