package io.berth.product;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** The jobs of {@link WindowsIT}. One that stays holds a connection to the test, which so sees it live and die. */
final class WindowsProgram {
    private static byte[] hoard;

    private WindowsProgram() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "print" -> {
                for (String word : List.of(arguments).subList(1, arguments.length)) {
                    System.out.write(("[" + word + "]").getBytes(StandardCharsets.UTF_8));
                }
                System.out.flush();
            }
            case "tree" -> {
                start("abandon", arguments[1]).waitFor();
                start("stay", arguments[1]);
                stay(arguments[1]);
            }
            case "abandon" -> start("stay", arguments[1]);
            case "hog" -> {
                hoard = new byte[400 << 20];
                Arrays.fill(hoard, (byte) 1);
                stay(arguments[1]);
            }
            default -> stay(arguments[1]);
        }
    }

    /** Exits with the byte that the test sends. */
    private static void stay(String port) throws IOException {
        try (Socket test = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port))) {
            int code = test.getInputStream().read();
            System.out.print("told " + code);
            System.out.flush();
            System.exit(code);
        }
    }

    private static Process start(String role, String port) throws IOException {
        return new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WindowsProgram.class.getName(),
                        role,
                        port)
                .start();
    }
}
