/* Devices and sub-devices. Every device is a GPU. */
#include "stub.h"

enum { COMPUTE_UNITS = 4, SUB_DEVICES = 2 };

static void describe_limits(cl_device_id device) {
    ANSWER(device, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, COMPUTE_UNITS);
    ANSWER(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3);
    ANSWER(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, 256);
    set_answer(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, (size_t[]){256, 128, 64}, 3 * sizeof(size_t));
    ANSWER(device, CL_DEVICE_ADDRESS_BITS, cl_uint, 8 * sizeof(void *));
    ANSWER(device, CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, 4ull * MAX_ALLOCATION);
    ANSWER(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, MAX_ALLOCATION);
    ANSWER(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 8 * BASE_ALIGNMENT);
    ANSWER(device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, SUB_DEVICES);
}

/* `parent` is a platform, or the device that is being partitioned. */
cl_device_id create_device(void *parent) {
    Object *object = create(DEVICE, sizeof *object, parent);
    cl_device_id device = (cl_device_id)object;
    object->permanent = object->parent->kind == PLATFORM;
    set_text(device, CL_DEVICE_NAME, "Stub device");
    set_text(device, CL_DEVICE_VENDOR, "clbind");
    set_text(device, CL_DEVICE_PROFILE, "FULL_PROFILE");
    set_text(device, CL_DRIVER_VERSION, "1.0");
    set_text(device, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 stub");
    ANSWER(device, CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU);
    ANSWER(device, CL_DEVICE_PLATFORM, cl_platform_id, object->platform);
    ANSWER(device, CL_DEVICE_PARENT_DEVICE, void *, object->permanent ? NULL : parent);
    ANSWER(device, CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE);
    ANSWER(device, CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE);
    ANSWER(device, CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE);
    if (offers(object->platform, CORE(2, 0)))
        ANSWER(device, CL_DEVICE_SVM_CAPABILITIES, cl_bitfield,
               CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    describe_limits(device);
    describe_platform_or_device(device, CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS);
    return device;
}

/* The devices of `type`; refuses the call if there are none. */
List devices_of_type(cl_platform_id platform, cl_device_type type) {
    bool found = platform->devices.length && type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT);
    if (!require(found, CL_DEVICE_NOT_FOUND)) return (List){0};
    return (List){platform->devices.items, type == CL_DEVICE_TYPE_DEFAULT ? 1 : platform->devices.length};
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *out,
                      cl_uint *count_out) {
    ENTER(CORE(1, 0), platform, type, capacity, out, count_out);
    if (!use_platform(&platform)) return call.status;
    List devices = devices_of_type(platform, type);
    return STATUS(list_out(devices.items, sizeof *out, devices.length, capacity, out, count_out));
}

cl_int clGetDeviceInfo(cl_device_id device, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), device, QUERY);
    return STATUS(answer_counted(device, DEVICE, CL_DEVICE_REFERENCE_COUNT, QUERY));
}

bool partition(cl_device_id device, const cl_device_partition_property *properties, cl_uint capacity,
               cl_device_id *out, cl_uint *count_out) {
    if (!use(device, DEVICE) ||
        !require(properties && *properties && (!out || capacity >= SUB_DEVICES), CL_INVALID_VALUE))
        return false;
    size_t length = 1;
    while (properties[length - 1]) length++;
    cl_device_id parts[SUB_DEVICES] = {0};
    for (size_t at = 0; out && at < SUB_DEVICES; at++) {
        parts[at] = create_device(device);
        set_answer(parts[at], CL_DEVICE_PARTITION_TYPE, properties, length * sizeof *properties);
    }
    return list_out(parts, sizeof *out, SUB_DEVICES, capacity, out, count_out);
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties, cl_uint capacity,
                          cl_device_id *out, cl_uint *count_out) {
    ENTER(CORE(1, 2), device, properties, capacity, out, count_out);
    return STATUS(partition(device, properties, capacity, out, count_out));
}

RETAIN_AND_RELEASE(extern, Device, cl_device_id, DEVICE, CORE(1, 2))

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time) {
    ENTER(CORE(2, 1), device, device_time, host_time);
    if (use(device, DEVICE) && require(device_time && host_time, CL_INVALID_VALUE)) {
        *device_time = DEVICE_TIME;
        *host_time = HOST_TIME;
    }
    return call.status;
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_time) {
    ENTER(CORE(2, 1), device, host_time);
    if (use(device, DEVICE) && require(host_time, CL_INVALID_VALUE)) *host_time = HOST_TIME;
    return call.status;
}
