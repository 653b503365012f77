package io.berth.batch.script;

import io.berth.api.Text;

/** One option on a line such as {@code #SBATCH}. */
record Directive(int line, String prefix, Options.Option option) {
    String name() {
        return option.name();
    }

    String value() {
        return option.value();
    }

    /** One item of a list such as PBS's {@code -l}, so that a remark names that item alone. */
    Directive item(String name, String value) {
        return new Directive(
                line,
                prefix,
                new Options.Option(name, value, "-" + name() + " " + name + (value.isEmpty() ? "" : "=" + value)));
    }

    @Override
    public String toString() {
        return prefix + " " + Text.abbreviate(option.written(), 80);
    }
}
