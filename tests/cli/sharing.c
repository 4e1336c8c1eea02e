/* Files that other programs and other users have a hand in. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/posix_acl.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/loop.h"
#include "platform/rewrite.h"
#include "table/editor.h"

#define SUGGEST "bgo suggest s.csv x.csv --maximize y --threads 4 "
#define AS(user) "setpriv --reuid " #user " --regid " #user " --groups 60000 ./"

TEST_EACH(rows_that_are_appended_through_an_open_file_are_kept, 2)
{
    write_peak();
    write_file("log.csv", _i ? "x,y\n" : "");
    write_file("append.sh", "echo $((BGO_x + 100)),-1 >&3; " PEAK);
    output_of("{ " RUN "--budget 12 -- sh append.sh && echo 999,-1 >&3; } 3>> log.csv");
    const char *log = read_file("log.csv");
    ck_assert_uint_eq(csv_rows(log), 13);
    for (size_t row = 0; row < 12; row += 2) {
        const int x = (int)csv_number(log, row, "x");
        assert_near(csv_number(log, row, "y"), peak_at(x), 0);
        assert_near(csv_number(log, row + 1, "x"), x + 100, 0);
    }
    assert_contains(log, "\n999,-1\n");
    ck_assert_str_eq(output_of("ls -A | grep bgo; :"), "");
}

/* Opens the log, puts 5 in a new row or shortens the first, and saves after the command has run. */
static bool save_around(const char *command, bool shorten)
{
    Runtime *runtime = runtime_new(1, (Monitor){0});
    Error error;
    Editor editor;
    ck_assert(editor_open(&editor, "log.csv", &(TableSettings){0}, (Names){0}, runtime, &error));
    const Rows rows = table_rows(editor.table, 0, runtime->scratch);
    row_put(shorten ? editor_row(&editor, rows.ids[0]) : editor_add_row(&editor), ',', 0,
            text_of("5"));
    output_of("%s", command);
    const bool saved = editor_save(&editor, &error);
    editor_close(&editor);
    runtime_free(runtime);
    return saved;
}

TEST(a_save_never_overwrites_a_change_that_it_has_not_seen)
{
    write_file("log.csv", "x,y\n100,2\n");
    ck_assert(save_around("echo 3,4 >> log.csv", false));
    ck_assert(save_around("sed -i '$a6,7' log.csv", true));
    ck_assert(!save_around("sed -i s/4/8/ log.csv", false));
    ck_assert_str_eq(read_file("log.csv"), "x,y\n5,2  \n5,\n3,8\n6,7\n");
}

TEST(a_row_that_is_half_written_is_not_split)
{
    write_file("log.csv", "x,y\r\n1,2\r\n3,4");
    const int appender = open("log.csv", O_WRONLY | O_APPEND);
    ck_assert(save_around("true", false));
    ck_assert_int_eq(write(appender, "4\r\n", 3), 3);
    ck_assert_str_eq(read_file("log.csv"), "x,y\r\n1,2\r\n5,\r\n3,44\r\n");
    close(appender);
}

TEST(a_program_that_would_write_over_new_rows_is_named)
{
    write_peak();
    assert_refused(1, "have it append", "{ echo x,y >&3; " RUN "--budget 1 -- true; } 3> log.csv");
    output_of(RUN "--budget 1 -- " PEAK " 3<> log.csv");
}

TEST(a_shared_log_that_cannot_grow_keeps_its_rows)
{
    write_peak();
    output_of("(echo x,y,note; printf '1,2,%%0700d\\n' 0) > log.csv; cp log.csv before.csv");
    assert_refused(1, "cannot write", "ulimit -f 2; " RUN "--budget 9 -- touch ran 3>> log.csv");
    output_of("tr -d ' ' < log.csv | cmp - before.csv && ! test -e ran");
}

TEST(a_change_that_was_cut_off_is_undone_unless_it_was_finished)
{
    static const char *const cases[][2] = {{"x\n22\n   9\n", "x\n22\n   9\n"},
                                           {"x\n11\n   9\n", "x\n22\n   9\n"},
                                           {"x\n11\n33\n9\n", "x\n11\n33\n9\n"},
                                           {"x\n77\n   9\n", NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("log.csv", cases[i][0]);
        write_file(".log.csv.bgo-journal", "x\n11\n33\n"
                                           "x\n22\n   ");
        Error error;
        ck_assert(rewrite_recover("log.csv", &error) == (cases[i][1] != NULL));
        ck_assert_str_eq(read_file("log.csv"), cases[i][1] ? cases[i][1] : cases[i][0]);
        ck_assert((access(".log.csv.bgo-journal", F_OK) == 0) == !cases[i][1]);
    }
    assert_refused(1, "cut off while writing log.csv", RUN "--budget 1 -- true");
}

static const char access_acl[] = "system.posix_acl_access";

/* One more user may write, and the group only read, though the mode shows it as rw. */
static const struct {
    uint32_t version;
    struct {
        uint16_t tag, permissions;
        uint32_t id;
    } entries[5];
} acl = {2,
         {{ACL_USER_OBJ, 6, ~0U},
          {ACL_USER, 6, 60001},
          {ACL_GROUP_OBJ, 4, ~0U},
          {ACL_MASK, 6, ~0U},
          {ACL_OTHER, 0, ~0U}}};

static void write_inputs(void)
{
    write_peak();
    write_file("s.csv", "x,y\n1,1\n9,5\n20,3\n");
}

TEST_EACH(a_replaced_file_keeps_its_acl_and_attributes, 2)
{
    write_inputs();
    write_file("log.csv", "x,y\n");
    if (setxattr("log.csv", access_acl, &acl, sizeof acl, 0) != 0 ||
        setxattr("log.csv", "user.project", "oven", 4, 0) != 0)
        return; /* the file system has none */
    output_of(_i ? SUGGEST "-o log.csv" : RUN "--budget 2 -- " PEAK);
    char value[sizeof acl];
    ck_assert_int_eq(getxattr("log.csv", access_acl, value, sizeof value), sizeof acl);
    ck_assert_mem_eq(value, &acl, sizeof acl);
    ck_assert_int_eq(getxattr("log.csv", "user.project", value, sizeof value), 4);
}

TEST(a_folders_default_acl_goes_to_new_files_only)
{
    write_inputs();
    output_of("touch old.csv; chmod 660 old.csv");
    if (setxattr(".", "system.posix_acl_default", &acl, sizeof acl, 0) != 0)
        return;
    output_of("umask 022; " SUGGEST "-o old.csv; " SUGGEST "-o new.csv");
    ck_assert_int_lt(getxattr("old.csv", access_acl, NULL, 0), 0);
    ck_assert_str_eq(output_of("stat -c %%a old.csv new.csv"), "660\n660\n");
}

/* Only root can act as other users. They get a copy of the program that they can reach. */
static bool invite_others(const char *mode)
{
    write_inputs();
    output_of("cp \"$(command -v bgo)\" .; chmod a+rX . .. *; chmod %s .", mode);
    return shell(AS(60001) "bgo --version").status == 0;
}

TEST_EACH(a_colleague_resumes_a_killed_run, 2)
{
    if (!invite_others(_i ? "1777" : "777"))
        return;
    output_of("echo x,y > log.csv; chown 60001:60000 log.csv; chmod 660 log.csv");
    shell("umask 077; " AS(60001) RUN
          "--budget 3 -- sh -c 'kill -9 $(cut -d\" \" -f4 /proc/$PPID/stat); sleep 9'; :");
    output_of("test -e .log.csv.bgo-lock; " AS(60002) RUN "--budget 3 -- " PEAK);
    ck_assert_str_eq(output_of("stat -c '%%u %%g %%a' log.csv"), "60001 60000 660\n");
    output_of("sed -i 's/ *$//' log.csv");
    assert_peak_log(3);
}

TEST(another_group_gains_nothing_from_a_replaced_file)
{
    if (!invite_others("777"))
        return;
    output_of("touch a b c; chown 60001:60000 a b; chown 60002:60009 c; chmod 664 a b c");
    output_of(SUGGEST "-o a; " AS(60002) SUGGEST "-o b; " AS(60002) SUGGEST "-o c");
    ck_assert_str_eq(output_of("stat -c '%%u %%g %%a' a b c"),
                     "60001 60000 664\n60002 60000 664\n60002 60002 644\n");
}

/* The address sanitizer needs a thread of its own. */
#ifndef __SANITIZE_ADDRESS__
TEST(a_limit_on_processes_means_fewer_threads_or_advice)
{
    if (!invite_others("777"))
        return;
    for (int most = 1; most <= 6; most++)
        ck_assert_str_eq(output_of("prlimit --nproc=%d " AS(60003) SUGGEST, most),
                         output_of(SUGGEST));
    assert_refused(1, "raise ulimit -u", "prlimit --nproc=2 " AS(60003) RUN "--budget 1 -- true");
}
#endif

TEST(a_file_system_without_locks_is_named)
{
    write_peak();
    struct sock_filter refuse_locks[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, F_SETLK, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOLCK),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog filter = {COUNT_OF(refuse_locks), refuse_locks};
    ck_assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    assert_refused(1, "log.csv: its file system cannot lock files", RUN "--budget 1 -- true");
}
