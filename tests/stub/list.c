/* Growing arrays of pointers. */
#include "stub.h"

void push(List *list, void *item) {
    list->items = realloc(list->items, (list->length + 1) * sizeof item);
    list->items[list->length++] = item;
}

bool contains(List list, const void *item) {
    EACH (void *, candidate, list)
        if (candidate == item) return true;
    return false;
}

void remove_item(List *list, const void *item) {
    size_t kept = 0;
    EACH (void *, candidate, *list)
        if (candidate != item) list->items[kept++] = candidate;
    list->length = kept;
}

void clear(List *list) {
    free(list->items);
    *list = (List){0};
}

void *duplicate(const void *bytes, size_t size) {
    return size ? memcpy(malloc(size), bytes, size) : NULL;
}
