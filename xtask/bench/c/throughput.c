/* Launches per second and transfer bandwidth on a real device. ours/src/bin/throughput.rs is the
 * same program in the safe style. Prints the device's name, then the four rates. */
#define _GNU_SOURCE
#include "opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ELEMENTS = 16 << 20, LAUNCHES = 50000, TRANSFERS = 20, LANES = 3, FRAME = 8 << 20, FRAMES = 120 };

static const char *source = "kernel void bump(global uint *values, uint step) { values[get_global_id(0)] += step; }";

#define CHECK(call) \
    if ((call) != CL_SUCCESS) exit(fprintf(stderr, "failed at line %d\n", __LINE__))

static cl_context context;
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
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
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

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds_for(unsigned repetitions, void (*operation)(void)) {
    double start = now();
    while (repetitions--) operation();
    CHECK(clFinish(queue));
    return now() - start;
}

/* A tenth as many repetitions come first, untimed. */
static double rate(unsigned repetitions, void (*operation)(void)) {
    seconds_for(repetitions / 10, operation);
    return repetitions / seconds_for(repetitions, operation);
}

static const size_t frame_size = FRAME * sizeof(cl_uint);

static struct {
    cl_command_queue queue;
    cl_mem buffer;
    cl_uint *input, *output;
    cl_event downloaded;
} lanes[LANES];

static cl_uint *pinned(cl_command_queue mapper, cl_uint value) {
    cl_int status;
    cl_mem memory = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, frame_size, NULL, &status);
    CHECK(status);
    cl_uint *values = clEnqueueMapBuffer(mapper, memory, CL_TRUE, CL_MAP_WRITE, 0, frame_size, 0, NULL, NULL, &status);
    CHECK(status);
    for (size_t at = 0; at < FRAME; at++) values[at] = value;
    return values;
}

static void start_frame(unsigned lane) {
    const size_t size = FRAME;
    cl_command_queue own = lanes[lane].queue;
    cl_mem frame = lanes[lane].buffer;
    CHECK(clEnqueueWriteBuffer(own, frame, CL_FALSE, 0, frame_size, lanes[lane].input, 0, NULL, NULL));
    CHECK(clSetKernelArg(kernel, 0, sizeof frame, &frame));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1}));
    CHECK(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(own, frame, CL_FALSE, 0, frame_size, lanes[lane].output, 0, NULL, &lanes[lane].downloaded));
    CHECK(clFlush(own));
}

static void finish_frame(unsigned lane) {
    CHECK(clWaitForEvents(1, &lanes[lane].downloaded));
    CHECK(clReleaseEvent(lanes[lane].downloaded));
    if (lanes[lane].output[FRAME - 1] != 2) exit(fprintf(stderr, "the frame did not come back\n"));
}

static double seconds_to_stream(unsigned frames) {
    double start = now();
    for (unsigned frame = 0; frame < frames + LANES; frame++) {
        if (frame >= LANES) finish_frame(frame % LANES);
        if (frame < frames) start_frame(frame % LANES);
    }
    return now() - start;
}

/* Bytes per second, up and down together, while each lane uploads, runs the kernel and downloads. */
static double streaming(cl_device_id device) {
    for (unsigned lane = 0; lane < LANES; lane++) {
        cl_int status;
        lanes[lane].queue = clCreateCommandQueue(context, device, 0, &status);
        CHECK(status);
        lanes[lane].input = pinned(lanes[lane].queue, 1);
        lanes[lane].output = pinned(lanes[lane].queue, 0);
        lanes[lane].buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, frame_size, NULL, &status);
        CHECK(status);
    }
    seconds_to_stream(FRAMES / 10);
    return 2.0 * FRAMES * frame_size / seconds_to_stream(FRAMES);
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
    printf("%s\n%f %f %f %f\n", name, launches, reads * bytes, writes * bytes, streaming(device));
}
