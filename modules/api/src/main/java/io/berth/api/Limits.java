package io.berth.api;

/** The bounds on a request, known to clients and the server alike. docs/limits.md lists them for users. */
public final class Limits {
    /** Room for the largest list of commands, with a command line and an environment. */
    public static final int REQUEST_BYTES = 66 << 20;

    public static final int COMMAND_LIST_BYTES = 64 << 20;

    /** The command, directory and named variables together, which every copy of a job's record carries. */
    public static final int COMMAND_BYTES = 256 << 10;

    public static final int ENVIRONMENT_BYTES = 1 << 20;
    public static final int SCRIPT_BYTES = 1 << 20;
    /** The processes that a Slurm or PBS script may mean to start, on all its nodes together. */
    public static final int SCRIPT_TASKS = 65_536;

    /** Of a path in a script's directives; it is Linux's limit. */
    public static final int PATH_CHARACTERS = 4096;

    public static final int NAME_CHARACTERS = 256;
    public static final int REQUIREMENT_CHARACTERS = 4096;
    public static final int GPUS = 1024;
    public static final int CPUS = 1_000_000;
    public static final int PRIORITY_MAGNITUDE = 1_000_000;
    public static final int TASKS = 10_000_000;
    public static final int HIGHEST_TASK_INDEX = 999_999_999;
    /** Of an array whose indices are not evenly spaced, so that its record has to hold each. */
    public static final int LISTED_INDICES = 10_000;

    /** A schedule's record, list and all, is written again at every turn. */
    public static final int SCHEDULED_LIST_BYTES = 1 << 20;

    public static final int GANG_NODES = 256;
    public static final int RETRIES = 100;
    public static final int DEPENDENCIES = 10_000;
    public static final int SCHEDULES = 1000;
    public static final int PAGE_SIZE = 1000;
    public static final int BATCH_REQUESTS = 1000;
    public static final int WAIT_SECONDS = 30;

    /** Any slower, and the rest after one piece of a log would outlast the silence that clients allow. */
    public static final int SLOWEST_LOG_BYTES_PER_SECOND = 128 << 10;

    /** For each port, as are the connections and the buffered bytes. */
    public static final int OPEN_CALLS = 4096;

    public static final int CONNECTIONS = 2048;
    public static final int CALLS_PER_CONNECTION = 1024;

    /** Requests that have arrived in part, and answers that have not been taken. */
    public static final int BUFFERED_BYTES = 160 << 20;

    public static final int JSON_BYTES = 4 << 20;
    public static final int JSON_BATCH_ANSWER_BYTES = 16 << 20;
    public static final int JSON_DEPTH = 32;

    /** For a request to arrive whole. */
    public static final int REQUEST_SECONDS = 30;

    /** That a user may make for themselves, revoked ones included, since none is ever deleted. */
    public static final int OWN_TOKENS = 100;

    /** How much of the end of each log is kept with the job. */
    public static final int KEPT_TAIL_BYTES = 2048;

    private Limits() {}
}
