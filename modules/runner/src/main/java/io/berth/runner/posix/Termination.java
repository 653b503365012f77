package io.berth.runner.posix;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Asks each process of an attempt to end, once, and spares what they then start in order to clean up. */
public final class Termination {
    private final Set<Integer> askedToEnd = new HashSet<>();
    private boolean terminating;

    /** Takes the members of the latest survey, by pid. */
    public void ask(Map<Integer, ? extends Member> members) {
        askedToEnd.retainAll(members.keySet());
        Set<Integer> askedNow = new HashSet<>();
        // Parents come first, or a shell would go on to its next command.
        for (Member member : members.values()) {
            // A newcomer whose parent was asked earlier and still lives is that parent's way of cleaning up.
            boolean due = !terminating || !members.containsKey(member.parent()) || askedNow.contains(member.parent());
            if (due && askedToEnd.add(member.pid())) {
                askedNow.add(member.pid());
                LibC.kill(member.pid(), LibC.SIGTERM);
                LibC.kill(member.pid(), LibC.SIGCONT);
            }
        }
        terminating = true;
    }
}
