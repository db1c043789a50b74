import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** A shop that churns memory: most orders die young, and a cache keeps some until they are old. Enter or Ctrl-D ends it. */
public class Main {
    static final int CACHED_ORDERS = 20_000;

    record Order(long id, String customer, byte[] receipt) {}

    static final class Cache extends LinkedHashMap<Long, Order> {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Long, Order> eldest) {
            return size() > CACHED_ORDERS;
        }
    }

    static final Cache cache = new Cache();
    static long orders;

    static void takeOrders() {
        try {
            while (true) {
                synchronized (cache) {
                    for (int i = 0; i < 1000; i++) {
                        Order order = new Order(++orders, "customer-" + orders % 997, new byte[512]);
                        if (orders % 8 == 0) cache.put(order.id(), order);
                    }
                }
                Thread.sleep(10);
            }
        } catch (InterruptedException closingTime) {
            System.out.println("Closed after " + orders + " orders, with " + cache.size() + " in the cache.");
        }
    }

    public static void main(String[] args) throws IOException {
        Thread clerk = new Thread(Main::takeOrders, "clerk");
        clerk.start();
        System.out.println("Open, with a heap of up to " + (Runtime.getRuntime().maxMemory() >> 20) + " MB.");
        System.in.read();
        clerk.interrupt();
    }
}
