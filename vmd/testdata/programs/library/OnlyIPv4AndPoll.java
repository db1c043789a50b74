// flags: -Djava.net.preferIPv4Stack=true -Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.PollSelectorProvider

/** The same channels without IPv6, and selected by poll rather than epoll. */
public class OnlyIPv4AndPoll {
    public static void main(String[] args) throws Exception { SocketChannels.main(args); }
}
