package io.berth.cli.caller;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** The signals that ask a command to end. A shutdown hook cannot tell them apart, or decline to exit. */
public enum Signal {
    HUP(1),
    INT(2),
    TERM(15);

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    /** How a shell reports a process that the signal ended. */
    public static int exitCode(int signalNumber) {
        return 128 + signalNumber;
    }

    public int exitCode() {
        return exitCode(number);
    }

    /**
     * Runs the handler on a new thread for each delivery, in place of exiting. A signal that the process was started
     * ignoring, as under nohup, stays ignored.
     */
    public void handle(Runnable handler) {
        // By reflection, because javac's warning about sun.misc cannot be suppressed.
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object adapter = Proxy.newProxyInstance(
                    Signal.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(handler, arguments);
                        }
                        handler.run();
                        return null;
                    });
            Object signal = signalType.getConstructor(String.class).newInstance(name());
            signalType.getMethod("handle", signalType, handlerType).invoke(null, signal, adapter);
        } catch (InvocationTargetException notOnThisSystem) {
            // Windows has no HUP, so there is nothing to handle.
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime lacks the module jdk.unsupported", e);
        }
    }
}
