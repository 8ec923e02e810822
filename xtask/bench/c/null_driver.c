/* The least that lets every binding set up a kernel, so that a call's cost is the binding's. */
#include "opencl.h"

#include <string.h>

static char object;
/* The kernel `add` has a pointer after its `uint`, and needs buffers that can be told apart. */
static char add_kernel, buffers[16];

#define QUERY_PARAMETERS cl_uint name, size_t capacity, void *value, size_t *size_out
#define REPLY(type, ...) reply(&(type){__VA_ARGS__}, sizeof(type), capacity, value, size_out)
#define TEXT(text) reply(text, sizeof text, capacity, value, size_out)

static inline cl_int reply(const void *bytes, size_t size, size_t capacity, void *value, size_t *size_out) {
    if (value && capacity < size) return CL_INVALID_VALUE;
    if (value) memcpy(value, bytes, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

static cl_int list_one(void *out, cl_uint *count_out) {
    if (out) *(void **)out = &object;
    if (count_out) *count_out = 1;
    return CL_SUCCESS;
}

static void *create(cl_int *status_out) {
    if (status_out) *status_out = CL_SUCCESS;
    return &object;
}

/* The names of queries are distinct, so one function answers for every kind of object. */
__attribute__((noinline)) static cl_int answer(QUERY_PARAMETERS) {
    switch (name) {
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION: return TEXT("OpenCL 3.0 null");
    case CL_PLATFORM_NAME:
    case CL_DEVICE_NAME:
    case CL_PLATFORM_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS:
    case CL_PROGRAM_BUILD_LOG:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_KERNEL_FUNCTION_NAME:
    case CL_KERNEL_ARG_NAME: return TEXT("scale");
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return reply("", 0, capacity, value, size_out);
    case CL_PLATFORM_NUMERIC_VERSION:
    case CL_DEVICE_NUMERIC_VERSION: return REPLY(cl_version, CL_MAKE_VERSION(3, 0, 0));
    case CL_DEVICE_TYPE: return REPLY(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return REPLY(cl_uint, 3);
    case CL_DEVICE_AVAILABLE:
    case CL_CONTEXT_NUM_DEVICES:
    case CL_PROGRAM_NUM_DEVICES:
    case CL_KERNEL_NUM_ARGS: return REPLY(cl_uint, 1);
    case CL_DEVICE_PLATFORM:
    case CL_CONTEXT_DEVICES:
    case CL_QUEUE_CONTEXT:
    case CL_QUEUE_DEVICE:
    case CL_PROGRAM_CONTEXT:
    case CL_PROGRAM_DEVICES:
    case CL_MEM_CONTEXT:
    case CL_KERNEL_CONTEXT:
    case CL_KERNEL_PROGRAM:
    case CL_EVENT_CONTEXT: return REPLY(void *, &object);
    case CL_KERNEL_ARG_TYPE_NAME: return TEXT("uint");
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return REPLY(cl_uint, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return REPLY(cl_uint, CL_KERNEL_ARG_ADDRESS_PRIVATE);
    default: return CL_INVALID_VALUE;
    }
}

#define INFO(command, ...) \
    cl_int command(__VA_ARGS__, QUERY_PARAMETERS) { \
        return answer(name, capacity, value, size_out); \
    }
INFO(clGetPlatformInfo, cl_platform_id platform)
INFO(clGetContextInfo, cl_context context)
INFO(clGetCommandQueueInfo, cl_command_queue queue)
INFO(clGetProgramInfo, cl_program program)
INFO(clGetProgramBuildInfo, cl_program program, cl_device_id device)
INFO(clGetMemObjectInfo, cl_mem memory)
INFO(clGetEventInfo, cl_event event)

cl_int clGetKernelInfo(cl_kernel kernel, QUERY_PARAMETERS) {
    if (name == CL_KERNEL_NUM_ARGS && kernel == (void *)&add_kernel) return REPLY(cl_uint, 2);
    return answer(name, capacity, value, size_out);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, QUERY_PARAMETERS) {
    if (name == CL_KERNEL_ARG_TYPE_NAME && index == 1) return TEXT("uint*");
    return answer(name, capacity, value, size_out);
}

cl_int clGetDeviceInfo(cl_device_id device, QUERY_PARAMETERS) {
    return name == CL_DEVICE_MAX_COMPUTE_UNITS ? REPLY(cl_uint, 4) : answer(name, capacity, value, size_out);
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *out, cl_uint *count_out) {
    return list_one(out, count_out);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *out,
                      cl_uint *count_out) {
    return list_one(out, count_out);
}

#define CREATE(type, command, ...) \
    type command(__VA_ARGS__, cl_int *status_out) { \
        return create(status_out); \
    }
CREATE(cl_context, clCreateContext, const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
       void (*notify)(const char *, const void *, size_t, void *), void *user_data)
CREATE(cl_command_queue, clCreateCommandQueue, cl_context context, cl_device_id device, cl_bitfield properties)
CREATE(cl_command_queue, clCreateCommandQueueWithProperties, cl_context context, cl_device_id device,
       const cl_queue_properties *properties)
CREATE(cl_program, clCreateProgramWithSource, cl_context context, cl_uint count, const char **strings,
       const size_t *lengths)
CREATE(cl_event, clCreateUserEvent, cl_context context)

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status_out) {
    void *kernel = create(status_out);
    return strcmp(name, "add") ? kernel : (void *)&add_kernel;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *contents, cl_int *status_out) {
    static size_t count;
    create(status_out);
    return (void *)&buffers[count++ % sizeof buffers];
}
