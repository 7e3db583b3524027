/* Objects with several owners. Each is filled in by one thread and never changes afterwards, which
 * is all the synchronization that threads need to share it. */
#ifndef MS_BASE_SHARED_H
#define MS_BASE_SHARED_H

#include "base/memory.h"

/* Zeroed, with one owner; or NULL. `release`, if any, lets go of what the object holds. */
void *ms_shared_new(size_t size, void (*release)(void *object));
/* For arrays that are freed with the object. */
ms_pool *ms_shared_pool(void *object);
/* These accept NULL. */
void *ms_shared_hold(const void *object);
void ms_shared_drop(void *object);

/* For the end of a constructor: the object if `status` is MS_OK; otherwise NULL, having dropped it.
 */
void *ms_shared_result(void *object, ms_status status);

/* Hands the caller's share of `object` to the pointer at `slot`, dropping what that held. */
void ms_shared_store(void *slot, void *object);

#endif
