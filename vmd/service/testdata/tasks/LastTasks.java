import java.io.IOException;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** Starts threads or processes until it is refused, works on, and lets them go. */
public class LastTasks {
    static volatile boolean released;

    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>();
        List<Process> children = new ArrayList<>();
        try {
            while (threads.size() + children.size() < 1000) {
                if (args[0].equals("processes")) {
                    children.add(new ProcessBuilder("sleep", "20").start());
                    continue;
                }
                Thread thread = new Thread(() -> {
                    while (!released) LockSupport.park();
                });
                thread.start();
                threads.add(thread);
            }
        } catch (OutOfMemoryError | IOException e) {
            System.out.println("refused after " + (threads.size() + children.size()));
        }
        System.gc();
        released = true;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
            thread.join();
        }
        for (Process child : children) child.destroyForcibly().waitFor();
        new Thread(() -> System.out.println("starts again")).start();
    }
}
