package io.berth.config;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Lets this process answer a signal in place of exiting. A shutdown hook cannot tell signals apart, or decline to exit. */
public final class SignalHandlers {
    private SignalHandlers() {}

    /**
     * Runs the handler on a new thread for each delivery. A signal that the process was started ignoring, as under nohup, stays ignored.
     *
     * @param name such as TERM
     */
    public static void handle(String name, Runnable handler) {
        // By reflection, because javac's warning about sun.misc cannot be suppressed.
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object adapter = Proxy.newProxyInstance(
                    SignalHandlers.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(handler, arguments);
                        }
                        handler.run();
                        return null;
                    });
            Object signal = signalType.getConstructor(String.class).newInstance(name);
            signalType.getMethod("handle", signalType, handlerType).invoke(null, signal, adapter);
        } catch (InvocationTargetException notOnThisSystem) {
            // Windows has no HUP, and a JVM keeps some signals for itself.
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime lacks the module jdk.unsupported", e);
        }
    }
}
