package io.berth.cli.output;

import com.sun.jna.NativeLibrary;

/** Makes a Windows console take UTF-8 and escape sequences, until this process exits. */
final class WindowsConsole {
    private static final int STANDARD_INPUT = -10;
    private static final int VIRTUAL_TERMINAL_PROCESSING = 0x4;
    private static final int UTF_8_CODE_PAGE = 65_001;

    private final NativeLibrary kernel = NativeLibrary.getInstance("kernel32");

    /** Whether that standard stream is a console that now obeys escape sequences. */
    boolean prepare(int descriptor) {
        long stream = kernel.getFunction("GetStdHandle").invokeLong(new Object[] {STANDARD_INPUT - descriptor});
        int[] mode = new int[1];
        if (call("GetConsoleMode", stream, mode) == 0) {
            return false;
        }
        int codePage = call("GetConsoleOutputCP");
        if (codePage != UTF_8_CODE_PAGE) {
            call("SetConsoleOutputCP", UTF_8_CODE_PAGE);
            atExit(() -> call("SetConsoleOutputCP", codePage));
        }
        if ((mode[0] & VIRTUAL_TERMINAL_PROCESSING) != 0) {
            return true;
        }
        atExit(() -> call("SetConsoleMode", stream, mode[0]));
        return call("SetConsoleMode", stream, mode[0] | VIRTUAL_TERMINAL_PROCESSING) != 0;
    }

    private int call(String function, Object... arguments) {
        return kernel.getFunction(function).invokeInt(arguments);
    }

    private static void atExit(Runnable undo) {
        Runtime.getRuntime().addShutdownHook(new Thread(undo));
    }
}
