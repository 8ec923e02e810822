/* Looking up extension commands, and the smallest extensions. As on PoCL, a command resolves
 * whether or not the platform lists its extension. */
#include "stub.h"

static List unresolved;

static cl_command_queue clCreateCommandQueueWithPropertiesKHR(cl_context context, cl_device_id device,
                                                              const cl_queue_properties *properties,
                                                              cl_int *status_out) {
    ENTER_CREATING(EXTENSION("cl_khr_create_command_queue", 0), context, device, properties);
    return create_queue(context, device, properties);
}

static cl_program clCreateProgramWithILKHR(cl_context context, const void *il, size_t length, cl_int *status_out) {
    ENTER_CREATING(EXTENSION("cl_khr_il_program", 0), context, il, length);
    return create_program_from_il(context, il, length);
}

static cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                                   const size_t *offset, const size_t *global, size_t *local) {
    ENTER(EXTENSION("cl_khr_suggested_local_work_size", 0), queue, kernel, dimensions, offset, global, local);
    return STATUS(suggest_local_size(queue, kernel, dimensions, local));
}

static const Command small_commands[] = {
    COMMAND(clCreateCommandQueueWithPropertiesKHR),
    COMMAND(clCreateProgramWithILKHR),
    COMMAND(clGetKernelSuggestedLocalWorkSizeKHR),
    {0},
};

static void *look_up(cl_platform_id platform, const char *name) {
    if (!use_platform(&platform)) return NULL;
    EACH (const char *, hidden, unresolved)
        if (!strcmp(hidden, name)) return NULL;
    if (!strcmp(name, "clHostMemAllocINTEL")) return host_allocator_of(platform);
    const Command *tables[] = {small_commands, minimal_commands,        sharing_commands,
                               usm_commands,   command_buffer_commands, vendor_commands};
    for (size_t table = 0; table < LENGTH(tables); table++)
        for (const Command *command = tables[table]; command->name; command++)
            if (!strcmp(command->name, name)) return command->address;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    BEGIN(CORE(1, 2), NULL, platform, name);
    return entered ? look_up(platform, name) : NULL;
}

void *clGetExtensionFunctionAddress(const char *name) {
    BEGIN(CORE(1, 0), NULL, name);
    return entered ? look_up(NULL, name) : NULL;
}

void stub_unresolve(const char *command) {
    CONTROL;
    push(&unresolved, strdup(command));
}
