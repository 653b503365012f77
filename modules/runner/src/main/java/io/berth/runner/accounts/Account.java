package io.berth.runner.accounts;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.stream.Stream;

/** An entry of the machine's user database. The ids are unsigned. */
record Account(String name, int uid, int gid, String home, String shell) {
    /** What stands in for the daemon's environment, which is not for other accounts to see. */
    List<ByteString> environment() {
        return Stream.of(
                        "HOME=" + home,
                        "USER=" + name,
                        "LOGNAME=" + name,
                        "SHELL=" + (shell.isEmpty() ? "/bin/sh" : shell),
                        "PATH=/usr/local/bin:/usr/bin:/bin")
                .map(ByteString::copyFromUtf8)
                .toList();
    }

    /** The words by which root makes the command after them run as this account. */
    List<String> commandPrefix() {
        // A new session first: the user can take over the process, and must not find root's terminal in it.
        return List.of(
                "setsid",
                "setpriv",
                "--reuid=" + Integer.toUnsignedString(uid),
                "--regid=" + Integer.toUnsignedString(gid),
                "--init-groups",
                "--inh-caps=-all",
                "--");
    }
}
