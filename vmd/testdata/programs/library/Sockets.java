import java.io.*;
import java.net.*;
import java.util.*;

/** java.net's sockets on the loopback interface, and how they fail. */
public class Sockets extends Steps {
    static InetAddress loopback;

    public static void main(String[] args) throws Exception {
        loopback = InetAddress.getByName("127.0.0.1");
        try (var server = new ServerSocket(0, 5, loopback)) {
            show("in use", () -> new ServerSocket(server.getLocalPort(), 5, loopback));
            server.setSoTimeout(30);
            show("accept timeout", server::accept);
            server.setSoTimeout(0);
            streams(server);
            closeDuring("closed during accept", server, server::accept);
        }
        try (var deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(loopback, 0));
            show("refused", () -> new Socket(loopback, deaf.getLocalPort()));
            show("refused in time", () -> { try (var s = new Socket()) { s.connect(deaf.getLocalSocketAddress(), 5000); return s; } });
        }
        datagrams();
        multicast();
    }

    static void streams(ServerSocket server) throws Exception {
        try (var client = new Socket(loopback, server.getLocalPort()); var peer = server.accept()) {
            show("addresses", () -> peer.getRemoteSocketAddress().equals(client.getLocalSocketAddress()) + " " + peer.getLocalAddress());
            client.setTcpNoDelay(true);
            client.setKeepAlive(true);
            client.setSendBufferSize(50_000);
            client.setTrafficClass(0x10);
            peer.setOOBInline(true);
            show("options", () -> List.of(client.getTcpNoDelay(), peer.getTcpNoDelay(), client.getKeepAlive(), client.getSendBufferSize(),
                client.getSoLinger(), client.getTrafficClass(), server.getReuseAddress(), client.getReuseAddress()));
            client.sendUrgentData(9);
            client.getOutputStream().write(new byte[] {1, 2, 3});
            InputStream in = peer.getInputStream();
            show("read", () -> in.read() + " " + in.read() + " " + in.available() + " " + in.skip(2));
            peer.setSoTimeout(30);
            show("read timeout", in::read);
            peer.setSoTimeout(0);
            byte[] large = new byte[3_000_000];
            new Random(1).nextBytes(large);
            new Thread(() -> { try { client.getOutputStream().write(large); client.shutdownOutput(); } catch (IOException e) { } }).start();
            show("large", () -> Arrays.equals(in.readAllBytes(), large));
            closeDuring("closed during read", client, () -> client.getInputStream().read());
        }
        try (var client = new Socket(loopback, server.getLocalPort()); var peer = server.accept()) {
            peer.setSoLinger(true, 0);
            show("linger", peer::getSoLinger);
            peer.close();
            show("reset", () -> client.getInputStream().read());
            show("broken", () -> { client.getOutputStream().write(1); return "written"; });
        }
    }

    static void datagrams() throws Exception {
        try (var a = new DatagramSocket(0, loopback); var b = new DatagramSocket(0, loopback)) {
            var packet = new DatagramPacket(new byte[8], 2, 4);
            a.send(new DatagramPacket("-datagram".getBytes(), 1, 8, b.getLocalSocketAddress()));
            b.receive(packet);
            show("datagram", () -> Arrays.toString(packet.getData()) + packet.getLength() + packet.getSocketAddress().equals(a.getLocalSocketAddress()));
            show("too long", () -> { a.send(new DatagramPacket(new byte[65_520], 65_520, b.getLocalSocketAddress())); return "sent"; });
            show("datagram in use", () -> new DatagramSocket(a.getLocalSocketAddress()));
            b.setSoTimeout(30);
            show("receive timeout", () -> { b.receive(packet); return "received"; });
            a.setReceiveBufferSize(70_000);
            show("datagram options", () -> List.of(a.getBroadcast(), a.getReceiveBufferSize(), a.getReuseAddress(), a.getLocalAddress()));
            a.connect(b.getLocalSocketAddress());
            b.close();
            a.send(new DatagramPacket(new byte[1], 1));
            show("unreachable", () -> { a.receive(packet); return "received"; });
            a.disconnect();
            closeDuring("closed during receive", a, () -> { a.receive(packet); return "received"; });
        }
    }

    @SuppressWarnings("deprecation")
    static void multicast() throws Exception {
        NetworkInterface lo = NetworkInterface.getByInetAddress(loopback);
        var group = new InetSocketAddress("239.255.7.7", 0);
        try (var socket = new MulticastSocket(new InetSocketAddress(loopback, 0))) {
            show("multicast defaults", () -> List.of(socket.getTimeToLive(), socket.getLoopbackMode(), socket.getReuseAddress(),
                socket.getInterface().isAnyLocalAddress(), socket.getNetworkInterface().getIndex()));
            socket.setTimeToLive(0);
            socket.setLoopbackMode(true);
            socket.setNetworkInterface(lo);
            show("multicast options", () -> List.of(socket.getTimeToLive(), socket.getLoopbackMode(), socket.getNetworkInterface()));
            show("join", () -> { socket.joinGroup(group, lo); socket.leaveGroup(group, lo); return "left"; });
            show("leave again", () -> { socket.leaveGroup(group, lo); return "left"; });
        }
    }
}
