// flags: -Djdk.net.usePlainSocketImpl -Djdk.net.usePlainDatagramSocketImpl

/** The same sockets on the implementations that JDK 17 keeps from JDK 12. */
public class PlainSockets {
    public static void main(String[] args) throws Exception { Sockets.main(args); }
}
