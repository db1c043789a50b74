import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Holds a deadlock and some ballast, says "ready", and answers each byte of its input with "done". */
public class Subject {
    static final List<byte[]> BALLAST = new ArrayList<>();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final CountDownLatch BOTH_HOLD_ONE = new CountDownLatch(2);

    static void meet() {
        BOTH_HOLD_ONE.countDown();
        while (BOTH_HOLD_ONE.getCount() > 0) {
            Thread.yield();
        }
    }

    static synchronized void monitorFirst() {
        meet();
        LOCK.lock();
    }

    public static void main(String[] args) throws Exception {
        for (int i = Integer.getInteger("megabytes", 0) * 16; i > 0; i--) {
            BALLAST.add(new byte[64 << 10]);
        }
        System.setProperty("odd key", " a:b\n\u00e9\ud83d\ude00#");
        Thread left = new Thread("left") {
            public void run() {
                monitorFirst();
            }
        };
        Thread right = new Thread("right") {
            public void run() {
                LOCK.lock();
                meet();
                monitorFirst();
            }
        };
        for (Thread thread : new Thread[] {left, right}) {
            thread.setDaemon(true);
            thread.start();
        }
        while (left.getState() != Thread.State.WAITING || right.getState() != Thread.State.BLOCKED) {
            Thread.sleep(5);
        }
        System.gc();
        System.out.println("ready");
        while (System.in.read() >= 0) {
            System.out.println("done");
        }
    }
}
