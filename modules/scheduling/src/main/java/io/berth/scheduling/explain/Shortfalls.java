package io.berth.scheduling.explain;

import static io.berth.api.Text.count;

import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import io.berth.config.Sizes;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.GpuLedger;
import io.berth.scheduling.placement.NodeLedger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a task lacks on one busy node, with the numbers. */
public final class Shortfalls {
    private static final int NAMED_GPUS = 4;

    private Shortfalls() {}

    /** Each reads on from "waiting for". Empty if the task fits. */
    public static List<String> of(Resources needs, NodeLedger ledger) {
        if (Fit.isCrowded(needs, ledger)) {
            return List.of(crowding(needs, ledger));
        }
        List<String> shortfalls = new ArrayList<>();
        if (lacksGpus(needs, ledger)) {
            shortfalls.add(Wants.gpus(needs) + " (" + freeGpus(needs, ledger) + withheldGpus(needs, ledger) + ")");
        }
        if (Fit.lacksCpus(needs, ledger)) {
            shortfalls.add((needs.getExclusive() ? "every CPU" : Wants.cpus(needs)) + " ("
                    + Text.number(Units.cpus(ledger.freeCpuMillis())) + " of "
                    + Text.number(Units.cpus(ledger.offer().getCpuMillis())) + " free" + withheldCpus(ledger) + ")");
        }
        if (Fit.lacksMemory(needs, ledger)) {
            shortfalls.add(Wants.memory(needs) + " (" + Sizes.formatMebibytes(ledger.freeMemoryMb()) + " of "
                    + Sizes.formatMebibytes(ledger.offer().getMemoryMb()) + " free)");
        }
        return shortfalls;
    }

    /** Whether the grant holds something that the task lacks. */
    public static boolean isInTheWay(Grant grant, Resources needs, NodeLedger ledger) {
        return Fit.isCrowded(needs, ledger)
                || (grant.getGpusCount() > 0 && lacksGpus(needs, ledger))
                || (grant.getCpuMillis() > 0 && Fit.lacksCpus(needs, ledger))
                || (grant.getMemoryMb() > 0 && Fit.lacksMemory(needs, ledger));
    }

    /** "GPU 0, 0.5 of GPU 1, 2 CPUs, 8 GiB". */
    public static String describe(Grant grant) {
        if (grant.getExclusive()) {
            return "the whole node";
        }
        List<String> parts = new ArrayList<>();
        for (GpuShare share : grant.getGpusList()) {
            String part = share.getMillionths() == Units.WHOLE_GPU ? "" : fraction(share.getMillionths()) + " of ";
            parts.add(part + "GPU " + share.getIndex());
        }
        parts.add(count(Units.cpus(grant.getCpuMillis()), "CPU"));
        if (grant.getMemoryMb() > 0) {
            parts.add(Sizes.formatMebibytes(grant.getMemoryMb()));
        }
        return String.join(", ", parts);
    }

    private static boolean lacksGpus(Resources needs, NodeLedger ledger) {
        return Fit.missingCards(needs, Fit.cardsWithRoom(needs, ledger)) > 0;
    }

    private static String crowding(Resources needs, NodeLedger ledger) {
        String running = count(ledger.holdings().size(), "task") + " running";
        if (ledger.isHeldExclusively()) {
            return "an exclusive job to end (" + running + ")";
        }
        return needs.getExclusive()
                ? "the whole node (" + running + ")"
                : "a turn (" + running + ", and max_jobs is " + ledger.offer().getMaxTasks() + ")";
    }

    private static String freeGpus(Resources needs, NodeLedger ledger) {
        List<GpuLedger> suitable =
                ledger.gpus().stream().filter(gpu -> gpu.suits(needs)).toList();
        if (needs.getGpuSlot()) {
            return "0 of "
                    + suitable.stream().mapToInt(gpu -> gpu.device().getSlots()).sum() + " free";
        }
        if (needs.getGpuMemoryMb() > 0) {
            long freeMb = suitable.stream()
                    .filter(gpu -> gpu.objection().isEmpty())
                    .mapToLong(gpu -> (long) gpu.freeMillionths() * gpu.device().getMemoryMb() / Units.WHOLE_GPU)
                    .max()
                    .orElse(0);
            return "at most " + Sizes.formatMebibytes(freeMb) + " free";
        }
        if (Wants.isShare(needs)) {
            return "at most "
                    + fraction(suitable.stream()
                            .filter(gpu -> gpu.objection().isEmpty())
                            .mapToInt(GpuLedger::freeMillionths)
                            .max()
                            .orElse(0))
                    + " free";
        }
        return Fit.cardsWithRoom(needs, ledger).size() + " of " + suitable.size() + " free";
    }

    /** Cards with the same trouble are named together, so that a tool that fails is mentioned once. */
    private static String withheldGpus(Resources needs, NodeLedger ledger) {
        Map<String, List<GpuLedger>> byClause = new LinkedHashMap<>();
        for (GpuLedger gpu : ledger.gpus()) {
            if (gpu.suits(needs) && !gpu.objection().isEmpty()) {
                byClause.computeIfAbsent(gpu.objection(), clause -> new ArrayList<>())
                        .add(gpu);
            }
        }
        StringBuilder text = new StringBuilder();
        byClause.entrySet().stream()
                .limit(NAMED_GPUS)
                .forEach(group -> text.append(group.getValue().size() == 1 ? "; GPU " : "; each of GPUs ")
                        .append(group.getValue().stream()
                                .map(gpu -> Integer.toString(gpu.device().getIndex()))
                                .collect(Collectors.joining(", ")))
                        .append(' ')
                        .append(group.getKey()));
        return text + (byClause.size() > NAMED_GPUS ? "; more are withheld" : "");
    }

    private static String withheldCpus(NodeLedger ledger) {
        int millis = ledger.withheld().cpuMillis();
        return millis == 0 ? "" : "; its batch system's own jobs have " + Text.number(Units.cpus(millis));
    }

    private static String fraction(int millionths) {
        return Text.number(Math.round(Units.gpus(millionths) * 1000) / 1000.0);
    }
}
