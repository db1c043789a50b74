import java.io.File;
import java.util.concurrent.CountDownLatch;

/** When many threads end at once, the system gets them all back. */
public class Crowd {
    static int tasks() { return new File("/proc/self/task").list().length; }

    public static void main(String[] args) throws Exception {
        var finish = new CountDownLatch(1);
        var threads = new Thread[600];
        int before = Thread.activeCount();
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> { try { finish.await(); } catch (InterruptedException e) { throw new AssertionError(e); } });
            threads[i].start();
        }
        while (tasks() < threads.length) Thread.sleep(10);
        finish.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("still active: " + (Thread.activeCount() - before));
        while (tasks() > threads.length / 2) Thread.sleep(10);
        System.out.println("given back");
    }
}
