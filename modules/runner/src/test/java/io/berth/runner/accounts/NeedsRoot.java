package io.berth.runner.accounts;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "changing accounts needs root: run scripts/test --all")
@interface NeedsRoot {}
