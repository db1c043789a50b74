import java.util.concurrent.CountDownLatch;

/**
 * A target for timing the tools. "heap MB" holds that much in small objects, and "threads N" parks that many threads
 * 20 frames deep; both end with their input. "work N" computes and allocates for N rounds.
 */
public class Crowd {
    record Node(Node next, int number, long stamp, Object tag) {}

    static Node[] chains;
    static volatile Object sink;

    static void descend(int depth, CountDownLatch arrived) {
        if (depth > 0) {
            descend(depth - 1, arrived);
            return;
        }
        arrived.countDown();
        for (;;) java.util.concurrent.locks.LockSupport.park(arrived);
    }

    static Node chain() {
        Node head = null;
        for (int i = 0; i < (1 << 20) / 48; i++) head = new Node(head, i, i, new Object());
        return head;
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "heap" -> java.util.Arrays.setAll(chains = new Node[count], i -> chain());
            case "threads" -> {
                CountDownLatch arrived = new CountDownLatch(count);
                for (int i = 0; i < count; i++) {
                    Thread thread = new Thread(() -> descend(15, arrived));
                    thread.setDaemon(true);
                    thread.start();
                }
                arrived.await();
            }
            default -> {
                for (int i = 0; i < count; i++) sink = chain();
                return;
            }
        }
        System.out.println("ready");
        System.in.read();
    }
}
