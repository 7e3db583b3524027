/* Objects with several owners. Each is filled in by one thread and never changes afterwards, which
 * is all the synchronization that the screen's threads need. */
#ifndef TUI_MODEL_SHARED_H
#define TUI_MODEL_SHARED_H

#include "base/memory.h"

/* Zeroed, with one owner; or NULL. `release`, if any, lets go of what the object holds. */
void *shared_new(size_t size, void (*release)(void *object));
/* For arrays that are freed with the object. */
ms_pool *shared_pool(void *object);
/* These accept NULL. */
void *shared_hold(void *object);
void shared_drop(void *object);

/* Hands the caller's share of `object` to the pointer at `slot`, dropping what that held. */
void shared_store(void *slot, void *object);

#endif
