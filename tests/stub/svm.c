/* Shared virtual memory. */
#include "stub.h"

typedef void(CL_CALLBACK *FreeCallback)(cl_command_queue, cl_uint, void *[], void *);

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    BEGIN(CORE(2, 0), NULL, context, flags, size, alignment);
    Allocation *allocation = entered ? allocate(context, size, alignment) : NULL;
    return allocation ? allocation->start : NULL;
}

void clSVMFree(cl_context context, void *pointer) {
    BEGIN(CORE(2, 0), NULL, context, pointer);
    if (entered && use(context, CONTEXT)) free_allocation(pointer);
}

static void invoke_free_callback(const Callback *callback) {
    ((FreeCallback)callback->function)(callback->object, callback->pointers.length, callback->pointers.items,
                                       callback->user_data);
}

static void run_free(Work *work) {
    Callback *callback = work->subject;
    if (callback->function) {
        schedule(callback);
        return;
    }
    EACH (void *, pointer, callback->pointers) free_allocation(pointer);
    clear(&callback->pointers);
    free(callback);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *pointers[], FreeCallback notify, void *user_data,
                        WAIT_PARAMETERS) {
    ENTER(CORE(2, 0), queue, count, pointers, notify, user_data, WAITS);
    if (!require(!count == !pointers, CL_INVALID_VALUE)) return call.status;
    Callback *callback = object_callback(UNTYPED(notify), queue, user_data);
    callback->invoke = invoke_free_callback;
    for (cl_uint at = 0; at < count; at++) push(&callback->pointers, pointers[at]);
    return STATUS(submit(queue, (Work){CL_COMMAND_SVM_FREE, .run = run_free, .subject = callback}, WAITS));
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                          WAIT_PARAMETERS) {
    ENTER(CORE(2, 0), queue, blocking, to, from, size, WAITS);
    return STATUS(copy_pointers(queue, (Work){CL_COMMAND_SVM_MEMCPY, .blocking = blocking}, to, from, size, WAITS));
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size, size_t size,
                           WAIT_PARAMETERS) {
    ENTER(CORE(2, 0), queue, to, pattern, pattern_size, size, WAITS);
    return STATUS(fill_pointer(queue, (Work){.type = CL_COMMAND_SVM_MEMFILL}, to, pattern, pattern_size, size, WAITS));
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size,
                       WAIT_PARAMETERS) {
    ENTER(CORE(2, 0), queue, blocking, flags, pointer, size, WAITS);
    Work work = {CL_COMMAND_SVM_MAP, blocking, .from = {.start = pointer}, .region = {size, 1, 1}};
    return STATUS(require(size, CL_INVALID_VALUE) && use_pointer(pointer, size, false) &&
                  map_in_place(queue, work, flags, WAITS));
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, WAIT_PARAMETERS) {
    ENTER(CORE(2, 0), queue, pointer, WAITS);
    return STATUS(use_pointer(pointer, 0, false) &&
                  unmap(queue, CL_COMMAND_SVM_UNMAP, allocation_at(pointer), pointer, WAITS));
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, WAIT_PARAMETERS) {
    ENTER(CORE(2, 1), queue, count, pointers, sizes, flags, WAITS);
    bool valid = require(count && pointers, CL_INVALID_VALUE);
    for (cl_uint at = 0; valid && at < count; at++) valid = use_pointer(pointers[at], sizes ? sizes[at] : 0, false);
    return STATUS(valid && submit(queue, (Work){.type = CL_COMMAND_SVM_MIGRATE_MEM}, WAITS));
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    ENTER(CORE(2, 0), kernel, index, pointer);
    return STATUS(set_pointer_argument(kernel, index, pointer));
}
