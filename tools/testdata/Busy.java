/** Computes, allocates and contends for a monitor, until its input ends. */
public class Busy {
    static volatile Object sink;
    static volatile long state;

    static void compute() {
        long x = state;
        for (int i = 0; i < 500_000; i++) x = x * 31 + (x >>> 7) + i;
        // A call must follow the loop. Under Serial, HotSpot drops a sample with no safepoint after it in the method.
        state = Thread.holdsLock(Busy.class) ? 0 : x;
    }

    static void allocate() {
        for (int i = 0; i < 100; i++) sink = new byte[4000];
    }

    static synchronized void hold() throws InterruptedException {
        Thread.sleep(15);
    }

    static void work() {
        try {
            while (true) {
                for (int i = 0; i < 10; i++) compute();
                allocate();
                hold();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"left", "right"}) {
            Thread thread = new Thread(Busy::work, name);
            thread.setDaemon(true);
            thread.start();
        }
        System.out.println("ready");
        while (System.in.read() >= 0) {}
    }
}
