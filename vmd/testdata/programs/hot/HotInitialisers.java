/** Code that gets hot while its class is being initialised sees the fields change, and keeps other threads waiting. */
public class HotInitialisers {
    static class Slow {
        static final int LATE;
        static final int[] TABLE;
        static long before, after;
        static Thread other = new Thread(new Reader());

        static int late() { return LATE + (TABLE == null ? 0 : TABLE.length); }

        static {
            for (int i = 0; i < 100_000; i++) before += read();
            other.start();
            for (int i = 0; i < 300_000; i++) before += read();
            LATE = Integer.parseInt("7");
            TABLE = new int[3];
            for (int i = 0; i < 100_000; i++) after += read();
        }
    }

    static class Reader implements Runnable {
        public void run() { seen = read(); }
    }

    record Pair(int first, int second) {
        static Pair building;
        static long early;

        Pair(int first, int second) {
            this.first = first;
            building = this;
            for (int i = 0; i < 100_000; i++) early += building.second();
            this.second = second;
        }
    }

    static volatile int seen;

    static int read() { return Slow.late(); }

    public static void main(String[] args) throws InterruptedException {
        Slow.other.join();
        System.out.println(Slow.before + " " + Slow.after + " " + seen);
        System.out.println(new Pair(1, 2).second() + " " + Pair.early);
    }
}
