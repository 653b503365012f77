package io.berth.scheduling.requirement;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import io.berth.api.Limits;
import io.berth.api.Units;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The CPUs and memory that a requirement asks for whichever way it is met, which is how Tasch's users reserve them. Only
 * a comparison with a number among the operands of the outermost {@code &&} counts. It parses, so it blocks.
 */
public final class Demands {
    /** With {@code >} Tasch reserves the number as written, too. */
    private static final Set<String> FIELD_FIRST = Set.of("_>=_", "_>_", "_==_");

    private static final Set<String> NUMBER_FIRST = Set.of("_<=_", "_<_", "_==_");

    private final List<CelExpr> clauses;

    private Demands(List<CelExpr> clauses) {
        this.clauses = clauses;
    }

    /** Refuses a faulty text, as {@link Requirements#compile} does. */
    public static Demands of(String requirement) {
        return new Demands(Requirements.parsedClauses(Requirements.compile(requirement)));
    }

    /** No node has as much as the limit, so a job that asks for more waits all the same. */
    public Optional<Integer> cpuMillis() {
        return largest("cpu_cores").map(cpus ->
                (int) Math.max(1, Math.round(Math.min(cpus, Limits.CPUS) * Units.WHOLE_CPU)));
    }

    public Optional<Integer> memoryMb() {
        return largest("total_memory_mb").map(mebibytes -> (int) Math.min(Math.ceil(mebibytes), Integer.MAX_VALUE));
    }

    /** The one that an operand of the outermost {@code &&} says {@code ad.gpu_vendor} equals. */
    public Optional<String> gpuVendor() {
        return clauses.stream()
                .map(CelExpr::callOrDefault)
                .filter(call -> call.function().equals("_==_")
                        && call.args().stream().anyMatch(side -> isField(side, "gpu_vendor")))
                .flatMap(call -> call.args().stream())
                .map(CelExpr::constantOrDefault)
                .filter(constant -> constant.getKind() == CelConstant.Kind.STRING_VALUE)
                .map(CelConstant::stringValue)
                .findFirst();
    }

    private Optional<Double> largest(String field) {
        return clauses.stream()
                .map(clause -> lowerBound(clause.callOrDefault(), field))
                .filter(amount -> amount > 0)
                .max(Double::compare);
    }

    /** 0 if it sets none. */
    private static double lowerBound(CelExpr.CelCall comparison, String field) {
        List<CelExpr> sides = comparison.args();
        if (FIELD_FIRST.contains(comparison.function()) && isField(sides.get(0), field)) {
            return number(sides.get(1));
        }
        return NUMBER_FIRST.contains(comparison.function()) && isField(sides.get(1), field) ? number(sides.get(0)) : 0;
    }

    private static boolean isField(CelExpr expression, String field) {
        CelExpr.CelSelect select = expression.selectOrDefault();
        return select.field().equals(field)
                && select.operand().identOrDefault().name().equals("ad");
    }

    /** 0 for anything but a literal number. */
    private static double number(CelExpr expression) {
        CelConstant constant = expression.constantOrDefault();
        return switch (constant.getKind()) {
            case INT64_VALUE -> (double) constant.int64Value();
            case UINT64_VALUE -> constant.uint64Value().doubleValue();
            case DOUBLE_VALUE -> constant.doubleValue();
            default -> 0;
        };
    }
}
