package io.berth.runner;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "accounts and cgroups need root: run scripts/test --all")
public @interface NeedsRoot {}
