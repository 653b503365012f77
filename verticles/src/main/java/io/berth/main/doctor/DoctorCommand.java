package io.berth.main.doctor;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import java.util.logging.LogManager;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Check this machine and its cluster, and say how to mend what is wrong.",
            "It changes nothing and starts no node. It exits 1 only if a check fails."
        },
        footer = {
            "  berth doctor",
            "  sudo berth doctor    # also the files of the machine's system node",
            "  berth doctor --json | jq '.findings[] | select(.fix != \"\")'"
        })
public final class DoctorCommand implements BerthCommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public int run(Invocation invocation) {
        // What the probes would log is in the report.
        LogManager.getLogManager().reset();
        Report report = new Report(Doctor.examine(() -> Situation.find(
                invocation.home(), invocation.config(), invocation.caller().environment())));
        if (json) {
            report.printJson(invocation.terminal());
        } else {
            report.printText(invocation.terminal());
        }
        return report.count(Finding.Level.FAILED) == 0 ? OK : FAILED;
    }
}
