// OutOfMemory heap|overhead|array|metaspace|direct|threads: provokes one kind of OutOfMemoryError, and survives it.
// flags: -Xmx8m -XX:MaxMetaspaceSize=6m -XX:MaxDirectMemorySize=4m
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

public class OutOfMemory {
    record Link(Object item, Link next) {}

    static Link kept;
    static volatile Object garbage;

    static Object next(String kind) {
        return switch (kind) {
            case "heap" -> new byte[1 << 20];
            case "overhead" -> {
                for (int i = 0; i < 4; i++) garbage = new byte[64];
                yield null;
            }
            case "array" -> new byte[Integer.MAX_VALUE];
            case "metaspace" -> Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {java.util.NavigableMap.class}, (proxy, method, args) -> null);
            case "direct" -> ByteBuffer.allocateDirect(1 << 20);
            case "threads" -> { // run this one under a limit, such as prlimit --as=20000000000
                Thread thread = new Thread(null, () -> { for (;;) LockSupport.park(); }, "idle", 1 << 30);
                thread.setDaemon(true);
                thread.start();
                yield thread;
            }
            default -> throw new IllegalArgumentException("no such kind: " + kind);
        };
    }

    public static void main(String[] args) {
        try {
            while (true) kept = new Link(next(args[0]), kept);
        } catch (OutOfMemoryError e) {
            kept = null;
            System.out.println(e);
        }
    }
}
