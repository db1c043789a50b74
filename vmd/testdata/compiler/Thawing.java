// release: 21
import java.util.Arrays;

/** Runs two tools, each while a deep virtual thread spins that has just yielded. */
public class Thawing {
    static volatile int asked, yielded, sum;

    static int descend(int depth) {
        if (depth > 0) return descend(depth - 1) + depth;
        while (asked >= 0) {
            if (yielded < asked) {
                Thread.yield();
                yielded++;
            }
            Thread.onSpinWait();
        }
        return 0;
    }

    static void outermost() {
        var payload = new StringBuilder().append('!').append("only-in-a-frame");
        synchronized (payload) {
            sum = descend(500) + payload.length() - 16;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread thread = Thread.startVirtualThread(Thawing::outermost);
        int second = Arrays.asList(args).indexOf(";") + 1;
        for (String[] tool : new String[][] {Arrays.copyOf(args, second), Arrays.copyOfRange(args, second, args.length)}) {
            for (asked++; yielded < asked; ) Thread.sleep(1);
            Tool.run(tool);
        }
        asked = -1;
        thread.join();
        System.out.println("sum " + sum);
    }
}
