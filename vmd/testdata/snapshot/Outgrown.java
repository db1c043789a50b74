import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.CountDownLatch;

/** Threads that were in their group's list when it grew can still be collected. */
public class Outgrown {
    public static void main(String[] args) throws Exception {
        List<WeakReference<Thread>> ended = run(Thread.currentThread().getThreadGroup());
        ended.addAll(run(Thread.currentThread().getThreadGroup().getParent()));
        for (int i = 0; i < 100 && ended.stream().anyMatch(thread -> thread.get() != null); i++) {
            Thread.sleep(10);
            System.gc();
        }
        System.out.println(ended.stream().filter(thread -> thread.get() != null).count() + " kept");
    }

    static List<WeakReference<Thread>> run(ThreadGroup group) throws InterruptedException {
        CountDownLatch all = new CountDownLatch(10);
        List<WeakReference<Thread>> threads = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            Thread thread = new Thread(group, () -> {
                for (all.countDown(); all.getCount() > 0; ) Thread.yield();
            });
            thread.start();
            threads.add(new WeakReference<>(thread));
        }
        all.await();
        return threads;
    }
}
