import com.sun.tools.attach.VirtualMachine;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.management.ObjectName;

/** Has probe.c print what JVMTI says. Its argument is that library, which it also loads into its own VM. */
public class Probed {
    static native void describe(Class<?> c, boolean withMembers);

    static native void lists(ClassLoader loader, Module from, Module to);

    static native void monitors(Thread self);

    static native void awaitSignal();

    static native void signal();

    static native void refusals(Object notAClass);

    static native int intercepted();

    static native int wrapped$twice(int value);

    static int twice(int value) {
        return wrapped$twice(value);
    }

    public static void main(String[] args) throws Exception {
        System.out.println(System.getProperty("probe.mood"));
        new ProbedSample<String>().sum(List.of(), 0);
        Class<?> unprepared = Class.forName("ProbedIdle", false, Probed.class.getClassLoader());
        for (Class<?> c : new Class<?>[] {ProbedSample.class, ProbedShape.class, unprepared, int[][].class, int.class}) {
            describe(c, true);
        }
        describe(String[].class, false);
        Module base = Object.class.getModule(), own = Probed.class.getModule();
        lists(Probed.class.getClassLoader(), base, own);
        System.out.println(base.isOpen("sun.nio.ch", own) + " " + base.isExported("sun.nio.fs", own));

        monitors(Thread.currentThread());
        System.out.println(Thread.interrupted());
        Thread waiter = new Thread(Probed::awaitSignal, "probed waiter");
        waiter.start();
        signal();
        waiter.join();

        byte[] idle = Probed.class.getResourceAsStream("ProbedIdle.class").readAllBytes();
        new ClassLoader() {{ defineClass("ProbedIdle", idle, 0, idle.length); }};
        System.gc();
        awaitSignal(); // of its unloading
        ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "jvmtiDataDump", null, null);

        refusals("text");
        System.out.println(intercepted() + " " + twice(21));
        try {
            System.out.println(new long[1 << 28].length);
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }

        VirtualMachine self = VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid()));
        self.loadAgentPath(args[0], "0");
        try {
            self.loadAgentPath(args[0], "7");
        } catch (com.sun.tools.attach.AgentInitializationException e) {
            System.out.println(e.returnValue());
        }
        try {
            self.loadAgentLibrary("missing");
        } catch (com.sun.tools.attach.AgentLoadException e) {
            System.out.println(e.getClass());
        }
    }
}

interface ProbedShape {
    double area(long scale, int[] sides);
}

class ProbedSample<T> implements Supplier<String>, Cloneable {
    static final long BIG = 1L << 40;
    protected volatile List<T> items;
    private transient int count;

    long sum(List<? extends T> more, long start) {
        List<T> all = new ArrayList<>(more);
        for (T item : all) {
            start += item.hashCode();
        }
        return start;
    }

    @Override
    public synchronized native String get();
}

class ProbedIdle {}
