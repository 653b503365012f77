package io.berth.batch.script.step;

import io.berth.api.Limits;
import io.berth.batch.script.Values;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A process's directory and variables. */
record Surroundings(String directory, Map<String, String> variables) {
    /** Of the shell that started this JVM. It passes them on a descriptor, so that none of them changes how the JVM runs. */
    static Surroundings ofShell() throws IOException {
        try (InputStream input = new FileInputStream("/dev/fd/3")) {
            return of(Words.read(input));
        }
    }

    /** The directory, and then NAME=VALUE for each variable. */
    static Surroundings of(List<String> words) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String word : words.subList(1, words.size())) {
            String[] pair = word.split("=", 2);
            if (pair.length == 2 && !pair[0].isEmpty()) {
                variables.put(pair[0], pair[1]);
            }
        }
        return new Surroundings(words.get(0), variables);
    }

    List<String> words() {
        return Stream.concat(
                        Stream.of(directory),
                        variables.entrySet().stream().map(variable -> variable.getKey() + "=" + variable.getValue()))
                .toList();
    }

    String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** 0 if it is not set. */
    int number(String name) {
        try {
            return variable(name).isEmpty() ? 0 : Values.number(variable(name), 0, Limits.CPUS);
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(name + ": " + bad.getMessage(), bad);
        }
    }
}
