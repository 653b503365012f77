package io.berth.config;

import java.util.List;
import java.util.regex.Pattern;

/**
 * How a pool's pilots are started. Each text is empty if it was not given.
 *
 * @param hosts of an SSH pool, each as {@code ssh} takes a destination
 * @param sshOptions words for {@code ssh}, ahead of the destination
 * @param prologue shell lines that run before the pilot does
 * @param java the program that runs a pilot
 * @param directory an absolute path for the pilots' files, on the machines that they run on
 * @param address the host by which pilots reach the pool's node
 */
public record PilotStart(
        BatchSite site,
        List<String> hosts,
        List<String> sshOptions,
        String prologue,
        String java,
        String directory,
        String address) {
    private static final Pattern DESTINATION = Pattern.compile("[\\w\\[][\\w@.:/%\\[\\]-]{0,254}");
    private static final Pattern ABSOLUTE_PATH = Pattern.compile("/\\P{Cntrl}*");
    private static final Pattern HOST = Pattern.compile("[\\w:][\\w.:-]{0,254}");

    public PilotStart {
        hosts = List.copyOf(hosts);
        sshOptions = List.copyOf(sshOptions);
    }

    static PilotStart read(Section fields) {
        return new PilotStart(
                BatchSite.read(fields),
                fields.get("hosts", PilotStart::hosts).orNone().orElse(List.of()),
                fields.get("ssh_options", list -> list.each(Value::text))
                        .orNone()
                        .orElse(List.of()),
                fields.get("prologue", list -> String.join("\n", list.each(Value::text)))
                        .shownAs(SettingText::shellLines)
                        .orElse(""),
                fields.get("java", Value::text).orElse(""),
                fields.get("directory", value -> value.matching(ABSOLUTE_PATH, "an absolute path"))
                        .orElse(""),
                fields.get("address", value -> value.matching(HOST, "a host name or address"))
                        .orElse(""));
    }

    private static List<String> hosts(Value list) {
        return list.items().stream()
                .map(host -> host.matching(DESTINATION, "a list of hosts, such as [gpu1, ann@gpu2]"))
                .distinct()
                .toList();
    }
}
