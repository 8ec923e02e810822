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

static const char *row_of(View view, const size_t region[3], size_t index) {
    return view.start + index / region[1] * view.slice_pitch + index % region[1] * view.row_pitch;
}

static bool boxes_overlap(View one, const size_t one_region[3], View other, const size_t other_region[3]) {
    if (!overlap(one.start, span(one, one_region), other.start, span(other, other_region))) return false;
    for (size_t row = 0; row < one_region[1] * one_region[2]; row++)
        for (size_t other_row = 0; other_row < other_region[1] * other_region[2]; other_row++)
            if (overlap(row_of(one, one_region, row), one_region[0], row_of(other, other_region, other_row),
                        other_region[0]))
                return true;
    return false;
}

/* Bytes that are mapped may be read elsewhere only if the mapping is for reading, and never written. */
bool check_box_unmapped(View view, const size_t region[3], bool writing) {
    EACH (Mapping *, mapping, objects) {
        if (mapping->object.kind != MAPPING || !mapping->object.references) continue;
        if ((writing || writes(mapping->flags)) && boxes_overlap(view, region, mapping->device, mapping->region))
            return fault(USE_WHILE_MAPPED, MAPPING, CL_INVALID_OPERATION);
    }
    return true;
}

bool check_unmapped(const char *start, size_t size, bool writing) {
    return check_box_unmapped((View){.start = (char *)start}, (size_t[]){size, 1, 1}, writing);
}

static void run_map(Work *work) {
    Mapping *mapping = work->subject;
    if (!(mapping->flags & CL_MAP_WRITE_INVALIDATE_REGION)) run_copy(work);
}

/* The copy is written back even if the map failed, and so never filled it. */
static void run_unmap(Work *work) {
    Mapping *mapping = work->subject;
    if (writes(mapping->flags)) run_copy(work);
}

static bool host_may_map(cl_mem memory, cl_map_flags flags) {
    cl_mem_flags forbidding = CL_MEM_HOST_NO_ACCESS | (flags & CL_MAP_READ ? CL_MEM_HOST_WRITE_ONLY : 0) |
                              (writes(flags) ? CL_MEM_HOST_READ_ONLY : 0);
    return require(memory->object.kind != MEMORY || !(memory->flags & forbidding), CL_INVALID_OPERATION);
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
    if (!host_may_map(owner, flags) || !check_box_unmapped(work.from, work.region, writes(flags))) return NULL;
    Mapping *mapping = create(MAPPING, sizeof *mapping, owner);
    mapping->device = mapping->host = work.from;
    mapping->flags = flags;
    memcpy(mapping->region, work.region, sizeof work.region);
    cl_mem memory = owner;
    if (memory->object.kind == MEMORY && !(memory->flags & CL_MEM_USE_HOST_PTR)) {
        make_copy(mapping, memory->pixel_size);
        work.to = mapping->host;
        work.run = run_map;
        work.subject = mapping;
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
        Work work = {type, .run = mapping->copy ? run_unmap : NULL, .to = mapping->device, .from = mapping->host,
                     .subject = mapping};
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
