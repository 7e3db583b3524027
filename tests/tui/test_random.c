/* Seeded runs of random keys, clicks and resizes, which the program must survive. They are worth
 * most under the sanitizers. `test_random FIRST COUNT` tries other seeds. */
#include <stdio.h>
#include <string.h>

#include "base/numeric.h"
#include "base/random.h"
#include "tui/pty.h"

enum { EVENTS = 250 };

static uint64_t first_seed = 0, seed_count = 6;

/* Nothing here quits, and no path has a slash, so all that is written stays in the test's folder.
 */
static const char KEYS[] =
    "  \r\r..,,><[]12345br{}()hjkljjHJKL+++--0vvsoaf#wwcntRI\t~mpPMxuuUi\177SCWD?ydFY67VVBzzZX";
static const char *const PHRASES[] = {
    UP,
    DOWN,
    LEFT,
    RIGHT,
    "\033OH",
    "\033OF",
    "\033\033",
    "m1\r",
    "mnew\r",
    "M0\r",
    "g3\r",
    "g999\r",
    ":find a\r",
    "eout.csv\ry",
    "Eout.svg\ry",
    "Tsteps.csv\ry",
    ":partitions all.csv\ry",
    ":memberships soft.csv\ry",
    ":init out.csv\r",
    ":reference out.csv\r",
    ":unset reference\r",
    ":sparsify 0.3\r",
    ":unset sparsify\r",
    ":keep-diagonal\r",
    ":objective cpm\r",
    ":metric euclidean\r",
    ":max-clusters 3\r",
    ":min-size 3\r",
    ":example karate\r",
    "Oodd.csv\r",
    "Oring.csv\r",
    "Opair.txt\r",
    "Opoints.csv\r",
    "Otimes.csv\r:layers unordered\r",
    ":example drift\r",
    ":view allegiance\r",
    ":coupling 0\r",
    "G2\r",
    ":save all.modscope\ry",
    ":recipe again.sh\ry",
    ":as bipartite\r",
    ":negative drop\r",
    ":threshold 100\r",
    ":resolution 0\r",
    ":pin out.csv\r",
    "Na name\r",
    "N\r",
    "|\t\r",
    "|\t\t\r",
    ":order \t\t\t\t\t\t\r",
    ":annotations out.csv\r",
    ":view markers\r",
    "Ft\r",
    ";\033OB\033OB\033OB\r",
    ";view\t\t\t\r",
    ";binarise\r",
    ";resolution 2\r",
    ";zzz\r\033\033",
    "O.csv\t\r",
    "Fl3\r",
    ":s\t\t\t\033OA\033OD\027東\177\025\r",
};

static void act_at_random(ms_random *random, int *width, int *height) {
    int kind = ms_random_below(random, 100);
    if (kind < 4) {
        *width = 2 + ms_random_below(random, 50) + (kind ? 58 + ms_random_below(random, 100) : 0);
        *height = 2 + ms_random_below(random, 30) + (kind ? 14 + ms_random_below(random, 20) : 0);
        pty_resize(*width, *height);
    } else if (kind < 12) {
        /* The last row is the footer, where a click could quit. */
        int x = ms_random_below(random, *width), y = ms_random_below(random, MS_MIN(*height, 15));
        pty_mouse((int[]){BUTTON, BUTTON, WHEEL_UP, WHEEL_DOWN}[kind % 4], x, y, kind != 4);
    } else if (kind < 30) {
        pty_type(PHRASES[ms_random_below(random, MS_COUNT(PHRASES))]);
    } else {
        pty_type((char[]){KEYS[ms_random_below(random, sizeof KEYS - 1)], '\0'});
    }
}

static void survive(uint64_t seed) {
    static const char *const scripts[] = {
        "exec modscope --steps 300 --samples 5 --restarts 2 --levels 4 --shuffles 20",
        "exec modscope odd.csv --steps 300 --shuffles 20",
        "LC_ALL=C NO_COLOR=1 exec modscope ring.csv --steps 300 --shuffles 20",
        "TERM=xterm exec modscope --example karate --steps 300 --samples 9 --shuffles 20",
        "exec modscope times.csv --layers ordered --steps 300 --samples 5 --restarts 2 --levels 4",
        ("NO_COLOR=1 exec modscope --example drift --coupling 1 --steps 300 --samples 2 "
         "--restarts 2 --levels 2 --shuffles 20")};
    ms_random random = ms_random_seeded(seed, 0);
    int width = 100, height = 30;
    print_message("seed %d\n", (int)seed);
    pty_run(scripts[seed % MS_COUNT(scripts)], width, height);
    pty_until(pty_shows("silhouette") || pty_shows("nodes by layers"));
    for (int event = 0; event < EVENTS; event++) {
        act_at_random(&random, &width, &height);
        for (int wait = 12; pty_poll(wait);)
            wait = 0;
        if (pty_has_ended())
            pty_read("the program to live on");
    }
    pty_resize(80, 24);
    /* A prompt or a question may swallow the first try. */
    while (!pty_has_ended()) {
        pty_type("\rqy");
        for (int waits = 0; waits < 20 && !pty_has_ended(); waits++)
            pty_poll(20);
    }
    assert_int_equal(pty_finish(), 0);
    assert_true(pty_is_restored());
}

static void survives_random_input(void **state) {
    (void)state;
    /* Directed and signed, with an isolated node and a wide name. */
    write_file("odd.csv", ",a,b,c,d,東京,none\na,0,3,1,-1,0,0\nb,2,0,2,0,-2,0\nc,1,1,0,0,0,0\n"
                          "d,0,-1,0,0,4,0\n東京,0,0,1,5,0,0\nnone,0,0,0,0,0,0\n");
    /* Nodes come and go, and one layer has a single edge, which is negative. */
    write_file("times.csv",
               "source,target,weight,layer\na,b,2,x\nb,c,1,x\na,c,1,x\nd,e,2,x\nc,d,1,x\n"
               "a,東京,-1,y\nb,c,1,z\nc,d,3,z\nd,e,1,z\nf,a,2,z\nf,b,1,z\n");
    write_file("pair.txt", "a b 1e300\n");
    write_file("points.csv", "name,x,y\np,0,0\nq,0,1\nr,1,0.5\ns,9,9\nt,9,8\nu,8,9.5\nv,9,9\n");
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        survive(seed);
}

int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = strtoull(arguments[1], NULL, 10);
        seed_count = strtoull(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {PTY_TEST(survives_random_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
