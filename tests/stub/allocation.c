/* The memory behind SVM and Intel's USM. No address is used twice, so a stale one is recognised. */
#include "stub.h"

Allocation *allocate(cl_context context, size_t size, size_t alignment) {
    if (!alignment) alignment = BASE_ALIGNMENT;
    if (!use(context, CONTEXT) || !require(size && size <= MAX_ALLOCATION, CL_INVALID_BUFFER_SIZE) ||
        !require(alignment <= BASE_ALIGNMENT && !(alignment & (alignment - 1)), CL_INVALID_VALUE))
        return NULL;
    Allocation *allocation = create(ALLOCATION, sizeof *allocation, context);
    /* Aligned as asked, and no better. */
    size_t skipped = alignment % BASE_ALIGNMENT;
    allocation->start = (char *)poisoned(skipped + size) + skipped;
    allocation->size = size;
    return allocation;
}

Allocation *allocation_at(const void *pointer) {
    EACH (Allocation *, allocation, objects)
        if (allocation->object.kind == ALLOCATION && overlap(pointer, 1, allocation->start, allocation->size))
            return allocation;
    return NULL;
}

bool use_pointer(const void *pointer, size_t size, bool may_be_host) {
    if (!require(pointer, CL_INVALID_VALUE)) return false;
    Allocation *allocation = allocation_at(pointer);
    if (!allocation) return may_be_host || fault(INVALID_HANDLE, ALLOCATION, CL_INVALID_VALUE);
    if (!allocation->object.references) return fault(USE_AFTER_RELEASE, ALLOCATION, CL_INVALID_VALUE);
    size_t room = allocation->start + allocation->size - (const char *)pointer;
    return use(allocation, ALLOCATION) && (size <= room || fault(OUT_OF_BOUNDS, ALLOCATION, CL_INVALID_VALUE));
}

/* Does not wait for the work that uses the allocation. */
bool free_allocation(void *pointer) {
    if (!pointer) return true;
    Allocation *allocation = allocation_at(pointer);
    if (!allocation || allocation->start != pointer) return fault(INVALID_HANDLE, ALLOCATION, CL_INVALID_VALUE);
    if (!allocation->object.references) return fault(OVER_RELEASE, ALLOCATION, CL_INVALID_VALUE);
    memset(allocation->start, POISON, allocation->size);
    disown(allocation);
    return !is_in_use(allocation) || fault(USE_AFTER_RELEASE, ALLOCATION, CL_INVALID_VALUE);
}

bool copy_pointers(cl_command_queue queue, Work work, void *to, const void *from, size_t size, WAIT_PARAMETERS) {
    work = (Work){work.type, work.blocking, run_copy, {.start = to}, {.start = (char *)from}, .region = {size, 1, 1}};
    return use_pointer(to, size, true) && use_pointer(from, size, true) &&
           require(!overlap(to, size, from, size), CL_MEM_COPY_OVERLAP) && check_unmapped(from, size, false) &&
           check_unmapped(to, size, true) && submit(queue, work, WAITS);
}

bool fill_pointer(cl_command_queue queue, Work work, void *to, const void *pattern, size_t pattern_size, size_t size,
                  WAIT_PARAMETERS) {
    work = (Work){work.type, .to = {.start = to}, .region = {size, 1, 1}};
    return use_pointer(to, size, false) &&
           require(pattern_size && (uintptr_t)to % pattern_size == 0, CL_INVALID_VALUE) &&
           check_unmapped(to, size, true) && set_fill(&work, pattern, pattern_size) && submit(queue, work, WAITS);
}
