package io.berth.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.HexFormat;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;

/** Each of a member's ports, with the shortest greeting that it answers. */
enum Door {
    GOSSIP("485a43", "485a43"),
    // A ping: length, wire version 2, codec 1 (ping), send, address "x", no reply address, sender "x", no headers.
    BUS("00000015" + "02" + "01" + "00" + "0000000178" + "00000000" + "0000000178" + "00000004", "01");

    private static final int PATIENCE_MILLIS = 30_000;

    private final String greeting;
    final String answer;

    Door(String greeting, String answer) {
        this.greeting = greeting;
        this.answer = answer;
    }

    Socket connectInPlaintext(ClusterMember member) throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), this == GOSSIP ? member.gossipPort() : member.busPort());
        socket.setSoTimeout(PATIENCE_MILLIS);
        return socket;
    }

    SSLSocket connect(ClusterMember member, SSLContext context) throws IOException {
        Socket plain = connectInPlaintext(member);
        return (SSLSocket) context.getSocketFactory().createSocket(plain, Members.HOST, plain.getPort(), true);
    }

    /** What came back, in hexadecimal; empty if the connection was closed instead. */
    String greet(Socket socket) throws IOException {
        try {
            socket.getOutputStream().write(HexFormat.of().parseHex(greeting));
            return HexFormat.of().formatHex(socket.getInputStream().readNBytes(answer.length() / 2));
        } catch (SSLException | SocketException closed) {
            return "";
        }
    }
}
