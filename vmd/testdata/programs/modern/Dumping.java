// release: 21
// A dump of all threads has the virtual ones, in text and in JSON.

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.locks.LockSupport;

public class Dumping {
    static volatile boolean done;
    static void linger() { while (!done) LockSupport.park("blocker"); }

    public static void main(String[] args) throws Exception {
        Thread virtual = Thread.ofVirtual().name("a \"quoted\" name").start(() -> { synchronized (Dumping.class) { linger(); } });
        while (virtual.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (var format : ThreadDumpFormat.values()) {
            Path file = Path.of(format.name()).toAbsolutePath();
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
            Files.lines(file).filter(line -> line.matches(".*(quoted|Dumping.linger|Dumping.main|java.lang.Class@|java.lang.String@).*"))
                .map(line -> line.replaceAll("#\\d+|@\\w+|\\d{4}-.*", "")).sorted().forEach(System.out::println);
        }
        done = true;
        LockSupport.unpark(virtual);
        virtual.join();
    }
}
