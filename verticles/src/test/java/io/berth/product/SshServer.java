package io.berth.product;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A real sshd on loopback, which lets this account in with a key of its own. It stands for the hosts {@code alpha} and
 * {@code beta}, each with its own home directory, and for {@code dead}, which refuses connections.
 */
final class SshServer implements AutoCloseable {
    private static final String SCRIPT = """
            mkdir -p /run/sshd alpha beta
            for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f $key; done
            echo "berth-test $(cat host_key.pub)" >known_hosts
            cat >sshd_config <<END
            ListenAddress 127.0.0.1:$ALPHA
            ListenAddress 127.0.0.1:$BETA
            HostKey $PWD/host_key
            AuthorizedKeysFile $PWD/user_key.pub
            PidFile $PWD/pid
            AuthenticationMethods publickey
            StrictModes no
            PermitUserRC no
            Match LocalPort $ALPHA
              SetEnv HOME=$PWD/alpha
            Match LocalPort $BETA
              SetEnv HOME=$PWD/beta
            END
            cat >ssh_config <<END
            Host alpha
              Port $ALPHA
            Host beta
              Port $BETA
            Host *
              HostName 127.0.0.1
              Port $DEAD
              HostKeyAlias berth-test
              UserKnownHostsFile $PWD/known_hosts
              IdentityFile $PWD/user_key
              IdentitiesOnly yes
              IdentityAgent none
              KexAlgorithms curve25519-sha256
            END
            /usr/sbin/sshd -D -e -f "$PWD/sshd_config" >&2 &
            trap 'kill $!' EXIT
            until [ -s pid ]; do kill -0 $!; sleep 0.02; done
            echo ready
            read -r
            """;

    /** Bound and never listening, so that nothing else can answer on its port. */
    private final Socket dead = new Socket();

    private final LoopbackServer server;

    SshServer() throws IOException {
        dead.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        List<String> ports = FreePorts.some(2);
        server = new LoopbackServer(
                Map.of("ALPHA", ports.get(0), "BETA", ports.get(1), "DEAD", Integer.toString(dead.getLocalPort())),
                SCRIPT);
    }

    /** The field of a pool's settings that makes its hosts' names mean this server. */
    String poolOptions() {
        return "ssh_options: [-F, " + server.directory.resolve("ssh_config") + "]";
    }

    Path homeOn(String host) {
        return server.directory.resolve(host);
    }

    @Override
    public void close() throws IOException {
        dead.close();
        server.close();
    }
}
