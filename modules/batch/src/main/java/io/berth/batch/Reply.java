package io.berth.batch;

/** How a command ended, and what it printed. */
record Reply(String program, int exitCode, String stdout, String stderr) {
    boolean succeeded() {
        return exitCode == 0;
    }

    /** Throws unless it succeeded. */
    String output() throws BatchException {
        if (!succeeded()) {
            throw failure();
        }
        return stdout;
    }

    BatchException failure() {
        String words = Excerpts.line(stderr.isBlank() ? stdout : stderr);
        return new BatchException(program + " exited with code " + exitCode + (words.isEmpty() ? "" : ": " + words));
    }

    /** For output that says something other than what was asked for. */
    BatchException unreadable() {
        String words = Excerpts.line(stderr + "\n" + stdout);
        return succeeded()
                ? new BatchException(program
                        + (words.isEmpty() ? " printed nothing" : " gave an answer that Berth cannot read: " + words))
                : failure();
    }
}
