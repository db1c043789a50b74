import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Makes known calls at each letter of its input. */
public class Watched {
    enum Size { LARGE }

    static class Order {
        int id = 7;
        String name = "a\"b";
        Order next = this;
        List<String> items = new ArrayList<>();

        @Override
        public String toString() {
            System.out.println("the program's code ran");
            return "";
        }

        int id() { return id; }
    }

    static class Late {
        static long twice(long n) { return 2 * n; }
    }

    static volatile long sink;
    static volatile boolean released;

    static Order values(boolean z, char c, long j, double d, Size size, Integer box, int[] ints, Order order, Object list)
            throws InterruptedException {
        order.id++;
        ints[0]++;
        Thread.sleep(20);
        try {
            fail(0);
        } catch (IllegalStateException e) {
            sink++;
        }
        return order;
    }

    static void fail(int n) {
        if (n % 10 == 0) throw new IllegalStateException("round " + n);
    }

    static synchronized int hot(int n, int depth) {
        if (depth > 0) return hot(n, depth - 1);
        fail(n);
        return n;
    }

    static int small(int n) { return n * 31; }

    static int loop() {
        int sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += small(i);
        return sum;
    }

    static void lasting() {
        while (!released) LockSupport.parkNanos(50_000_000);
        long x = 0;
        for (int i = 0; i < 1_000_000; i++) x = x * 31 + i;
        sink = x;
    }

    static native void missing();

    static void rounds() {
        Order order = new Order();
        for (int n = 0; n < 20_000; n++) {
            try {
                sink += hot(n, 1) + order.id();
            } catch (IllegalStateException e) {
                sink++;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread lasting = new Thread(Watched::lasting);
        lasting.setDaemon(true);
        System.out.println("ready");
        for (int letter; (letter = System.in.read()) >= 0; System.out.println("done")) {
            switch (letter) {
                case 'v' -> values(true, 'x', -1L << 40, 2, Size.LARGE, 5, new int[9], new Order(), new ArrayList<>(List.of(1)));
                case 'h' -> rounds();
                case 'l' -> sink = Late.twice(21);
                case 's' -> sink = loop();
                case 'e' -> lasting.start();
                default -> {
                    released = true;
                    lasting.join();
                }
            }
        }
    }
}
