package io.berth.product;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** For tests that start a {@link SlurmCluster} or an {@link SshServer}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "it needs root, Slurm with its Torque wrappers, and sshd: run scripts/test --all")
@interface NeedsServers {}
