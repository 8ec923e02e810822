/* Memory objects in general; buffers and pipes. */
#include "stub.h"

/* Fresh memory is the poison pattern, so a test sees when it is read. */
void *poisoned(size_t size) {
    void *bytes;
    if (posix_memalign(&bytes, BASE_ALIGNMENT, size)) abort();
    return memset(bytes, POISON, size);
}

static void free_storage(void *memory) {
    free(((cl_mem)memory)->view.start);
}

/* `parent` is a context, or the object that owns `storage`. With no storage, it gets its own. */
cl_mem create_memory(void *parent, cl_mem_object_type type, cl_mem_flags flags, size_t size, char *storage) {
    if (!require(size && size <= MAX_ALLOCATION,
                 type == CL_MEM_OBJECT_BUFFER ? CL_INVALID_BUFFER_SIZE : CL_INVALID_IMAGE_SIZE))
        return NULL;
    cl_mem memory = create(MEMORY, sizeof *memory, parent);
    memory->type = type;
    memory->flags = flags;
    memory->size = size;
    memory->view.start = storage ? storage : poisoned(size);
    if (!storage) memory->object.destroy = free_storage;
    ANSWER(memory, CL_MEM_TYPE, cl_mem_object_type, type);
    ANSWER(memory, CL_MEM_FLAGS, cl_mem_flags, flags);
    ANSWER(memory, CL_MEM_SIZE, size_t, size);
    ANSWER(memory, CL_MEM_OFFSET, size_t, 0);
    ANSWER(memory, CL_MEM_CONTEXT, cl_context, context_of(parent));
    ANSWER(memory, CL_MEM_HOST_PTR, void *, flags &CL_MEM_USE_HOST_PTR ? storage : NULL);
    ANSWER(memory, CL_MEM_ASSOCIATED_MEMOBJECT, void *, parent == context_of(parent) ? NULL : parent);
    ANSWER(memory, CL_MEM_USES_SVM_POINTER, cl_bool, CL_FALSE);
    set_properties(memory, CL_MEM_PROPERTIES, NULL);
    return memory;
}

bool check_host_pointer(cl_mem_flags flags, const void *host) {
    return require(!host == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)), CL_INVALID_HOST_PTR) &&
           require(!(flags & CL_MEM_USE_HOST_PTR) || !(flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)),
                   CL_INVALID_VALUE);
}

cl_mem create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     void *host) {
    if (!use(context, CONTEXT) || !check_host_pointer(flags, host)) return NULL;
    cl_mem buffer =
        create_memory(context, CL_MEM_OBJECT_BUFFER, flags, size, flags & CL_MEM_USE_HOST_PTR ? host : NULL);
    if (!buffer) return NULL;
    if (flags & CL_MEM_COPY_HOST_PTR) memcpy(buffer->view.start, host, size);
    set_properties(buffer, CL_MEM_PROPERTIES, properties);
    return buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), context, flags, size, host);
    return create_buffer(context, NULL, flags, size, host);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    size_t size, void *host, cl_int *status_out) {
    ENTER_CREATING(CORE(3, 0), context, properties, flags, size, host);
    return create_buffer(context, properties, flags, size, host);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                         cl_int *status_out) {
    ENTER_CREATING(CORE(1, 1), buffer, flags, type, info);
    const cl_buffer_region *region = info;
    View view;
    if (!require(type == CL_BUFFER_CREATE_TYPE_REGION && region, CL_INVALID_VALUE) ||
        !view_of_range(&view, buffer, region->origin, region->size) ||
        !require(buffer->object.parent->kind == CONTEXT, CL_INVALID_MEM_OBJECT) ||
        !require(region->origin % BASE_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET))
        return NULL;
    flags |= buffer->flags & CL_MEM_USE_HOST_PTR;
    cl_mem part = create_memory(buffer, CL_MEM_OBJECT_BUFFER, flags, region->size, view.start);
    ANSWER(part, CL_MEM_OFFSET, size_t, region->origin);
    return part;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties *properties, cl_int *status_out) {
    ENTER_CREATING(CORE(2, 0), context, flags, packet_size, packets, properties);
    cl_ulong size = (cl_ulong)packet_size * packets;
    if (!use(context, CONTEXT) || !require(size && size <= MAX_ALLOCATION, CL_INVALID_PIPE_SIZE)) return NULL;
    cl_mem pipe = create_memory(context, CL_MEM_OBJECT_PIPE, flags, size, NULL);
    ANSWER(pipe, CL_PIPE_PACKET_SIZE, cl_uint, packet_size);
    ANSWER(pipe, CL_PIPE_MAX_PACKETS, cl_uint, packets);
    set_properties(pipe, CL_PIPE_PROPERTIES, NULL);
    return pipe;
}

RETAIN_AND_RELEASE(extern, MemObject, cl_mem, MEMORY, CORE(1, 0))

cl_int clGetMemObjectInfo(cl_mem memory, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), memory, QUERY);
    return STATUS(answer_counted(memory, MEMORY, CL_MEM_REFERENCE_COUNT, QUERY));
}

cl_int clGetPipeInfo(cl_mem pipe, QUERY_PARAMETERS) {
    ENTER(CORE(2, 0), pipe, QUERY);
    return STATUS(use(pipe, MEMORY) && require(pipe->type == CL_MEM_OBJECT_PIPE, CL_INVALID_MEM_OBJECT) &&
                  answer(pipe, QUERY));
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void(CL_CALLBACK *notify)(cl_mem, void *), void *user_data) {
    ENTER(CORE(1, 1), memory, notify, user_data);
    return STATUS(add_destructor(memory, MEMORY, UNTYPED(notify), user_data));
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *memories,
                                  cl_mem_migration_flags flags, WAIT_PARAMETERS) {
    ENTER(CORE(1, 2), queue, count, memories, flags, WAITS);
    Work work = {.type = CL_COMMAND_MIGRATE_MEM_OBJECTS};
    if (!require(count, CL_INVALID_VALUE) || !use_all(count, memories, MEMORY) || !submit(queue, work, WAITS))
        return call.status;
    for (cl_uint at = 0; at < count && flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED; at++)
        memset(memories[at]->view.start, POISON, memories[at]->size);
    return CL_SUCCESS;
}
