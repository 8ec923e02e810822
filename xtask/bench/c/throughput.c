/* Launches per second and transfer bandwidth on a real device. ours/src/bin/throughput.rs is the
 * same program in the safe style. Prints the device's name, then the three rates. */
#define _GNU_SOURCE
#include "opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ELEMENTS = 16 << 20, LAUNCHES = 50000, TRANSFERS = 20 };

static const char *source = "kernel void bump(global uint *values, uint step) { values[get_global_id(0)] += step; }";

#define CHECK(call) \
    if ((call) != CL_SUCCESS) exit(fprintf(stderr, "failed at line %d\n", __LINE__))

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffer;
static cl_uint *host;

static cl_device_id choose_device(void) {
    const char *wanted = getenv("CLBIND_PLATFORM");
    cl_platform_id platforms[16];
    cl_uint count;
    CHECK(clGetPlatformIDs(16, platforms, &count));
    for (cl_uint at = 0; at < count && at < 16; at++) {
        char name[256];
        cl_device_id device;
        CHECK(clGetPlatformInfo(platforms[at], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (wanted && !strcasestr(name, wanted)) continue;
        CHECK(clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
        return device;
    }
    exit(fprintf(stderr, "no platform matches CLBIND_PLATFORM\n"));
}

static void set_up(cl_device_id device) {
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    CHECK(status);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    kernel = clCreateKernel(program, "bump", &status);
    CHECK(status);
    host = malloc(ELEMENTS * sizeof *host);
    for (size_t at = 0; at < ELEMENTS; at++) host[at] = 1;
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, ELEMENTS * sizeof *host, host, &status);
    CHECK(status);
}

static void launch(void) {
    const size_t size = 64;
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1}));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
}

static void download(void) {
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, ELEMENTS * sizeof *host, host, 0, NULL, NULL));
}

static void upload(void) {
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, ELEMENTS * sizeof *host, host, 0, NULL, NULL));
}

static double seconds_for(unsigned repetitions, void (*operation)(void)) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    while (repetitions--) operation();
    CHECK(clFinish(queue));
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) / 1e9;
}

/* A tenth as many repetitions come first, untimed. */
static double rate(unsigned repetitions, void (*operation)(void)) {
    seconds_for(repetitions / 10, operation);
    return repetitions / seconds_for(repetitions, operation);
}

int main(void) {
    cl_device_id device = choose_device();
    char name[256];
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    set_up(device);

    double bytes = ELEMENTS * sizeof *host;
    double launches = rate(LAUNCHES, launch);
    double reads = rate(TRANSFERS, download);
    double writes = rate(TRANSFERS, upload);
    if (host[0] != 1 + LAUNCHES + LAUNCHES / 10) exit(fprintf(stderr, "some launches did not run\n"));
    printf("%s\n%f %f %f\n", name, launches, reads * bytes, writes * bytes);
}
