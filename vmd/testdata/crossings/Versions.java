import java.lang.reflect.Method;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** A class changes under code that has inlined it, while threads are parked in that code. Then it gets a breakpoint. */
public class Versions {
    static class Rate {
        static int of(int amount) {
            return amount + Tool.FIRST;
        }

        static int afterWaiting(Semaphore gate, int depth) {
            if (depth > 0) {
                return afterWaiting(gate, depth - 1);
            }
            gate.acquireUninterruptibly();
            return Tool.FIRST;
        }
    }

    static class Tax {
        static int of(int amount) {
            return amount * 2;
        }
    }

    static String bill(Semaphore gate, int depth) {
        int before = Rate.of(0), waited = Rate.afterWaiting(gate, depth), after = Rate.of(0);
        return depth == 0 ? null : before + " " + waited + " " + after;
    }

    static int total(int amount) {
        return amount + Tax.of(amount);
    }

    /** It calls by reflection, so that each method gets code of its own. */
    static long warmUp() throws Exception {
        Method bill = Tool.method(Versions.class, "bill"), total = Tool.method(Versions.class, "total");
        Semaphore open = new Semaphore(Integer.MAX_VALUE);
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            bill.invoke(null, open, i % 2);
            sum += (int) total.invoke(null, i) + Rate.of(i);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Semaphore gate = new Semaphore(0);
        String[] bills = new String[3];
        Thread[] parked = new Thread[bills.length];
        for (int i = 0; i < parked.length; i++) {
            int index = i;
            Tool.show("sum", warmUp());
            parked[i] = Tool.start(true, () -> bills[index] = bill(gate, 1 + index * 300)); // deep ones thaw in parts
            Tool.await(() -> parked[index].getState() == Thread.State.WAITING);
            Tool.redefine(Rate.class, 2_000_000 + i);
            System.gc();
        }
        Tool.redefine(Rate.class, 3_000_000); // which frees the versions that seem unused
        gate.release(parked.length);
        for (Thread thread : parked) {
            thread.join();
        }
        Tool.show("bills", String.join(", ", bills));

        warmUp();
        AtomicInteger hits = new AtomicInteger();
        Tool.check(Tool.attach());
        Tool.atBreakpoint = bci -> hits.incrementAndGet();
        Tool.check(Tool.setBreakpoint(Tool.method(Tax.class, "of"), 0, true));
        Tool.show("with a breakpoint", total(5) + " " + hits);
    }
}
