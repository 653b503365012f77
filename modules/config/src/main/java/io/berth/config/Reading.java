package io.berth.config;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** One setting as it is read. It remembers the value that it hands out, so what is shown is what a node gets. */
final class Reading<T> {
    private final List<String> names;
    private final Optional<Value> written;
    private Optional<T> value;
    private Origin origin;
    private Function<T, String> text = SettingText::of;

    Reading(List<String> names, Optional<Value> written, Function<Value, T> reader) {
        this.names = names;
        this.written = written;
        this.value = written.map(reader);
        this.origin = written.map(Value::origin).orElse(Origin.DEFAULT);
    }

    Reading<T> shownAs(Function<T, String> otherText) {
        text = otherText;
        return this;
    }

    Optional<Value> written() {
        return written;
    }

    Optional<T> orNone() {
        return value;
    }

    T orElse(T byDefault) {
        value = Optional.of(value.orElse(byDefault));
        return value.get();
    }

    /** Empty if it is left to a node to find out as it starts. */
    Optional<T> orDetected() {
        if (written.isEmpty()) {
            origin = Origin.DETECTED;
        }
        return value;
    }

    T orDetected(Supplier<T> detector) {
        return orElse(orDetected().orElseGet(detector));
    }

    Setting toSetting(String keyPrefix) {
        return new Setting(
                names.stream().map(name -> keyPrefix + name).toList(),
                value.map(text).filter(shown -> !shown.isEmpty()),
                origin);
    }
}
