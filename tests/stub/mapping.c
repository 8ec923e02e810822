/* Mappings. As on a discrete GPU, the host gets a copy, which is written back at the unmap. */
#include "stub.h"

typedef struct {
    Object object; /* its parent is what is mapped */
    View device, host;
    size_t region[3];
    cl_map_flags flags;
    char *copy; /* null if the host sees the device's own bytes */
} Mapping;

static bool misaligns;

static bool writes(cl_map_flags flags) {
    return flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
}

bool overlap(const char *one, size_t one_size, const char *other, size_t other_size) {
    return one < other + other_size && other < one + one_size;
}

/* Bytes that are mapped may be read elsewhere only if the mapping is for reading, and never written. */
bool check_unmapped(const char *start, size_t size, bool writing) {
    EACH (Mapping *, mapping, objects) {
        if (mapping->object.kind != MAPPING || !mapping->object.references) continue;
        if ((writing || writes(mapping->flags)) &&
            overlap(start, size, mapping->device.start, span(mapping->device, mapping->region)))
            return fault(USE_WHILE_MAPPED, MAPPING, CL_INVALID_OPERATION);
    }
    return true;
}

static void free_copy(void *mapping) {
    free(((Mapping *)mapping)->copy);
}

/* Rows are padded, so that code that ignores the pitch goes wrong. */
static void make_copy(Mapping *mapping, size_t padding) {
    size_t row_pitch = mapping->region[0] + padding;
    mapping->host = (View){NULL, row_pitch, row_pitch * mapping->region[1]};
    mapping->copy = poisoned(span(mapping->host, mapping->region) + misaligns);
    mapping->host.start = mapping->copy + misaligns;
    mapping->object.destroy = free_copy;
}

static Mapping *map(cl_command_queue queue, Work work, void *owner, cl_map_flags flags, WAIT_PARAMETERS) {
    if (!check_unmapped(work.from.start, span(work.from, work.region), writes(flags))) return NULL;
    Mapping *mapping = create(MAPPING, sizeof *mapping, owner);
    mapping->device = mapping->host = work.from;
    mapping->flags = flags;
    memcpy(mapping->region, work.region, sizeof work.region);
    cl_mem memory = owner;
    if (memory->object.kind == MEMORY && !(memory->flags & CL_MEM_USE_HOST_PTR)) {
        make_copy(mapping, memory->pixel_size);
        work.to = mapping->host;
        if (!(flags & CL_MAP_WRITE_INVALIDATE_REGION)) work.run = run_copy;
    }
    if (use(mapping, MAPPING) && submit(queue, work, WAITS)) return mapping;
    disown(mapping);
    return NULL;
}

/* Maps the part of an allocation that is the source of `work`. */
bool map_in_place(cl_command_queue queue, Work work, cl_map_flags flags, WAIT_PARAMETERS) {
    return map(queue, work, allocation_at(work.from.start), flags, WAITS);
}

bool unmap(cl_command_queue queue, cl_command_type type, const void *owner, void *pointer, WAIT_PARAMETERS) {
    EACH (Mapping *, mapping, objects) {
        if (mapping->object.kind != MAPPING || !mapping->object.references) continue;
        if (mapping->object.parent != owner || mapping->host.start != pointer) continue;
        Work work = {type, .run = mapping->copy && writes(mapping->flags) ? run_copy : NULL, .to = mapping->device,
                     .from = mapping->host};
        memcpy(work.region, mapping->region, sizeof work.region);
        if (!use(mapping, MAPPING) || !submit(queue, work, WAITS)) return false;
        disown(mapping);
        return true;
    }
    return fault(OVER_RELEASE, MAPPING, CL_INVALID_VALUE);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, WAIT_PARAMETERS, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), queue, buffer, blocking, flags, offset, size, WAITS);
    Work work = {CL_COMMAND_MAP_BUFFER, blocking, .region = {size, 1, 1}};
    Mapping *mapping = view_of_range(&work.from, buffer, offset, size) ? map(queue, work, buffer, flags, WAITS) : NULL;
    return mapping ? mapping->host.start : NULL;
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                        WAIT_PARAMETERS, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), queue, image, blocking, flags, origin, region, row_pitch, slice_pitch, WAITS);
    Work work = {CL_COMMAND_MAP_IMAGE, .blocking = blocking};
    if (!view_of_image(&work.from, work.region, image, origin, region)) return NULL;
    bool is_row_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    bool has_slices =
        is_row_array || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY || image->type == CL_MEM_OBJECT_IMAGE3D;
    Mapping *mapping = require(row_pitch && (slice_pitch || !has_slices), CL_INVALID_VALUE)
                           ? map(queue, work, image, flags, WAITS)
                           : NULL;
    if (!mapping) return NULL;
    *row_pitch = mapping->host.row_pitch;
    if (slice_pitch) *slice_pitch = is_row_array ? *row_pitch : has_slices ? mapping->host.slice_pitch : 0;
    return mapping->host.start;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer, WAIT_PARAMETERS) {
    ENTER(CORE(1, 0), queue, memory, pointer, WAITS);
    return STATUS(use(memory, MEMORY) && unmap(queue, CL_COMMAND_UNMAP_MEM_OBJECT, memory, pointer, WAITS));
}

void stub_misalign_mappings(bool misalign) {
    CONTROL;
    misaligns = misalign;
}
