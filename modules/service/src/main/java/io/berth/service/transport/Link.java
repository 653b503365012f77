package io.berth.service.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.impl.HttpServerConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.IntConsumer;

/** A client's TCP connection, for the few things that Vert.x does not offer. It outlives an upgrade to a WebSocket. */
public final class Link {
    private final Channel channel;

    public Link(HttpConnection connection) {
        this.channel =
                ((HttpServerConnection) connection).channelHandlerContext().channel();
    }

    /** Vert.x's own close waits for what has been written to be read, which a stalled client never does. */
    public void drop() {
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            first.close().addListener(closed -> {});
        }
    }

    public boolean isOpen() {
        return channel.isActive();
    }

    public void onClosed(Runnable listener) {
        channel.closeFuture().addListener(closed -> listener.run());
    }

    /** Tells of bytes as they arrive, long before they make a message. */
    public void onRead(IntConsumer listener) {
        addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                if (message instanceof ByteBuf bytes) {
                    listener.accept(bytes.readableBytes());
                }
                context.fireChannelRead(message);
            }
        });
    }

    public void addFirst(ChannelHandler handler) {
        channel.pipeline().addFirst(handler);
    }

    public boolean isEncrypted() {
        return channel.pipeline().get(SslHandler.class) != null;
    }

    /** Whether its bytes stay on this machine. */
    public boolean isLocal() {
        InetAddress remote = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        return remote.isLoopbackAddress() || remote.equals(((InetSocketAddress) channel.localAddress()).getAddress());
    }
}
