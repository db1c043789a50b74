// release: 21
// args: 1000000
// Starts virtual threads until all are parked at once, and then lets them end.

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;

public class Million {
    public static void main(String[] args) throws InterruptedException {
        Thread[] all = new Thread[Integer.parseInt(args[0])];
        CountDownLatch arrived = new CountDownLatch(all.length), gate = new CountDownLatch(1);
        LongAdder sum = new LongAdder();
        for (int i = 0; i < all.length; i++) {
            int id = i;
            all[i] = Thread.startVirtualThread(() -> {
                arrived.countDown();
                try { gate.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
                sum.add(id);
            });
        }
        arrived.await();
        gate.countDown();
        for (Thread t : all) t.join();
        System.out.println(sum);
    }
}
