/* Creating images. */
#include "stub.h"

static size_t channel_count(cl_channel_order order) {
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH: return 1;
    case CL_RG:
    case CL_RA: return 2;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_sRGBA:
    case CL_sBGRA: return 4;
    default: return 0;
    }
}

/* 0 for a format that the stub does not support. */
static size_t pixel_size(cl_image_format format) {
    size_t channels = channel_count(format.image_channel_order);
    bool is_rgb = format.image_channel_order == CL_RGB;
    switch (format.image_channel_data_type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8: return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT: return 2 * channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT: return 4 * channels;
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555: return is_rgb ? 2 : 0;
    case CL_UNORM_INT_101010: return is_rgb ? 4 : 0;
    default: return 0;
    }
}

static bool measure(const cl_image_desc *description, size_t extent[3]) {
    extent[0] = description->image_width;
    extent[1] = extent[2] = 1;
    switch (description->image_type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: break;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: extent[1] = description->image_array_size; break;
    case CL_MEM_OBJECT_IMAGE2D: extent[1] = description->image_height; break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        extent[1] = description->image_height, extent[2] = description->image_array_size;
        break;
    case CL_MEM_OBJECT_IMAGE3D: extent[1] = description->image_height, extent[2] = description->image_depth; break;
    default: return require(false, CL_INVALID_IMAGE_DESCRIPTOR);
    }
    for (size_t axis = 0; axis < 3; axis++)
        if (!require(extent[axis] && extent[axis] <= 1 << 16, CL_INVALID_IMAGE_SIZE)) return false;
    return true;
}

static void describe(cl_mem image, cl_image_format format, const cl_image_desc *description) {
    bool is_row_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY,
         is_plane_array = image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool has_depth = image->type == CL_MEM_OBJECT_IMAGE3D, has_slices = has_depth || is_plane_array;
    ANSWER(image, CL_IMAGE_FORMAT, cl_image_format, format.image_channel_order, format.image_channel_data_type);
    ANSWER(image, CL_IMAGE_ELEMENT_SIZE, size_t, image->pixel_size);
    ANSWER(image, CL_IMAGE_ROW_PITCH, size_t, image->view.row_pitch);
    ANSWER(image, CL_IMAGE_SLICE_PITCH, size_t,
           has_slices     ? image->view.slice_pitch
           : is_row_array ? image->view.row_pitch
                          : 0);
    ANSWER(image, CL_IMAGE_WIDTH, size_t, image->extent[0]);
    ANSWER(image, CL_IMAGE_HEIGHT, size_t, has_slices || image->type == CL_MEM_OBJECT_IMAGE2D ? image->extent[1] : 0);
    ANSWER(image, CL_IMAGE_DEPTH, size_t, has_depth ? image->extent[2] : 0);
    ANSWER(image, CL_IMAGE_ARRAY_SIZE, size_t, is_row_array || is_plane_array ? description->image_array_size : 0);
    ANSWER(image, CL_IMAGE_BUFFER, cl_mem, description->buffer);
    ANSWER(image, CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0);
    ANSWER(image, CL_IMAGE_NUM_SAMPLES, cl_uint, 0);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host) {
    if (!use(context, CONTEXT) || !check_host_pointer(flags, host) ||
        !require(format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR) || !require(description, CL_INVALID_IMAGE_DESCRIPTOR))
        return NULL;
    struct _cl_mem shape = {.type = description->image_type, .pixel_size = pixel_size(*format)};
    if (!require(shape.pixel_size, CL_IMAGE_FORMAT_NOT_SUPPORTED) || !measure(description, shape.extent)) return NULL;

    cl_mem backing = description->buffer;
    if (backing && !use(backing, MEMORY)) return NULL;
    Work copy = {.region = {shape.extent[0] * shape.pixel_size, shape.extent[1], shape.extent[2]}};
    void *source = backing ? backing->view.start : host;
    if (!view_of_pixels(&copy.from, &shape, source, copy.region, description->image_row_pitch,
                        description->image_slice_pitch))
        return NULL;
    if (backing && !require(span(copy.from, copy.region) <= backing->size, CL_INVALID_IMAGE_DESCRIPTOR)) return NULL;

    bool borrows = backing || flags & CL_MEM_USE_HOST_PTR;
    copy.to = borrows ? copy.from : (View){NULL, copy.region[0], copy.region[0] * copy.region[1]};
    cl_mem image = create_memory(backing ? (void *)backing : context, shape.type, flags, span(copy.to, copy.region),
                                 copy.to.start);
    if (!image) return NULL;
    copy.to.start = image->view.start;
    image->view = copy.to;
    image->pixel_size = shape.pixel_size;
    memcpy(image->extent, shape.extent, sizeof shape.extent);
    if (flags & CL_MEM_COPY_HOST_PTR) run_copy(&copy);
    describe(image, *format, description);
    return image;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *description, void *host, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 2), context, flags, format, description, host);
    return create_image(context, flags, format, description, host);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                   const cl_image_format *format, const cl_image_desc *description, void *host,
                                   cl_int *status_out) {
    ENTER_CREATING(CORE(3, 0), context, properties, flags, format, description, host);
    cl_mem image = create_image(context, flags, format, description, host);
    if (image) set_properties(image, CL_MEM_PROPERTIES, properties);
    return image;
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t row_pitch, void *host, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), context, flags, format, width, height, row_pitch, host);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create_image(context, flags, format, &description, host);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host,
                       cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), context, flags, format, width, height, depth, row_pitch, slice_pitch, host);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D,           width, height, depth, .image_row_pitch = row_pitch,
                                 .image_slice_pitch = slice_pitch};
    return create_image(context, flags, format, &description, host);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                  cl_image_format *out, cl_uint *count_out) {
    ENTER(CORE(1, 0), context, flags, type, capacity, out, count_out);
    static const cl_image_format formats[] = {
        {CL_RGBA, CL_UNORM_INT8}, {CL_RGBA, CL_UNSIGNED_INT8}, {CL_RGBA, CL_FLOAT}, {CL_R, CL_FLOAT}};
    return STATUS(use(context, CONTEXT) && list_out(formats, sizeof *out, LENGTH(formats), capacity, out, count_out));
}

cl_int clGetImageInfo(cl_mem image, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), image, QUERY);
    return STATUS(use(image, MEMORY) && require(image->pixel_size, CL_INVALID_MEM_OBJECT) && answer(image, QUERY));
}
