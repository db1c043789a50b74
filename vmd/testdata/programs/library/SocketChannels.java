import static java.net.StandardSocketOptions.*;
import static jdk.net.ExtendedSocketOptions.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

/** Selectors, asynchronous, datagram and Unix-domain channels, names and interfaces, all on this machine. */
public class SocketChannels extends Steps {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    public static void main(String[] args) throws Exception {
        selectors();
        asynchronous();
        datagrams();
        unixDomain();
        names();
        show("inherited", System::inheritedChannel);
    }

    static void selectors() throws Exception {
        try (var selector = Selector.open(); var server = ServerSocketChannel.open().bind(ANY_PORT); var client = SocketChannel.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            show("idle", () -> selector.selectNow() + " " + selector.select(20) + " " + server.accept() + " " + selector.wakeup().select());
            interrupt("interrupted select", selector::select);
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            show("acceptable", selector::select);
            SocketChannel peer = server.accept();
            show("connected", () -> client.finishConnect() + " " + client.read(ByteBuffer.allocate(1)));
            show("vectors", () -> client.write(new ByteBuffer[] {text("ab"), text("cde")}) + " "
                + peer.read(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(9)}));
            client.setOption(TCP_KEEPIDLE, 70).setOption(TCP_KEEPCOUNT, 4).setOption(TCP_KEEPINTERVAL, 9).setOption(TCP_QUICKACK, false);
            show("extended", () -> List.of(client.getOption(TCP_KEEPIDLE), client.getOption(TCP_KEEPCOUNT), client.getOption(TCP_KEEPINTERVAL),
                client.getOption(TCP_QUICKACK), client.getOption(SO_INCOMING_NAPI_ID), client.getOption(SO_REUSEPORT)));
            show("bad option", () -> client.setOption(TCP_KEEPIDLE, -1));
            interrupt("interrupted read", () -> peer.read(ByteBuffer.allocate(1)));
        }
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT)) {
            interrupt("interrupted accept", server::accept);
        }
        show("IPv6", () -> {
            try (var server = ServerSocketChannel.open().bind(new InetSocketAddress("::1", 0));
                 var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
                return peer.socket().getInetAddress() + " " + peer.socket().getLocalAddress();
            }
        });
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var client = AsynchronousSocketChannel.open();
             var deaf = SocketChannel.open().bind(ANY_PORT); var refused = AsynchronousSocketChannel.open()) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            try (var peer = accepted.get()) {
                var read = peer.read(ByteBuffer.allocate(9));
                show("asynchronous", () -> client.write(text("four")).get() + " " + read.get());
            }
            show("asynchronous refusal", () -> refused.connect(deaf.getLocalAddress()).get());
        }
    }

    static void datagrams() throws Exception {
        try (var a = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT); var b = DatagramChannel.open().bind(ANY_PORT)) {
            show("datagram", () -> a.send(text("ping"), b.getLocalAddress()) + " " + b.receive(ByteBuffer.allocate(2)).equals(a.getLocalAddress()));
            a.connect(b.getLocalAddress());
            b.connect(a.getLocalAddress());
            show("connected datagram", () -> a.write(text("abc")) + " " + b.read(ByteBuffer.allocate(2)));
            show("datagram vectors", () -> a.write(new ByteBuffer[] {text("a"), text("bc")}) + " "
                + b.read(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(2)}));
            NetworkInterface lo = NetworkInterface.getByName("lo");
            InetAddress source = ANY_PORT.getAddress(), group = InetAddress.getByName("239.255.7.7");
            for (DatagramChannel channel : List.of(a, b)) {
                channel.setOption(IP_MULTICAST_IF, lo).setOption(IP_MULTICAST_TTL, 0).setOption(IP_MULTICAST_LOOP, false);
                show("multicast", () -> List.of(channel.getOption(IP_MULTICAST_IF), channel.getOption(IP_MULTICAST_TTL), channel.getOption(IP_MULTICAST_LOOP)));
                show("membership", () -> {
                    channel.join(group, lo).block(source).unblock(source).drop();
                    return channel.join(group, lo, source).isValid();
                });
            }
            b.close();
            a.write(text("x"));
            show("unreachable", () -> a.read(ByteBuffer.allocate(1)));
            interrupt("interrupted receive", () -> a.disconnect().receive(ByteBuffer.allocate(1)));
        }
    }

    static void unixDomain() throws Exception {
        Path dir = Files.createTempDirectory("unix"), path = dir.resolve("socket");
        var address = UnixDomainSocketAddress.of(path);
        show("no socket", () -> SocketChannel.open(address));
        show("long path", () -> SocketChannel.open(UnixDomainSocketAddress.of(dir.resolve("n".repeat(120)))));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var client = SocketChannel.open(address);
             var peer = server.accept(); var second = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            show("unix", () -> client.write(text("abc")) + " " + peer.read(ByteBuffer.allocate(9)) + " " + server.getLocalAddress().equals(address)
                + " [" + peer.getRemoteAddress() + client.getLocalAddress() + "] " + peer.getOption(SO_PEERCRED));
            show("unix in use", () -> second.bind(address));
        }
        show("unix refused", () -> SocketChannel.open(address));
        Files.delete(path);
        Files.delete(dir);
    }

    static void names() throws Exception {
        show("localhost", () -> Arrays.toString(InetAddress.getAllByName("localhost")) + InetAddress.getLoopbackAddress());
        show("reverse", () -> InetAddress.getByName("127.0.0.1").getCanonicalHostName());
        for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            show(each.toString(), () -> List.of(each.getIndex(), each.isUp(), each.isLoopback(), each.isPointToPoint(), each.supportsMulticast(),
                each.isVirtual(), each.getMTU(), Arrays.toString(each.getHardwareAddress()), each.getInterfaceAddresses(),
                each.equals(NetworkInterface.getByIndex(each.getIndex()))));
        }
        show("no interface", () -> NetworkInterface.getByName("none") + " " + NetworkInterface.getByIndex(99_999));
    }
}
