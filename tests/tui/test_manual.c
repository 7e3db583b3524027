/* The table of keys has no clashes, and modscope-screen(7) lists just what it holds. */
#include <stdio.h>
#include <string.h>

#include "tui/keys.h"
#include "tui/pty.h"

static void keys_and_commands_do_not_clash(void **state) {
    (void)state;
    const binding *one, *other;
    for (int i = 0; (one = keys_at(i)); i++)
        for (int j = 0; j < i && (other = keys_at(j)); j++) {
            assert_false(one->command && other->command && !strcmp(one->command, other->command));
            bool meet = one->only == other->only || one->only & other->only;
            for (int k = 0; meet && k < MOST_KEYS * MOST_KEYS; k++)
                require(!one->keys[k / MOST_KEYS] ||
                            one->keys[k / MOST_KEYS] != other->keys[k % MOST_KEYS],
                        "%s and %s share a key", one->label, other->label);
        }
}

/* How the manual's item for a binding begins. */
static void write_item(const binding *bound, char *item, size_t size) {
    const char *label = bound->label ? bound->label : "";
    const char *guard = strlen(label) == 1 && strchr(".,:;?|", *label) ? "\\&" : "";
    int length = snprintf(item, size, "\n.It ");
    if (bound->label)
        length += snprintf(item + length, size - (size_t)length, "Sy \"%s%s\"%s", guard,
                           strcmp(label, "← →") == 0 ? "\\(<- \\(->" : label,
                           bound->command ? " , " : "\n");
    if (bound->command)
        snprintf(item + length, size - (size_t)length, "Cm :%s", bound->command);
}

static void the_manual_lists_each_key_in_order(void **state) {
    (void)state;
    const char *page = read_file(TEST_SOURCE "/man/modscope-screen.7");
    require(page, "the manual is missing");
    const char *next = strstr(page, ".Sh KEYS"), *end = strstr(page, ".Sh THE PROMPT");
    const binding *bound;
    for (int i = 0; (bound = keys_at(i)); i++) {
        char item[128];
        if (!bound->help)
            continue;
        write_item(bound, item, sizeof item);
        next = strstr(next + 1, "\n.It ");
        require(next && strncmp(next, item, strlen(item)) == 0, "the manual lacks:%s", item);
    }
    assert_true(strstr(next + 1, "\n.It ") > end);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_and_commands_do_not_clash),
                                       cmocka_unit_test(the_manual_lists_each_key_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
