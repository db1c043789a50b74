import java.io.File;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** Prints what the library knows of its process. */
public class Process {
    public static void main(String[] args) throws Exception {
        new TreeMap<>(System.getProperties()).forEach((key, value) -> System.out.println(key + "=" + value));
        Runnable first = () -> {};
        System.out.println(first.getClass().getName().split("/")[0].endsWith("$$Lambda$2") || Runtime.version().feature() > 17
            || Boolean.getBoolean("resolves")); // resolving modules takes lambdas, which a snapshot has made already
        System.out.println(new TreeMap<>(System.getenv()));
        System.out.println(new File("a").getAbsolutePath() + " " + Path.of("b").toAbsolutePath());
        System.out.println(Locale.getDefault() + " " + TimeZone.getDefault().getID() + String.format(" %,.2f", 1234.5));
        System.out.println(Charset.defaultCharset() + " é€ " + Arrays.toString("é".getBytes()));
        System.out.println(Runtime.getRuntime().availableProcessors() + " " + Process.class.getResource("Process.class"));
        System.out.println(Integer.valueOf(1000) == Integer.valueOf(1000));
        System.out.println(ConcurrentHashMap.class.desiredAssertionStatus() + " " + Process.class.desiredAssertionStatus());
        System.out.println(Object.class.getModule().isOpen("java.lang", Process.class.getModule()));
        Module sql = ModuleLayer.boot().findModule("java.sql").orElse(Object.class.getModule());
        System.out.println(Object.class.getModule().isExported("sun.nio.ch", sql) + " " + ModuleLayer.boot().findModule("java.xml").map(xml -> xml.canRead(sql)));
        if (Runtime.version().feature() >= 22) {
            var hasNativeAccess = Module.class.getMethod("isNativeAccessEnabled");
            System.out.println(hasNativeAccess.invoke(sql) + " " + hasNativeAccess.invoke(Process.class.getModule()));
        }
        System.out.println(Process.class.getClassLoader() == Thread.currentThread().getContextClassLoader());
        System.out.println(Thread.getAllStackTraces().keySet().stream()
            .map(t -> t.getId() + t.getName() + t.getPriority() + t.getThreadGroup().getName()).sorted().toList());
        System.out.println(new Thread().getName() + " " + new Thread().getId() + " " + Thread.activeCount());
        System.out.println(ProcessHandle.current().children().count());
        try {
            System.out.println(ByteBuffer.allocateDirect(2 << 20).capacity());
        } catch (OutOfMemoryError e) {
            System.out.println("no direct memory");
        }
    }
}
