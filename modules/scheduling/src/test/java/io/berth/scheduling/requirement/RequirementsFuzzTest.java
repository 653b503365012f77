package io.berth.scheduling.requirement;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.Ad;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RequirementsFuzzTest {
    private static final List<String> ATOMS = List.of(
            "ad",
            "ad.os",
            "ad['os']",
            "ad.cpu_cores",
            "ad.total_memory_mb",
            "ad.gpu_vendor",
            "ad.gpu_models",
            "ad.gpu_memory_mb",
            "ad.labels",
            "x",
            "true",
            "null",
            "0",
            "-1",
            "8u",
            "0.5",
            "1e308",
            "9223372036854775807",
            "''",
            "'a\\n\\''",
            "b'\\xff'",
            "'(a{9}'",
            "[]",
            "{}");
    private static final List<String> FORMS = List.of(
            "(%s && %s)",
            "(%s || %s)",
            "(%s == %s)",
            "(%s != %s)",
            "(%s >= %s)",
            "(%s < %s)",
            "(%s + %s)",
            "(%s / %s)",
            "(%s * %s)",
            "(%s in %s)",
            "%s[%s]",
            "[%s, %s]",
            "{%s: %s}",
            "(true ? %s : %s)",
            "%s.matches(%s)",
            "%s.exists(x, %s)",
            "%s.map(x, %s)",
            "%s.filter(x, %s)",
            "(size(%s) > int(%s))",
            "(dyn(%s) == dyn(%s))",
            "(type(%s) == string(%s))",
            "(timestamp(%s) > duration(%s))",
            "(has(%s.os) && !%s)",
            "%s %s");

    @Property(seed = "1", tries = 1500)
    void textIsRefusedOrCanBeJudgedExplainedAndReadForDemands(@ForAll("texts") String text) {
        Requirement requirement;
        try {
            requirement = Requirements.compile(text);
        } catch (BerthException refusal) {
            assertThat(refusal.code()).isEqualTo(ErrorCode.BAD_REQUIREMENT);
            return;
        }

        for (Ad ad : List.of(Ad.getDefaultInstance(), TaschDialect.SAMPLE)) {
            assertThat(Requirements.clauses(requirement)).isNotEmpty().allSatisfy(clause -> clause.matches(ad));
            assertThat(Requirements.compileStored(text).matches(ad)).isEqualTo(requirement.matches(ad));
        }
        Demands demands = Demands.of(text);
        assertThat(demands.cpuMillis().orElse(1)).isPositive();
        assertThat(demands.memoryMb().orElse(1)).isPositive();
        demands.gpuVendor().ifPresent(vendor -> assertThat(text).contains("gpu_vendor"));
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.randomValue(random -> {
            String text = expression(random, 1 + random.nextInt(3));
            return random.nextInt(10) == 0 ? text.substring(0, 1 + random.nextInt(text.length())) : text;
        });
    }

    private static String expression(Random random, int depth) {
        return depth == 0
                ? ATOMS.get(random.nextInt(ATOMS.size()))
                : FORMS.get(random.nextInt(FORMS.size()))
                        .formatted(expression(random, depth - 1), expression(random, random.nextInt(depth)));
    }
}
