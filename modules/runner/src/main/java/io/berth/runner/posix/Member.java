package io.berth.runner.posix;

/** One of an attempt's processes, as a survey saw it. */
public interface Member {
    int pid();

    int parent();
}
