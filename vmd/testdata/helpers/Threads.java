package helpers;

import static helpers.Printing.p;

/** Starting threads, and waiting for their states. */
public class Threads {
    public interface Job { void run() throws Exception; }

    public static Thread start(Job j) {
        Thread t = new Thread(() -> { try { j.run(); } catch (Exception e) { p("unexpected", e); } });
        t.start();
        return t;
    }

    public static void until(Thread t, Thread.State s) { while (t.getState() != s) Thread.yield(); }
}
