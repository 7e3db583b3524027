/* OpenBLAS lends each caller a buffer, which it maps when first needed and keeps for good. So no
 * more threads are let in at once than there are buffers, and more are mapped while there is room.
 */
#include "base/blas.h"

#include <cblas.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/context.h"
#include "base/machine.h"
#include "base/numeric.h"

enum { BUFFER_MEBIBYTES = 129, MOST_BUFFERS = 256 };
static const size_t buffer_bytes = (size_t)BUFFER_MEBIBYTES << 20;
/* Buffers beyond the first only add speed, so they leave most of the address space to the work. */
static const double buffers_share = 0.25;

/* It is the process's, as OpenBLAS's own state is. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t turn;
    int callers, buffers, most_buffers;
    bool growing;     /* a thread waits for the callers to leave, to map more buffers */
    int forks;        /* threads that wait for the same, to fork */
    int host_threads; /* what the first of the callers found */
    /* Only in the OpenMP build, where each thread has a thread count of its own. */
    int (*get_own_threads)(void);
    void (*set_own_threads)(int);
    /* A host that has loaded MKL for all to see, as conda's NumPy does, has it answer our calls.
     * This sets the calling thread's count there, and returns the one before. */
    int (*swap_mkl_threads)(int);
    /* OpenBLAS's allocator. A build that hides it maps its buffers a little later. */
    void *(*borrow)(int);
    void (*give_back)(void *);
} blas = {.lock = PTHREAD_MUTEX_INITIALIZER, .turn = PTHREAD_COND_INITIALIZER};

static _Thread_local int host_mkl_threads;

/* Which build is loaded is known only at run time. The serial one names no MAX_THREADS, and has no
 * locks: it can lend two callers the same buffer. */
static void identify_build(void) {
    static const char key[] = "MAX_THREADS=";
    const char *stated = strstr(openblas_get_config(), key);
    long most = stated ? strtol(stated + strlen(key), NULL, 10) : 1;
    blas.most_buffers = (int)MS_MIN(most, MOST_BUFFERS);
    if (openblas_get_parallel() == OPENBLAS_OPENMP) {
        ms_find_symbol(NULL, "omp_get_max_threads", &blas.get_own_threads);
        ms_find_symbol(NULL, "omp_set_num_threads", &blas.set_own_threads);
    }
    ms_find_symbol(NULL, "MKL_Set_Num_Threads_Local", &blas.swap_mkl_threads);
    ms_find_symbol(NULL, "blas_memory_alloc", &blas.borrow);
    ms_find_symbol(NULL, "blas_memory_free", &blas.give_back);
}

/* Has them mapped now, before other work can take the room. No caller may be inside. */
static void map_buffers(int count) {
    void *borrowed[MOST_BUFFERS];
    for (int i = 0; blas.borrow && i < count; i++)
        borrowed[i] = blas.borrow(0);
    for (int i = 0; blas.borrow && i < count; i++)
        blas.give_back(borrowed[i]);
    blas.buffers = count;
}

/* A child has none of the other threads, so none may be inside when the process forks. */
static void before_fork(void) {
    pthread_mutex_lock(&blas.lock);
    blas.forks++;
    while (blas.callers > 0)
        pthread_cond_wait(&blas.turn, &blas.lock);
}

static void resume_parent(void) {
    blas.forks--;
    pthread_cond_broadcast(&blas.turn);
    pthread_mutex_unlock(&blas.lock);
}

static void resume_child(void) {
    blas.forks = 0;
    blas.growing = false;
    pthread_cond_init(&blas.turn, NULL);
    pthread_mutex_unlock(&blas.lock);
}

static void begin(void) {
    pthread_atfork(before_fork, resume_parent, resume_child);
    identify_build();
    map_buffers(1);
}

static bool has_room_for_buffer(void) {
    void *room = mmap(NULL, buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return room != MAP_FAILED && munmap(room, buffer_bytes) == 0;
}

ms_status ms_blas_prepare(ms_context *context) {
    pthread_mutex_lock(&blas.lock);
    if (blas.buffers == 0 && has_room_for_buffer())
        begin();
    bool ready = blas.buffers > 0;
    pthread_mutex_unlock(&blas.lock);
    return ready
               ? MS_OK
               : MS_FAIL(context, MS_ERROR_MEMORY,
                         "out of memory: OpenBLAS needs %d MiB of address space", BUFFER_MEBIBYTES);
}

/* Twice as many as there are, if they fit. */
static int affordable_buffers(void) {
    if (blas.buffers >= blas.most_buffers)
        return blas.buffers;
    double fitting = buffers_share * (ms_address_space() / (double)buffer_bytes + blas.buffers);
    return (int)MS_MIN(fitting, MS_MIN(2 * blas.buffers, blas.most_buffers));
}

static void wait_for_buffer(void) {
    while (blas.growing || blas.forks || blas.callers == blas.buffers) {
        if (blas.growing || blas.forks || affordable_buffers() <= blas.buffers) {
            pthread_cond_wait(&blas.turn, &blas.lock);
            continue;
        }
        blas.growing = true;
        while (blas.callers > 0)
            pthread_cond_wait(&blas.turn, &blas.lock);
        int affordable = affordable_buffers();
        map_buffers(MS_MAX(affordable, blas.buffers));
        blas.growing = false;
        pthread_cond_broadcast(&blas.turn);
    }
}

/* After a fork, any setting of the count starts OpenBLAS's threads again, and they take buffers. */
static void set_shared_threads(int count) {
    if (openblas_get_num_threads() != count)
        openblas_set_num_threads(count);
}

int ms_blas_enter(void) {
    pthread_mutex_lock(&blas.lock);
    if (blas.buffers == 0)
        begin();
    wait_for_buffer();
    int own_threads = 0;
    if (blas.set_own_threads) {
        own_threads = blas.get_own_threads();
        blas.set_own_threads(1);
    } else if (blas.callers == 0) {
        blas.host_threads = openblas_get_num_threads();
        set_shared_threads(1);
    }
    blas.callers++;
    pthread_mutex_unlock(&blas.lock);
    if (blas.swap_mkl_threads)
        host_mkl_threads = blas.swap_mkl_threads(1);
    return own_threads;
}

void ms_blas_leave(int own_threads) {
    if (blas.swap_mkl_threads)
        blas.swap_mkl_threads(host_mkl_threads);
    pthread_mutex_lock(&blas.lock);
    blas.callers--;
    if (blas.set_own_threads)
        blas.set_own_threads(own_threads);
    else if (blas.callers == 0)
        set_shared_threads(blas.host_threads);
    pthread_cond_broadcast(&blas.turn);
    pthread_mutex_unlock(&blas.lock);
}
