package io.berth.batch.script.step;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A connection between two processes of one job. Each direction has an AES-GCM key of its own, made from the job's secret
 * and a random number from each end, so nobody else can read, forge or replay a message. One thread receives; any may send.
 */
final class Channel implements Closeable {
    /** The nodes of one job may run different releases, so a code keeps its meaning. */
    enum Kind {
        HELLO('h'),
        JOIN('j'),
        START('s'),
        STDIN('i'),
        STDIN_TAKEN('t'),
        SIGNAL('k'),
        STDOUT('o'),
        STDERR('e'),
        EXIT('x');

        private final char code;

        Kind(char code) {
            this.code = code;
        }

        private static Kind of(byte code) throws IOException {
            return Stream.of(values())
                    .filter(kind -> kind.code == code)
                    .findFirst()
                    .orElseThrow(() -> new IOException("the other node runs a newer Berth"));
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It is handed on at once, and never compared.
    record Message(Kind kind, byte[] body) {
        List<String> words() {
            return Words.decode(body);
        }
    }

    private static final int GREETING_MS = 30_000;
    private static final int RANDOM_BYTES = 16;
    private static final int TAG_BYTES = 16;
    private static final int IV_BYTES = 12;
    private static final int MOST_BYTES = 8 << 20;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Socket socket;
    private final DataInputStream input;
    private final DataOutputStream output;
    private final Key sendingKey;
    private final Key receivingKey;
    private long sent;
    private long received;

    private Channel(Socket socket, String secret, boolean dialled) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(GREETING_MS);
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        byte[] ours = new byte[RANDOM_BYTES];

        RANDOM.nextBytes(ours);
        output.write(ours);
        output.flush();
        byte[] theirs = read(RANDOM_BYTES);
        sendingKey = key(secret, dialled, ours, theirs);
        receivingKey = key(secret, !dialled, theirs, ours);
    }

    static Channel dial(String host, int port, String secret) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(host, port), GREETING_MS);
            return new Channel(socket, secret, true).greet();
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }

    /** Throws an {@link IOException} if the other end does not show that it knows the secret. */
    static Channel accept(Socket socket, String secret) throws IOException {
        return new Channel(socket, secret, false).greet();
    }

    private Channel greet() throws IOException {
        send(Kind.HELLO, List.of());
        if (receive(1 + TAG_BYTES).isEmpty()) {
            throw new EOFException("the other end hung up");
        }
        socket.setSoTimeout(0);
        return this;
    }

    void send(Kind kind, List<String> words) throws IOException {
        send(kind, Words.encode(words));
    }

    synchronized void send(Kind kind, byte[] body) throws IOException {
        byte[] sealed = crypt(
                Cipher.ENCRYPT_MODE,
                sendingKey,
                sent++,
                ByteBuffer.allocate(1 + body.length)
                        .put((byte) kind.code)
                        .put(body)
                        .array());
        output.writeInt(sealed.length);
        output.write(sealed);
        output.flush();
    }

    /** Empty once the other end has closed. */
    Optional<Message> receive() throws IOException {
        return receive(MOST_BYTES);
    }

    private Optional<Message> receive(int mostBytes) throws IOException {
        int length;
        try {
            length = input.readInt();
        } catch (EOFException closed) {
            return Optional.empty();
        }
        if (length <= TAG_BYTES || length > mostBytes) {
            throw new IOException("the other end is not part of this job");
        }
        byte[] plain = crypt(Cipher.DECRYPT_MODE, receivingKey, received++, read(length));
        return Optional.of(new Message(Kind.of(plain[0]), Arrays.copyOfRange(plain, 1, plain.length)));
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = input.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("the other end hung up");
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private static Key key(String secret, boolean senderDialled, byte[] senders, byte[] receivers) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
            mac.update((byte) (senderDialled ? 1 : 0));
            mac.update(senders);
            return new SecretKeySpec(mac.doFinal(receivers), "AES");
        } catch (GeneralSecurityException e) {
            throw new LinkageError("this Java runtime lacks HMAC-SHA256", e);
        }
    }

    private static byte[] crypt(int mode, Key key, long sequence, byte[] bytes) throws IOException {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode,
                    key,
                    new GCMParameterSpec(
                            TAG_BYTES * Byte.SIZE,
                            ByteBuffer.allocate(IV_BYTES).putLong(sequence).array()));
            return cipher.doFinal(bytes);
        } catch (GeneralSecurityException e) {
            throw new IOException("the other end is not part of this job", e);
        }
    }
}
