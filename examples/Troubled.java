import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** A shop with two faults for gojdoctor to find. Enter or Ctrl-D ends it. */
public class Troubled {
    record Session(long id, String customer, byte[] cart) {}

    static class Stock {}

    static class Ledger {}

    static final Map<Long, Session> sessions = new ConcurrentHashMap<>();
    static final Stock stock = new Stock();
    static final Ledger ledger = new Ledger();

    /** Nobody ever logs out. */
    static void logIn() {
        for (long id = 1; ; id++) {
            sessions.put(id, new Session(id, "customer-" + id, new byte[2000]));
            work(1);
        }
    }

    static void sell() {
        synchronized (stock) {
            work(200);
            synchronized (ledger) {
                System.out.println("Sold.");
            }
        }
    }

    static void refund() {
        synchronized (ledger) {
            work(200);
            synchronized (stock) {
                System.out.println("Refunded.");
            }
        }
    }

    static void work(int milliseconds) {
        LockSupport.parkNanos(milliseconds * 1_000_000L);
    }

    static void hire(String name, Runnable job) {
        Thread worker = new Thread(job, name);
        worker.setDaemon(true);
        worker.start();
    }

    public static void main(String[] args) throws IOException {
        hire("door", Troubled::logIn);
        hire("checkout", Troubled::sell);
        hire("returns", Troubled::refund);
        System.out.println("Open.");
        System.in.read();
    }
}
