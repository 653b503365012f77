package io.berth.scheduling.requirement;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructTypeReference;
import dev.cel.parser.CelStandardMacro;
import dev.cel.parser.CelUnparserFactory;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.validator.CelValidator;
import dev.cel.validator.CelValidatorFactory;
import dev.cel.validator.validators.RegexLiteralValidator;
import io.berth.api.BerthException;
import io.berth.api.Limits;
import io.berth.api.v1.Ad;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compiles requirements. Thread-safe. A text that is not in the cache takes
 * milliseconds, and the very first most of a second, so call it off the event loop.
 */
public final class Requirements {
    private static final int CACHED_PROGRAMS = 1000;

    /** CEL's checker rejects {@code ad.cpu_cores == 8.0}, though its runtime gives the answer that people expect. */
    private static final Pattern MIXED_EQUALITY =
            Pattern.compile("found no matching overload for '_[=!]=_' applied to '\\((int, double|double, int)\\)'.*");

    private static final Cache<String, Requirement> CACHE =
            CacheBuilder.newBuilder().maximumSize(CACHED_PROGRAMS).build();

    private Requirements() {}

    /** Refuses a faulty text with the position of the first fault and, for a typo, the nearest field. */
    public static Requirement compile(String text) {
        if (text.isBlank()) {
            return Requirement.NONE;
        }
        Requirement requirement = CACHE.getIfPresent(text);
        if (requirement == null) {
            requirement = build(text);
            CACHE.put(text, requirement);
        }
        return requirement;
    }

    /** For a job that was accepted once. If this release rejects its text, it waits rather than stop the scheduler. */
    public static Requirement compileStored(String text) {
        try {
            return compile(text);
        } catch (BerthException noLongerValid) {
            return new Requirement(text, null);
        }
    }

    /** The operands of a requirement's outermost {@code &&}, each a requirement of its own. */
    public static List<Requirement> clauses(Requirement requirement) {
        if (requirement.text().isEmpty()) {
            return List.of();
        }
        try {
            CelAbstractSyntaxTree tree =
                    Languages.TYPED.parse(requirement.text()).getAst();
            return operands(tree.getExpr())
                    .map(clause -> CelAbstractSyntaxTree.newParsedAst(clause, tree.getSource()))
                    .map(clause ->
                            compileStored(CelUnparserFactory.newUnparser().unparse(clause)))
                    .toList();
        } catch (CelValidationException noLongerValid) {
            return List.of(requirement);
        }
    }

    /** Like {@link #clauses}, as syntax trees. */
    static List<CelExpr> parsedClauses(Requirement requirement) {
        if (requirement.text().isEmpty()) {
            return List.of();
        }
        try {
            return operands(Languages.TYPED.parse(requirement.text()).getAst().getExpr())
                    .toList();
        } catch (CelValidationException invalid) {
            throw Complaints.refusal(Complaints.explain(invalid.getErrors().get(0)));
        }
    }

    private static Stream<CelExpr> operands(CelExpr expression) {
        CelExpr.CelCall call = expression.callOrDefault();
        return call.function().equals("_&&_")
                ? call.args().stream().flatMap(Requirements::operands)
                : Stream.of(expression);
    }

    private static Requirement build(String text) {
        try {
            CelAbstractSyntaxTree parsed = Languages.TYPED.parse(text).getAst();
            Bulk.requireModest(parsed.getExpr());
            CelValidationResult checked = Languages.TYPED.check(parsed);
            Optional<CelIssue> fault = checked.getErrors().stream()
                    .filter(issue -> !MIXED_EQUALITY.matcher(issue.getMessage()).matches())
                    .findFirst();
            if (fault.isPresent()) {
                return inTaschsDialect(text, checked.getErrors())
                        .orElseThrow(() -> Complaints.refusal(Complaints.explain(fault.get())));
            }
            Cel cel = checked.hasError() ? Languages.UNTYPED : Languages.TYPED;
            CelAbstractSyntaxTree tree = (checked.hasError() ? cel.compile(text) : checked).getAst();
            requireBoolean(tree);
            Languages.LITERALS.validate(tree).getAst();
            return new Requirement(text, cel.createProgram(tree));
        } catch (CelValidationException invalid) {
            throw Complaints.refusal(Complaints.explain(invalid.getErrors().get(0)));
        } catch (CelEvaluationException invalid) {
            throw Complaints.refusal("the requirement cannot be evaluated: " + invalid.getMessage());
        }
    }

    /** Nothing checks the dialect's types, so a trial on a sample ad takes the place of that. */
    private static Optional<Requirement> inTaschsDialect(String text, List<CelIssue> faults) {
        if (!faults.stream().map(CelIssue::getMessage).allMatch(TaschDialect::explains)) {
            return Optional.empty();
        }
        try {
            CelRuntime.Program program = Languages.UNTYPED.createProgram(
                    Languages.UNTYPED.compile(text).getAst());
            return program.eval(Map.of("ad", TaschDialect.view(TaschDialect.SAMPLE))) instanceof Boolean
                    ? Optional.of(new Requirement(text, program, TaschDialect::view))
                    : Optional.empty();
        } catch (CelValidationException | CelEvaluationException mistake) {
            return Optional.empty();
        }
    }

    private static void requireBoolean(CelAbstractSyntaxTree tree) {
        CelKind kind = tree.getResultType().kind();
        if (kind != CelKind.BOOL && kind != CelKind.DYN) {
            throw Complaints.refusal("a requirement must be true or false, but this one has the type "
                    + tree.getResultType().name() + " (column 1). Compare it with something, as in ad.gpu_count >= 1.");
        }
    }

    /** Loaded on first use, so that a node whose jobs have no requirements never pays for CEL. */
    private static final class Languages {
        static final Cel TYPED =
                withAd(StructTypeReference.create(Ad.getDescriptor().getFullName()));
        static final Cel UNTYPED = withAd(SimpleType.DYN);
        static final CelValidator LITERALS = CelValidatorFactory.standardCelValidatorBuilder(TYPED)
                .addAstValidators(RegexLiteralValidator.INSTANCE)
                .build();

        private static Cel withAd(CelType type) {
            return CelFactory.plannerCelBuilder()
                    .setOptions(CelOptions.current()
                            .enableHeterogeneousNumericComparisons(true)
                            .maxExpressionCodePointSize(Limits.REQUIREMENT_CHARACTERS)
                            .populateMacroCalls(true)
                            .maxParseRecursionDepth(64)
                            .comprehensionMaxIterations(1000)
                            .maxRegexProgramSize(1000)
                            .build())
                    .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                    .addMessageTypes(Ad.getDescriptor())
                    .addVar("ad", type)
                    .build();
        }
    }
}
