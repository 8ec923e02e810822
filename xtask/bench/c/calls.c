/* The measured operations in C, through a table of function pointers: `calls OPERATION REPETITIONS`. */
#include "commands.h"
#include "opencl.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) __typeof__(name) *name;
#define LOAD(name) api.name = dlsym(library, #name);
#define CHECK(call) \
    if ((call) != CL_SUCCESS) abort()

struct {
    COMMANDS(FIELD)
} api;

static cl_device_id device;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_event event;

static void open_library(unsigned repetitions) {
    while (repetitions--) {
        void *library = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL);
        if (!library) abort();
        COMMANDS(LOAD)
    }
}

static void set_argument(unsigned repetitions) {
    for (cl_uint at = 0; at < repetitions; at++) CHECK(api.clSetKernelArg(kernel, 0, sizeof at, &(cl_uint){at}));
}

static void query(unsigned repetitions) {
    while (repetitions--) {
        cl_uint units;
        CHECK(api.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
        __asm__ volatile("" : : "r"(units));
    }
}

static void clone_event(unsigned repetitions) {
    while (repetitions--) {
        CHECK(api.clRetainEvent(event));
        CHECK(api.clReleaseEvent(event));
    }
}

static void launch(unsigned repetitions) {
    const size_t size = 64;
    for (cl_uint at = 0; at < repetitions; at++) {
        CHECK(api.clSetKernelArg(kernel, 0, sizeof at, &(cl_uint){at}));
        CHECK(api.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    }
}

static void set_up(void) {
    open_library(1);
    CHECK(api.clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = api.clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = api.clCreateCommandQueue(context, device, 0, NULL);
    kernel = api.clCreateKernel(NULL, "scale", NULL);
    event = api.clCreateUserEvent(context, NULL);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(unsigned);
    } operations[] = {
        {"open", open_library}, {"set-argument", set_argument}, {"query", query}, {"clone-event", clone_event},
        {"launch", launch},
    };
    for (size_t at = 0; count == 3 && at < sizeof operations / sizeof *operations; at++) {
        if (strcmp(operations[at].name, arguments[1])) continue;
        if (operations[at].run != open_library) set_up();
        operations[at].run(atoi(arguments[2]));
        return 0;
    }
    return 2;
}
