// release: 21
// flags: -Djdk.tracePinnedThreads=short
// JDK 21 names the frames whose monitors pin a virtual thread.

import java.io.*;
import java.util.concurrent.locks.LockSupport;

public class Pinning {
    static synchronized void outer() { middle(); }
    static void middle() { inner(); }
    static void inner() { synchronized ("a") { synchronized ("b") { LockSupport.parkNanos(1_000_000); } } }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        var trace = new ByteArrayOutputStream();
        System.setOut(new PrintStream(trace, true));
        Thread.startVirtualThread(Pinning::outer).join();
        trace.toString().lines().skip(1).forEach(out::println);
    }
}
