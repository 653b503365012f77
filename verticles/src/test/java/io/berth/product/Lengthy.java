package io.berth.product;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** For tests that need nothing special, but would take scripts/test past ten minutes on two cores. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "it takes about a minute: run scripts/test --all")
@interface Lengthy {}
