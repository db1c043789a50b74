import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** Takes all that it can get of what its argument names, works on in that state until a byte comes, and gives it back. */
public class Exhaust {
    static volatile Object sink;

    static void churn() {
        Map<Integer, String> map = new HashMap<>();
        for (int i = 0; i < 500_000; i++) map.put(i % 5000, "v" + i);
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        Semaphore gate = new Semaphore(0);
        List<AutoCloseable> taken = new ArrayList<>();
        try {
            for (;;) {
                switch (args[0]) {
                    case "threads" -> {
                        Thread thread = new Thread(gate::acquireUninterruptibly);
                        thread.start();
                        taken.add(thread::join);
                    }
                    case "descriptors" -> taken.add(new FileInputStream("/dev/null"));
                    default -> {
                        ByteBuffer buffer = ByteBuffer.allocateDirect(4 << 20);
                        taken.add(() -> sink = buffer);
                    }
                }
            }
        } catch (OutOfMemoryError | IOException e) {
            churn();
            System.out.println(taken.size() + " taken, then " + e);
            System.out.println("ready");
        }
        System.in.read();
        gate.release(taken.size());
        for (AutoCloseable each : taken) each.close();
        taken.clear();
        churn();
        System.out.println("done");
        System.in.read();
    }
}
