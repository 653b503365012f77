package io.berth.cli.output;

/** The few colours that mark a state. */
enum Color {
    NONE(""),
    RED("31"),
    GREEN("32"),
    YELLOW("33"),
    CYAN("36");

    private final String code;

    Color(String code) {
        this.code = code;
    }

    String paint(String text) {
        return this == NONE ? text : "\033[" + code + "m" + text + "\033[0m";
    }
}
