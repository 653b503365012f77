package io.berth.bench.speed;

/** One or a few rows of the results. It stops whatever it starts. */
interface Benchmark {
    /** Its word on the command line. */
    String name();

    /** Whether it takes so long, or so much of the machine, that it runs only when it is named. */
    default boolean isOnlyOnRequest() {
        return false;
    }

    void run(Stage stage, Results results);
}
