/* Reading, writing, copying and filling buffers and images. */
#include "stub.h"

#define RANGE(size) \
    { size, 1, 1 }

static bool submit_copy(cl_command_queue queue, Work *work, WAIT_PARAMETERS) {
    work->run = run_copy;
    return require(work->to.start && work->from.start, CL_INVALID_VALUE) &&
           check_box_unmapped(work->from, work->region, false) &&
           check_box_unmapped(work->to, work->region, true) && submit(queue, *work, WAITS);
}

static bool submit_fill(cl_command_queue queue, Work *work, const void *pattern, size_t pattern_size, WAIT_PARAMETERS) {
    return check_box_unmapped(work->to, work->region, true) &&
           set_fill(work, pattern, pattern_size) && submit(queue, *work, WAITS);
}

bool set_region(Work *work, const size_t *region) {
    if (region) memcpy(work->region, region, sizeof work->region);
    return require(region, CL_INVALID_VALUE);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void *host, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, buffer, blocking, offset, size, host, WAITS);
    Work work = {CL_COMMAND_READ_BUFFER, blocking, .to = {.start = host}, .region = RANGE(size)};
    return STATUS(view_of_range(&work.from, buffer, offset, size) && submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                            const void *host, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, buffer, blocking, offset, size, host, WAITS);
    Work work = {CL_COMMAND_WRITE_BUFFER, blocking, .from = {.start = (char *)host}, .region = RANGE(size)};
    return STATUS(view_of_range(&work.to, buffer, offset, size) && submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, from, to, from_offset, to_offset, size, WAITS);
    Work work = {CL_COMMAND_COPY_BUFFER, .region = RANGE(size)};
    return STATUS(view_of_range(&work.from, from, from_offset, size) && view_of_range(&work.to, to, to_offset, size) &&
                  require(!overlap(work.from.start, size, work.to.start, size), CL_MEM_COPY_OVERLAP) &&
                  submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, WAIT_PARAMETERS) {
    ENTER(CORE(1, 2), queue, buffer, pattern, pattern_size, offset, size, WAITS);
    Work work = {CL_COMMAND_FILL_BUFFER, .region = RANGE(size)};
    return STATUS(view_of_range(&work.to, buffer, offset, size) &&
                  require(pattern_size && offset % pattern_size == 0, CL_INVALID_VALUE) &&
                  submit_fill(queue, &work, pattern, pattern_size, WAITS));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                               const size_t *host_origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                               size_t host_row_pitch, size_t host_slice_pitch, void *host, WAIT_PARAMETERS) {
    ENTER(CORE(1, 1), queue, buffer, blocking, origin, host_origin, region, row_pitch, slice_pitch, host_row_pitch,
          host_slice_pitch, host, WAITS);
    Work work = {CL_COMMAND_READ_BUFFER_RECT, .blocking = blocking};
    return STATUS(set_region(&work, region) &&
                  view_of_rectangle(&work.from, buffer, NULL, origin, region, row_pitch, slice_pitch) &&
                  view_of_rectangle(&work.to, NULL, host, host_origin, region, host_row_pitch, host_slice_pitch) &&
                  submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                                const size_t *host_origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *host, WAIT_PARAMETERS) {
    ENTER(CORE(1, 1), queue, buffer, blocking, origin, host_origin, region, row_pitch, slice_pitch, host_row_pitch,
          host_slice_pitch, host, WAITS);
    Work work = {CL_COMMAND_WRITE_BUFFER_RECT, .blocking = blocking};
    return STATUS(
        set_region(&work, region) &&
        view_of_rectangle(&work.to, buffer, NULL, origin, region, row_pitch, slice_pitch) &&
        view_of_rectangle(&work.from, NULL, (void *)host, host_origin, region, host_row_pitch, host_slice_pitch) &&
        submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                               const size_t *to_origin, const size_t *region, size_t from_row_pitch,
                               size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch, WAIT_PARAMETERS) {
    ENTER(CORE(1, 1), queue, from, to, from_origin, to_origin, region, from_row_pitch, from_slice_pitch, to_row_pitch,
          to_slice_pitch, WAITS);
    Work work = {.type = CL_COMMAND_COPY_BUFFER_RECT};
    return STATUS(set_region(&work, region) &&
                  view_of_rectangle(&work.from, from, NULL, from_origin, region, from_row_pitch, from_slice_pitch) &&
                  view_of_rectangle(&work.to, to, NULL, to_origin, region, to_row_pitch, to_slice_pitch) &&
                  submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                          const size_t *region, size_t row_pitch, size_t slice_pitch, void *host, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, image, blocking, origin, region, row_pitch, slice_pitch, host, WAITS);
    Work work = {CL_COMMAND_READ_IMAGE, .blocking = blocking};
    return STATUS(view_of_image(&work.from, work.region, image, origin, region) &&
                  view_of_pixels(&work.to, image, host, work.region, row_pitch, slice_pitch) &&
                  submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                           const size_t *region, size_t row_pitch, size_t slice_pitch, const void *host,
                           WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, image, blocking, origin, region, row_pitch, slice_pitch, host, WAITS);
    Work work = {CL_COMMAND_WRITE_IMAGE, .blocking = blocking};
    return STATUS(view_of_image(&work.to, work.region, image, origin, region) &&
                  view_of_pixels(&work.from, image, host, work.region, row_pitch, slice_pitch) &&
                  submit_copy(queue, &work, WAITS));
}

/* Formats are not converted: a pixel becomes the first bytes of the colour. */
cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour, const size_t *origin,
                          const size_t *region, WAIT_PARAMETERS) {
    ENTER(CORE(1, 2), queue, image, colour, origin, region, WAITS);
    Work work = {.type = CL_COMMAND_FILL_IMAGE};
    return STATUS(view_of_image(&work.to, work.region, image, origin, region) &&
                  submit_fill(queue, &work, colour, image->pixel_size, WAITS));
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *region, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, from, to, from_origin, to_origin, region, WAITS);
    Work work = {.type = CL_COMMAND_COPY_IMAGE};
    return STATUS(view_of_image(&work.from, work.region, from, from_origin, region) &&
                  view_of_image(&work.to, work.region, to, to_origin, region) &&
                  require(from->pixel_size == to->pixel_size, CL_IMAGE_FORMAT_MISMATCH) &&
                  submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                  const size_t *region, size_t offset, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, image, buffer, origin, region, offset, WAITS);
    Work work = {.type = CL_COMMAND_COPY_IMAGE_TO_BUFFER};
    return STATUS(view_of_image(&work.from, work.region, image, origin, region) &&
                  view_of_rectangle(&work.to, buffer, NULL, (size_t[]){offset, 0, 0}, work.region, 0, 0) &&
                  submit_copy(queue, &work, WAITS));
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t *origin, const size_t *region, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, buffer, image, offset, origin, region, WAITS);
    Work work = {.type = CL_COMMAND_COPY_BUFFER_TO_IMAGE};
    return STATUS(view_of_image(&work.to, work.region, image, origin, region) &&
                  view_of_rectangle(&work.from, buffer, NULL, (size_t[]){offset, 0, 0}, work.region, 0, 0) &&
                  submit_copy(queue, &work, WAITS));
}
