package io.berth.testing;

import java.util.Optional;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyAttributes;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * Gives every property {@code -Dberth.fuzz.times} as many tries, from {@code -Dberth.fuzz.seed}. The settings of jqwik
 * itself would not override what {@link PropertyDefaults} or a property states.
 */
public final class LongRun implements AroundPropertyHook {
    private static final int JQWIKS_TRIES = 1000;

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        PropertyAttributes attributes = context.attributes();
        if (context.targetMethod().getParameterCount() > 0) {
            attributes.setTries(attributes.tries().orElse(JQWIKS_TRIES) * Integer.getInteger("berth.fuzz.times", 1));
            Optional.ofNullable(System.getProperty("berth.fuzz.seed")).ifPresent(attributes::setSeed);
        }
        return property.execute();
    }

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }
}
