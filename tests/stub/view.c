/* Boxes of bytes: finding them within bounds, and copying and filling them. */
#include "stub.h"

/* Saturates, so that an overflow anywhere gives SIZE_MAX in the end. */
static size_t multiply_add(size_t count, size_t pitch, size_t offset) {
    size_t result;
    return __builtin_mul_overflow(count, pitch, &result) || __builtin_add_overflow(result, offset, &result) ? SIZE_MAX
                                                                                                            : result;
}

static size_t offset_of(View view, size_t bytes, size_t rows, size_t slices) {
    return multiply_add(slices, view.slice_pitch, multiply_add(rows, view.row_pitch, bytes));
}

/* From the first byte of the box to just past the last. */
size_t span(View view, const size_t region[3]) {
    return offset_of(view, region[0], region[1] - 1, region[2] - 1);
}

/* Real drivers let such sums wrap, and then pass their own bounds checks. */
static bool check_overflow(size_t end) {
    return end <= PTRDIFF_MAX || fault(OUT_OF_BOUNDS, MEMORY, CL_INVALID_VALUE);
}

static bool use_buffer(cl_mem buffer) {
    return use(buffer, MEMORY) && require(buffer->type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT);
}

bool view_of_range(View *view, cl_mem buffer, size_t offset, size_t size) {
    return view_of_rectangle(view, buffer, NULL, (size_t[]){offset, 0, 0}, (size_t[]){size, 1, 1}, 0, 0);
}

/* A box in `host` if that is given, and otherwise in `buffer`. */
bool view_of_rectangle(View *view, cl_mem buffer, void *host, const size_t *origin, const size_t *region,
                       size_t row_pitch, size_t slice_pitch) {
    if (!host && !use_buffer(buffer)) return false;
    if (!require(origin && region && region[0] && region[1] && region[2], CL_INVALID_VALUE)) return false;
    view->row_pitch = row_pitch ? row_pitch : region[0];
    size_t slice = multiply_add(region[1], view->row_pitch, 0);
    view->slice_pitch = slice_pitch ? slice_pitch : slice;
    size_t offset = offset_of(*view, origin[0], origin[1], origin[2]),
           end = multiply_add(1, offset, span(*view, region));
    if (!check_overflow(slice) || !check_overflow(end)) return false;
    view->start = (host ? (char *)host : buffer->view.start) + offset;
    return require(view->row_pitch >= region[0] && view->slice_pitch >= slice && (host || end <= buffer->size),
                   CL_INVALID_VALUE);
}

/* Also gives the region in `bytes`, where `region` counts pixels. */
bool view_of_image(View *view, size_t bytes[3], cl_mem image, const size_t *origin, const size_t *region) {
    if (!use(image, MEMORY) || !require(image->pixel_size, CL_INVALID_MEM_OBJECT) ||
        !require(origin && region, CL_INVALID_VALUE))
        return false;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t end = multiply_add(1, origin[axis], region[axis]);
        if (!check_overflow(end) || !require(region[axis] && end <= image->extent[axis], CL_INVALID_VALUE))
            return false;
        bytes[axis] = region[axis];
    }
    bytes[0] *= image->pixel_size;
    *view = image->view;
    view->start += offset_of(*view, origin[0] * image->pixel_size, origin[1], origin[2]);
    return true;
}

/* Pixels of `image` in host memory. The layers of a 1D array lie a slice pitch apart. */
bool view_of_pixels(View *view, cl_mem image, const void *host, const size_t bytes[3], size_t row_pitch,
                    size_t slice_pitch) {
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch) {
        row_pitch = slice_pitch;
        slice_pitch = 0;
    }
    *view = (View){(char *)host, row_pitch ? row_pitch : bytes[0], slice_pitch};
    size_t slice = multiply_add(bytes[1], view->row_pitch, 0);
    if (!slice_pitch) view->slice_pitch = slice;
    return check_overflow(slice) && check_overflow(span(*view, bytes)) &&
           require(view->row_pitch >= bytes[0] && view->slice_pitch >= slice, CL_INVALID_VALUE);
}

void run_copy(Work *work) {
    for (size_t slice = 0; slice < work->region[2]; slice++)
        for (size_t row = 0; row < work->region[1]; row++)
            memmove(work->to.start + offset_of(work->to, 0, row, slice),
                    work->from.start + offset_of(work->from, 0, row, slice), work->region[0]);
}

static void run_fill(Work *work) {
    for (size_t slice = 0; slice < work->region[2]; slice++)
        for (size_t row = 0; row < work->region[1]; row++)
            for (size_t byte = 0; byte < work->region[0]; byte += work->data_size)
                memcpy(work->to.start + offset_of(work->to, byte, row, slice), work->data, work->data_size);
}

/* Makes `work` fill the box that it already has as its target. */
bool set_fill(Work *work, const void *pattern, size_t pattern_size) {
    bool is_valid = pattern && pattern_size && pattern_size <= 128 && !(pattern_size & (pattern_size - 1));
    if (!require(is_valid && work->region[0] % pattern_size == 0, CL_INVALID_VALUE)) return false;
    work->run = run_fill;
    work->data = duplicate(pattern, pattern_size);
    work->data_size = pattern_size;
    return true;
}
