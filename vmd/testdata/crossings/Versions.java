import java.util.ArrayList;
import java.util.List;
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

    static class Bill implements Runnable {
        final Semaphore gate;
        final int depth;
        int before, waited, after;

        Bill(Semaphore gate, int depth) {
            this.gate = gate;
            this.depth = depth;
        }

        @Override
        public void run() {
            before = Rate.of(0);
            waited = Rate.afterWaiting(gate, depth);
            after = Rate.of(0);
        }
    }

    static class Total implements Runnable {
        long sum;

        @Override
        public void run() {
            sum += Tax.of(5);
        }
    }

    /** The calls come from C, so that each method gets code of its own. */
    static void warmUp(Runnable work) {
        for (int i = 0; i < 20_000; i++) {
            Tool.callBack(work);
        }
    }

    public static void main(String[] args) throws Exception {
        Semaphore gate = new Semaphore(0);
        Bill[] bills = {new Bill(gate, 300), new Bill(gate, 10), new Bill(gate, 600)}; // deep ones thaw in parts
        List<Thread> parked = new ArrayList<>();
        for (Bill bill : bills) {
            warmUp(new Bill(new Semaphore(Integer.MAX_VALUE), 5));
            Thread thread = Tool.start(true, bill::run);
            Tool.await(() -> thread.getState() == Thread.State.WAITING);
            Tool.redefine(Rate.class, 2_000_000 + parked.size());
            parked.add(thread);
            System.gc();
        }
        Tool.redefine(Rate.class, 3_000_000); // which frees the versions that seem unused
        gate.release(bills.length);
        for (Bill bill : bills) {
            parked.remove(0).join();
            Tool.show("bill", bill.before + " " + bill.waited + " " + bill.after);
        }

        Total total = new Total();
        warmUp(total);
        AtomicInteger hits = new AtomicInteger();
        Tool.check(Tool.attach());
        Tool.atBreakpoint = bci -> hits.incrementAndGet();
        Tool.check(Tool.setBreakpoint(Tool.method(Tax.class, "of"), 0, true));
        total.run();
        Tool.show("with a breakpoint", total.sum + " " + hits);
    }
}
