/** Runs tools while hot threads spin, wait and block, deep in inlined methods and with locks held. */
public class Standing {
    static final class Outer {}
    static final class Inner {}
    static final class Unseen {}

    static final Object OUTER = new Outer(), INNER = new Inner();
    static volatile int spinning;
    static volatile long result;
    static volatile Object gate = new Object();

    static long spin(long rounds) {
        long x = 1;
        for (long i = 0; i != rounds; i++) x = x * 31 + i;
        return x;
    }

    static long holdPayload(int rounds) {
        long[] payload = {0x5041594C4F414430L + rounds, 0x2121212121212121L}; // "PAYLOAD/!!!!!!!!" for -1
        spinning = rounds;
        return spin(rounds) + payload[spinning & 1];
    }

    synchronized long nested(int rounds) {
        synchronized (OUTER) {
            synchronized (this) {
                synchronized (new Unseen()) {
                    return holdPayload(rounds);
                }
            }
        }
    }

    static void enter(Object lock, int millis) throws InterruptedException {
        synchronized (lock) {
            synchronized (INNER) {
                pause(millis);
            }
        }
    }

    static void pause(int millis) throws InterruptedException {
        try {
            INNER.wait(millis);
        } catch (IllegalArgumentException e) {
            result--;
        }
    }

    interface Job { void run() throws Exception; }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Standing standing = new Standing();
        for (int i = 0; i < 3000; i++) {
            result += standing.nested(i & 63);
            enter(gate, -1);
        }
        start("hot spinner", () -> standing.nested(-1));
        while (spinning >= 0) Thread.sleep(1);
        Thread waiter = start("hot waiter", () -> enter(gate, 0)), blocked = start("hot blocked", () -> enter(OUTER, 0));
        while (waiter.getState() != Thread.State.WAITING || blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        Thread.sleep(20);
        System.err.println("standing");
        Tool.run(args);
    }
}
