import java.lang.reflect.Method;

/** The stack and the heap run out in callbacks, at breakpoints, while stepping, and as changed code is left. */
public class Exhausted {
    static final Object LOCK = new Object();
    static final int[] ONES = {1, 1};
    static volatile int stops, sink;
    static volatile boolean isWaiting, mayGoOn;

    static class Rate {
        static int of(int amount) {
            return amount + Tool.FIRST;
        }
    }

    static class Cell {
        int count;
        long a, b, c, d, e, f, g, h, i, j, k, l; // so that it fits in no gap
    }

    static void throughC() {
        synchronized (LOCK) {
            Tool.addInCritical(ONES, new int[2], 0);
            Tool.callBack(Exhausted::throughC);
        }
    }

    static int recurse(int depth) {
        synchronized (LOCK) {
            return Rate.of(depth) + recurse(depth + 1);
        }
    }

    /** Its frames grow as they leave their code, which a redefinition has made invalid while the stack is full. */
    static int redefineAtTheBottom(int depth, boolean isEndless) throws Exception {
        try {
            return !isEndless && depth > 20 ? 0 : redefineAtTheBottom(depth + 1, isEndless) + Rate.of(0) % 2;
        } catch (StackOverflowError e) {
            isWaiting = true;
            while (!mayGoOn) {
                continue;
            }
            return 0;
        }
    }

    static void overflow(String what, Tool.Work work) throws Exception {
        for (boolean isVirtual : new boolean[] {false, true}) {
            Tool.start(isVirtual, () -> {
                try {
                    work.run();
                } catch (StackOverflowError e) {
                    Tool.setStepping(Thread.currentThread(), false);
                    Tool.show(what, "overflow, holds the lock " + Thread.holdsLock(LOCK));
                }
            }).join();
        }
    }

    static void exhaustTheStack() throws Exception {
        overflow("in C", Exhausted::throughC);
        overflow("compiled", () -> recurse(0));
        Method of = Tool.method(Rate.class, "of");
        Tool.check(Tool.setBreakpoint(of, 0, true));
        overflow("at breakpoints", () -> recurse(0));
        Tool.check(Tool.setBreakpoint(of, 0, false));
        overflow("stepping", () -> {
            Tool.check(Tool.setStepping(Thread.currentThread(), true));
            recurse(0);
        });
        Tool.show("stopped", stops > 1000);

        for (int i = 0; i < 2000; i++) {
            redefineAtTheBottom(0, false);
        }
        Thread deep = Tool.start(false, () -> sink = redefineAtTheBottom(0, true));
        Tool.await(() -> isWaiting);
        Tool.redefine(Rate.class, 2_000_000);
        mayGoOn = true;
        deep.join();
        Tool.show("frames that ran the old code", sink);
    }

    static void pause(boolean waits) {
        isWaiting = waits;
        while (waits && !mayGoOn) {
            Thread.yield();
        }
    }

    static int withRemovedObject(int number, boolean waits) {
        Cell cell = new Cell();
        cell.count = 1;
        pause(waits);
        return cell.count + number;
    }

    static int bystander(int number, boolean waits, int changed) {
        pause(waits);
        return number;
    }

    static int stopIn(Thread thread, String name) throws Exception {
        Tool.await(() -> isWaiting);
        Tool.check(Tool.suspend(thread));
        return Tool.depthOf(thread, Tool.method(Exhausted.class, name));
    }

    /** A frame gets a new local, and then its removed object finds no room. The next frame must not get the local. */
    static void changeALocal(boolean makesTheObject) throws Exception {
        for (int i = 0; i < 30_000; i++) {
            sink = withRemovedObject(i, false);
        }
        int[] results = new int[2];
        isWaiting = mayGoOn = false;
        Thread thread = Tool.start(false, () -> {
            try {
                results[0] = withRemovedObject(1, true);
            } catch (OutOfMemoryError e) {
                results[0] = -1;
            }
            Tool.emptyHeap();
            isWaiting = false;
            mayGoOn = false;
            results[1] = bystander(7, true, 0);
        });
        int depth = stopIn(thread, "withRemovedObject");
        if (makesTheObject) {
            Tool.getObject(thread, depth, 2);
        }
        Tool.check(Tool.setInt(thread, depth, 0, 41));
        Tool.check(Tool.resume(thread));
        Tool.fillHeap();
        mayGoOn = true;
        while (mayGoOn || !isWaiting) {
            Thread.yield();
        }
        Tool.check(Tool.setInt(thread, stopIn(thread, "bystander"), 2, 1));
        Tool.check(Tool.resume(thread));
        mayGoOn = true;
        thread.join();
        if (makesTheObject) {
            Tool.show("the changed frame", results[0]);
        } else {
            System.out.println("a frame without its object gives " + results[0]);
        }
        Tool.show("the next frame", results[1]);
    }

    static void exhaustTheHeap() throws Exception {
        Tool.addInCritical(ONES, ONES, 0); // since linking takes memory
        Tool.emptyHeap();
        sink = OutOfMemoryError.class.hashCode();
        Tool.start(false, () -> {
            try {
                Tool.callBack(() -> {
                    Tool.fillHeap();
                    Tool.addInCritical(ONES, ONES, 0);
                    sink = new int[1 << 20].hashCode();
                });
            } catch (OutOfMemoryError e) {
                Tool.emptyHeap();
                Tool.show("out of memory in C", ONES[1]);
            }
        }).join();
        changeALocal(true);
        changeALocal(false);
    }

    public static void main(String[] args) throws Exception {
        Tool.check(Tool.attach());
        Tool.atBreakpoint = Tool.atStep = bci -> stops++;
        if (args[0].equals("stack")) {
            exhaustTheStack();
        } else {
            exhaustTheHeap();
        }
    }
}
