package io.berth.scheduling.requirement;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A bound on what an expression builds, from its syntax alone. CEL limits its loops, but not the values that they
 * double, and it measures a regular expression only after compiling it. Either could use up the leader's memory.
 *
 * @param items of the longest list in it
 * @param size in characters and values
 * @param repeats how many times over it would be written out, if it were a regular expression
 */
record Bulk(double items, double size, double repeats) {
    private static final double MOST_SIZE = 1e7;
    private static final double MOST_PATTERN_SIZE = 2e5;
    private static final Bulk NOTHING = new Bulk(0, 0, 1);

    /** The ad, or any of its fields. */
    private static final Bulk USUAL_FIELD = new Bulk(16, 100, 1);

    /** A count after a group, or after an empty quotation, may multiply others. */
    private static final Pattern COUNT = Pattern.compile("(\\)|\\\\E)?\\{(?:[0-9]+,)?([0-9]+),?\\}");

    static void requireModest(CelExpr expression) {
        of(expression, Map.of());
    }

    private static Bulk of(CelExpr expression, Map<String, Bulk> variables) {
        Bulk bulk = switch (expression.getKind()) {
            case CONSTANT -> ofConstant(expression.constant());
            case IDENT -> variables.getOrDefault(expression.ident().name(), USUAL_FIELD);
            case SELECT -> of(expression.select().operand(), variables);
            case CALL -> ofCall(expression.call(), variables);
            case LIST -> ofList(expression.list().elements(), variables);
            case MAP ->
                ofList(
                        expression.map().entries().stream()
                                .flatMap(entry -> Stream.of(entry.key(), entry.value()))
                                .toList(),
                        variables);
            case STRUCT ->
                ofList(
                        expression.struct().entries().stream()
                                .map(CelExpr.CelStruct.Entry::value)
                                .toList(),
                        variables);
            case COMPREHENSION -> ofLoop(expression.comprehension(), variables);
            case NOT_SET -> NOTHING;
        };
        if (bulk.size > MOST_SIZE) {
            throw Complaints.refusal(
                    "the requirement would build too much. Nest or chain fewer of all, exists, filter and map.");
        }
        return bulk;
    }

    private static Bulk ofConstant(CelConstant constant) {
        String text = switch (constant.getKind()) {
            case STRING_VALUE -> constant.stringValue();
            case BYTES_VALUE -> new String(constant.bytesValue().toByteArray(), StandardCharsets.UTF_8);
            default -> "";
        };
        double ofGroups = 1;
        double ofOthers = text.contains("{") ? 2 : 1;
        for (Matcher count = COUNT.matcher(text); count.find(); ) {
            double times = Math.max(1, Double.parseDouble(count.group(2)));
            if (count.group(1) != null) {
                ofGroups *= times;
            } else {
                ofOthers = Math.max(ofOthers, times);
            }
        }
        return new Bulk(0, 1.0 + text.length(), ofGroups * ofOthers);
    }

    private static Bulk ofCall(CelExpr.CelCall call, Map<String, Bulk> variables) {
        List<Bulk> operands = Stream.concat(call.target().stream(), call.args().stream())
                .map(operand -> of(operand, variables))
                .toList();
        if (call.function().equals("matches")
                && operands.size() == 2
                && operands.get(1).isTooLargeAPattern()) {
            throw Complaints.refusal(
                    "a regular expression in the requirement repeats too much. Write it in one piece, with smaller counts in {}.");
        }
        Bulk all = operands.stream().reduce(NOTHING, Bulk::plus);
        // Pieces could add up to any count.
        return call.function().equals("_+_") && all.repeats > 1
                ? new Bulk(all.items, all.size, Double.POSITIVE_INFINITY)
                : all;
    }

    private static Bulk ofList(List<CelExpr> elements, Map<String, Bulk> variables) {
        Bulk all = elements.stream().map(element -> of(element, variables)).reduce(NOTHING, Bulk::plus);
        return new Bulk(Math.max(elements.size(), all.items), all.size + 1, all.repeats);
    }

    private static Bulk ofLoop(CelExpr.CelComprehension loop, Map<String, Bulk> variables) {
        Bulk range = of(loop.iterRange(), variables);
        Map<String, Bulk> inside = new HashMap<>(variables);
        inside.put(loop.iterVar(), range);
        inside.put(loop.accuVar(), NOTHING);
        Bulk step = of(loop.loopStep(), inside);
        boolean buildsAList = loop.accuInit().getKind() == CelExpr.ExprKind.Kind.LIST;
        return buildsAList
                ? new Bulk(Math.max(range.items, step.items), Math.max(1, range.items) * step.size, step.repeats)
                : new Bulk(0, 1, 1);
    }

    private boolean isTooLargeAPattern() {
        return size * repeats > MOST_PATTERN_SIZE;
    }

    private Bulk plus(Bulk other) {
        return new Bulk(items + other.items, size + other.size, Math.max(repeats, other.repeats));
    }
}
